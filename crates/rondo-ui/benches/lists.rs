//! What lists cost, headless, with presenting included. With a display, also a busy log in a real window.

mod support;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rondo_loop::{RunLoop, Timer};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Animation, App, Appearance, CollectionView, Color, DisplayLink, GridView, Label, ListView, Point, RowAlignment,
    ScrollDelta, ScrollPhase, Size,
};

use crate::support::frame_time;

const WINDOW: Size = Size::new(1280.0, 800.0);
const FRAMES: usize = 400;
const WORDS: [&str; 16] = [
    "the",
    "loop",
    "waits",
    "until",
    "something",
    "happens",
    "and",
    "then",
    "every",
    "observer",
    "gets",
    "its",
    "turn",
    "before",
    "a",
    "frame",
];

/// From 4 to 63 words, different for each row.
fn sentence(row: usize) -> String {
    let mut random = fastrand::Rng::with_seed(row as u64);
    (0..random.usize(4..64)).fold(row.to_string(), |text, _| text + " " + WORDS[random.usize(..WORDS.len())])
}

fn wrapping_label() -> Label {
    let label = Label::default();
    label.set_line_limit(None);
    label
}

/// Every view draws again, from text that is already shaped, and every pixel is painted and presented.
fn full_repaint(harness: &Harness, window: &TestWindow) -> f64 {
    frame_time(harness, FRAMES, |frame| window.set_appearance(Some([Appearance::Dark, Appearance::Light][frame % 2])))
}

/// 6000 pixels a second at 60 Hz.
fn scroll(harness: &Harness, window: &TestWindow) -> f64 {
    window.move_pointer((100.0, 100.0));
    frame_time(harness, FRAMES, |frame| {
        let direction = if frame / 100 % 2 == 0 { 1.0 } else { -1.0 };
        window.scroll(ScrollDelta::Pixels(Point::new(0.0, 100.0 * direction)), ScrollPhase::Moved);
    })
}

fn report(name: &str, time: f64, repaint: f64) {
    println!("{name:<58}{time:>9.0} us{:>8.2} full repaints", time / repaint);
}

fn scrolling(name: &str, rows: &CollectionView<Label>, size: Size, scale: f64) {
    let harness = Harness::with_system_fonts();
    let window = harness.show(rows, size);
    window.resize(size, scale);
    let repaint = full_repaint(&harness, &window);
    report(name, scroll(&harness, &window), repaint);
}

fn scrolled_frames() {
    let short = |count: usize| {
        let list = ListView::new(Label::default);
        list.set_row_height(48.0);
        list.set_rows(count, |label, row| label.set_text(format!("Row {row}")));
        list
    };
    scrolling("scroll, 1,000 short rows", &short(1000), WINDOW, 1.0);
    scrolling("scroll, 100 million short rows", &short(100_000_000), WINDOW, 1.0);
    scrolling("scroll, short rows, 4K at scale 2", &short(100_000), Size::new(1920.0, 1080.0), 2.0);
    for (name, size, scale) in [("", WINDOW, 1.0), (", 4K at scale 2", Size::new(1920.0, 1080.0), 2.0)] {
        let list = ListView::new(wrapping_label);
        list.set_rows(1_000_000, |label, row| {
            label.set_text(sentence(row));
            label.set_background([Color::BACKGROUND, Color::SECONDARY_BACKGROUND][row % 2]);
        });
        scrolling(&format!("scroll, wrapped text from edge to edge{name}"), &list, size, scale);
    }
    let grid = GridView::new(Label::default);
    grid.set_rows(1_000_000, |label, row| {
        label.set_text(row.to_string());
        label.set_background(Color::PLACEHOLDER);
    });
    scrolling("scroll, a grid of a million tiles", &grid, WINDOW, 1.0);
}

fn self_measured_rows(name: &str, count: usize, text: fn(usize) -> String) {
    let (harness, list) = (Harness::with_system_fonts(), ListView::new(wrapping_label));
    let shift = Rc::new(Cell::new(0));
    let shifted = shift.clone();
    list.set_rows(count, move |label, row| label.set_text(text(row + shifted.get())));
    let window = harness.show(&list, WINDOW);
    let mut random = fastrand::Rng::with_seed(1);
    let repaint = full_repaint(&harness, &window);
    report(&format!("{name}: full repaint"), repaint, repaint);
    let refill = |frame: usize| {
        // Reused cells skip text that they already have, so the rows move up by one.
        shift.set(frame + 1);
        list.reload_all(count);
    };
    report(&format!("{name}: new text in every visible row"), frame_time(&harness, FRAMES, refill), repaint);
    let jump = |_| list.scroll_to_row(random.usize(..count), RowAlignment::Top, Animation::Immediate).unwrap();
    report(&format!("{name}: jump to any row"), frame_time(&harness, FRAMES, jump), repaint);
    report(
        &format!("{name}: insert at the top"),
        frame_time(&harness, FRAMES, |_| list.insert_rows(0..1).unwrap()),
        repaint,
    );
    let insert_and_show = |_| {
        list.insert_rows(0..1).unwrap();
        list.scroll_to(Point::ZERO, Animation::Immediate);
    };
    report(&format!("{name}: insert at the top, and show it"), frame_time(&harness, FRAMES, insert_and_show), repaint);
}

/// A thread appends 10,000 lines a second, in a post each millisecond, to a list that keeps the last 20,000.
fn busy_log(app: &App) -> Result<(), rondo_ui::Error> {
    const KEPT: usize = 20_000;
    const SECONDS: u64 = 4;
    thread_local!(static LOG: RefCell<Option<(ListView<Label>, VecDeque<String>)>> = const { RefCell::new(None) });
    let list = ListView::new(wrapping_label);
    list.set_rows(0, |label, row| LOG.with_borrow(|log| label.set_text(&log.as_ref().unwrap().1[row])));
    list.set_sticks_to_bottom(true);
    app.open_window("Log", WINDOW)?.set_content(&list);
    LOG.set(Some((list.clone(), VecDeque::new())));

    let (main, start) = (RunLoop::current().handle(), Instant::now());
    let append = |new: Vec<String>| {
        LOG.with_borrow_mut(|log| {
            let (list, lines) = log.as_mut().unwrap();
            list.insert_rows(lines.len()..lines.len() + new.len()).unwrap();
            lines.extend(new);
            list.remove_rows(0..lines.drain(..lines.len().saturating_sub(KEPT)).len()).unwrap();
        });
    };
    std::thread::spawn(move || {
        for tick in 0.. {
            std::thread::sleep((start + Duration::from_millis(tick)).saturating_duration_since(Instant::now()));
            let lines = (tick * 10..tick * 10 + 10)
                .map(|line| format!("{line:08} INFO served /items/{} in {} ms", line * 7919 % 1000, line % 97));
            let lines = lines.collect();
            if main.post(move || append(lines)).is_err() {
                return;
            }
        }
    });

    let frames = Rc::new(RefCell::new(Vec::new()));
    let times = frames.clone();
    let _link = DisplayLink::start(&list, move |_| {
        times.borrow_mut().push(Instant::now());
        ControlFlow::Continue(())
    });
    let (app_handle, mut cpu, mut periods) = (app.clone(), cpu_time::ProcessTime::now(), 0);
    let _report = Timer::every(Duration::from_secs(SECONDS)).start(move |_| {
        let (times, used) = (frames.take(), std::mem::replace(&mut cpu, cpu_time::ProcessTime::now()).elapsed());
        let gap = times.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or_default();
        periods += 1;
        println!(
            "log at {:>2} s: {:.1} frames/s, longest gap {gap:.1?}, {:.1}% of a core, {:.1} MB",
            periods * SECONDS,
            times.len() as f64 / SECONDS as f64,
            100.0 * used.as_secs_f64() / SECONDS as f64,
            memory_stats::memory_stats().map_or(f64::NAN, |memory| memory.physical_mem as f64 / 1e6),
        );
        if periods == 4 {
            app_handle.quit();
        }
    });
    app.run()
}

fn main() -> Result<(), rondo_ui::Error> {
    // The virtual clock stays with its thread.
    let headless = std::thread::spawn(|| {
        scrolled_frames();
        self_measured_rows("a million short rows", 1_000_000, |row| {
            format!("Row {row}{}", "\nand more".repeat(row % 3))
        });
        self_measured_rows("a million paragraphs", 1_000_000, sentence);
        self_measured_rows("ten million paragraphs", 10_000_000, sentence);
    });
    headless.join().expect("the headless cases do not panic");
    let app = App::new().inspect_err(|error| println!("the log in a real window is left out: {error}"));
    app.map_or(Ok(()), |app| busy_log(&app))
}
