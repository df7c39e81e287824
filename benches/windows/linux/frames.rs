//! Windows that change on every frame, and the processor time that they and the display server take.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use rondo_loop::{RunLoop, Timer};
use rondo_ui::{Animation, App, CollectionView, Color, DisplayLink, GridView, Label, ListView, Point, Size, Window};

use super::samples::percentile;

const WARM_UP: Duration = Duration::from_millis(700);
const MEASURED: Duration = Duration::from_secs(2);
const SENTENCE: &str = "The loop waits until something happens, and then every observer gets its turn. ";

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Scene {
    /// Each of these three scrolls 100 pixels a frame.
    ShortRows,
    Paragraphs,
    Grid,
    /// The paragraphs, in a window that has another width in each frame.
    Resize,
    /// A thread appends 10,000 lines a second, in a post each millisecond, to a list that keeps the last 20,000.
    Log,
    /// One label changes ten times a second.
    Clock,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum Screen {
    /// 1280x800.
    Laptop,
    /// 3840x2160, at scale 2.
    FourK,
}

type Frames = Rc<RefCell<Vec<Instant>>>;

pub(crate) fn print_heading(title: &str) {
    println!(
        "\n{title:<24}{:>10}{:>12}{:>16}{:>18}{:>10}",
        "frames/s", "p99 gap", "UI per frame", "server per frame", "memory"
    );
}

/// `server` is the display server's process.
pub(crate) fn measure(scene: Scene, screen: Screen, server: u32) -> anyhow::Result<()> {
    let (app, frames) = (App::new()?, Frames::default());
    let size = if screen == Screen::FourK { Size::new(1920.0, 1080.0) } else { Size::new(1280.0, 800.0) };
    show(scene, &app.open_window("Frames", size)?, size, frames.clone());
    let (quitter, used) = (app.clone(), move || [std::process::id(), server].map(main_thread_time));
    let report = async move {
        rondo_loop::sleep(WARM_UP).await;
        let (before, _) = (used(), frames.take());
        rondo_loop::sleep(MEASURED).await;
        let (after, frames) = (used(), frames.take());
        let gaps: Vec<_> = frames.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let [ui, server] = [0, 1].map(|process| (after[process] - before[process]) / frames.len() as u32);
        let (rate, gap) = (frames.len() as f64 / MEASURED.as_secs_f64(), percentile(&gaps, 0.99));
        let megabytes = memory_stats::memory_stats().map_or(f64::NAN, |memory| memory.physical_mem as f64 / 1e6);
        println!("{:<24}{rate:>10.1}{gap:>12.1?}{ui:>16.2?}{server:>18.2?}{megabytes:>7.1} MB", format!("{scene:?}"));
        quitter.quit();
    };
    RunLoop::current().spawn(report).detach();
    Ok(app.run()?)
}

fn main_thread_time(process: u32) -> Duration {
    let fields = std::fs::read_to_string(format!("/proc/{process}/schedstat")).unwrap();
    Duration::from_nanos(fields.split(' ').next().unwrap().parse().unwrap())
}

fn show(scene: Scene, window: &Window, size: Size, frames: Frames) {
    let count = move || {
        frames.borrow_mut().push(Instant::now());
    };
    let rows = match scene {
        Scene::ShortRows => short_rows(),
        Scene::Paragraphs | Scene::Resize => paragraphs(),
        Scene::Grid => grid(),
        Scene::Log => log(),
        Scene::Clock => return clock(window, count),
    };
    window.set_content(&rows);
    let (window, list, mut frame) = (window.clone(), rows.clone(), 0);
    let step = move |_| {
        count();
        frame += 1;
        match scene {
            Scene::Log => {}
            Scene::Resize => {
                window.set_size(Size { width: size.width - f64::from(frame % 100) * 3.0, ..size }).unwrap()
            }
            _ => list.scroll_to(list.scroll_offset() + Point::new(0.0, 100.0), Animation::Immediate),
        }
        ControlFlow::Continue(())
    };
    DisplayLink::start(&rows, step).detach();
}

fn short_rows() -> CollectionView<Label> {
    let list = ListView::new(Label::default);
    list.set_row_height(48.0);
    list.set_rows(1_000_000, |label, row| label.set_text(format!("Row {row}")));
    (*list).clone()
}

fn paragraphs() -> CollectionView<Label> {
    let list = ListView::new(|| Label::default().wrapping());
    list.set_rows(1_000_000, |label, row| {
        label.set_text(format!("{row} {}", SENTENCE.repeat(1 + row * 7 % 5)));
        label.set_background([Color::BACKGROUND, Color::SECONDARY_BACKGROUND][row % 2]);
    });
    (*list).clone()
}

fn grid() -> CollectionView<Label> {
    let grid = GridView::new(Label::default);
    grid.set_rows(1_000_000, |label, row| {
        label.set_text(row.to_string());
        label.set_background(Color::PLACEHOLDER);
    });
    (*grid).clone()
}

fn log() -> CollectionView<Label> {
    const KEPT: usize = 20_000;
    thread_local!(static LOG: RefCell<Option<(ListView<Label>, VecDeque<String>)>> = const { RefCell::new(None) });
    let list = ListView::new(|| Label::default().wrapping());
    list.set_rows(0, |label, row| LOG.with_borrow(|log| label.set_text(&log.as_ref().unwrap().1[row])));
    list.set_sticks_to_bottom(true);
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
    (*list).clone()
}

fn clock(window: &Window, count: impl Fn() + 'static) {
    let (label, start) = (Label::default(), Instant::now());
    window.set_content(&label);
    let tick = move |_: &Timer| {
        count();
        label.set_text(format!("{:.1} s", start.elapsed().as_secs_f64()));
    };
    Timer::every(Duration::from_millis(100)).start(tick).detach();
}
