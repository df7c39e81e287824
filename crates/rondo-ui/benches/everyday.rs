//! Text, typing and resizing, at a usual size and at ten times that.

mod support;

use std::hint::black_box;

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Key, Label, ListView, Modifiers, ScrollAxes, ScrollView, Size, TextField};

use crate::support::frame_time;

const WINDOW: Size = Size::new(1280.0, 800.0);
const LATIN: &str = "The loop waits until something happens, and then every observer gets its turn. ";
const CHINESE: &str = "循环等待事件发生，然后每个观察者依次得到通知，最后才绘制下一帧画面。";

/// `length` characters of `sample`, in paragraphs. No two are the same, in one `variant` or in two.
fn prose(sample: &str, length: usize, variant: usize) -> String {
    let sample: Vec<_> = sample.chars().collect();
    let paragraphs = (0..length.div_ceil(6 * sample.len())).map(|number| {
        // Each starts elsewhere in the sample, so that their lines do not all break alike.
        let words: String = sample.iter().cycle().skip(number * 7 % sample.len()).take(6 * sample.len()).collect();
        format!("{variant}.{number} {words}\n")
    });
    paragraphs.collect::<String>().chars().take(length).collect()
}

fn report(name: &str, size: usize, unit: &str, measure: impl Fn(usize) -> f64) {
    let (usual, large) = (measure(size), measure(10 * size));
    println!("{name:<36}{size:>9} {unit:<11}{:>9.2} ms{:>10.2} ms{:>7.1}x", usual / 1e3, large / 1e3, large / usual);
}

fn document(harness: &Harness, sample: &str, length: usize) -> (Label, TestWindow) {
    let label = Label::new(prose(sample, length, 0)).wrapping();
    let window = harness.show(ScrollView::new(&label, ScrollAxes::Vertical), WINDOW);
    window.move_pointer((100.0, 100.0));
    (label, window)
}

/// The window while its border is dragged in by 300 pixels and out again.
fn dragged(frame: usize, step: f64) -> Size {
    Size::new(WINDOW.width - 300.0 + ((frame + 1) as f64 * step % 600.0 - 300.0).abs(), WINDOW.height)
}

fn text() {
    for (script, sample) in [("Latin", LATIN), ("Chinese", CHINESE)] {
        report(&format!("show a new {script} document"), 10_000, "characters", |length| {
            let harness = Harness::with_system_fonts();
            let (label, _window) = document(&harness, sample, length);
            let texts: Vec<_> = (1..10).map(|variant| prose(sample, length, variant)).collect();
            frame_time(&harness, texts.len(), |frame| label.set_text(&texts[frame]))
        });
    }
    report("add a word to a document", 10_000, "characters", |length| {
        let (harness, mut text) = (Harness::with_system_fonts(), prose(LATIN, length, 0));
        let (label, _window) = document(&harness, LATIN, length);
        frame_time(&harness, 50, |_| {
            text += " word";
            label.set_text(&text);
        })
    });
    report("scroll a document", 10_000, "characters", |length| {
        let harness = Harness::with_system_fonts();
        let (_label, window) = document(&harness, LATIN, length);
        frame_time(&harness, 100, |frame| window.wheel(if frame / 5 % 2 == 0 { 1.0 } else { -1.0 }))
    });
    for step in [3.0, 30.0] {
        report(&format!("resize a document by {step} pixels"), 10_000, "characters", |length| {
            let harness = Harness::with_system_fonts();
            let (_label, window) = document(&harness, LATIN, length);
            frame_time(&harness, 100, |frame| window.resize(dragged(frame, step), 1.0))
        });
    }
    report("resize a list of paragraphs", 10_000, "rows", |rows| {
        let (harness, list) = (Harness::with_system_fonts(), ListView::new(Label::default));
        list.set_rows(rows, |label, row| {
            label.set_line_limit(None);
            label.set_text(prose(LATIN, 50 + row * 97 % 400, row));
        });
        let window = harness.show(&list, WINDOW);
        frame_time(&harness, 100, |frame| window.resize(dragged(frame, 3.0), 1.0))
    });
    report("refill a list of cut lines", 400, "characters", |length| {
        let (harness, list) = (Harness::with_system_fonts(), ListView::new(Label::default));
        list.set_row_height(24.0);
        let _window = harness.show(&list, Size::new(600.0, WINDOW.height));
        let line = prose(LATIN, length, 0).replace('\n', " ");
        frame_time(&harness, 30, |frame| {
            let line = line.clone();
            list.set_rows(1000, move |label, row| label.set_text(format!("{frame} {row} {line}")));
        })
    });
}

fn focused_field(harness: &Harness) -> (TextField, TestWindow) {
    let field = TextField::new();
    let window = harness.show(&field, Size::new(600.0, 32.0));
    field.on_change(|text| drop(black_box(text)));
    field.focus();
    (field, window)
}

fn typing() {
    for usual in [100, 100_000] {
        report("type in a field", usual, "characters", |length| {
            let harness = Harness::with_system_fonts();
            let (field, window) = focused_field(&harness);
            field.set_text(&prose(LATIN, length, 0));
            frame_time(&harness, 200, |frame| window.key([Key::Character('x'), Key::Backspace][frame % 2]))
        });
    }
    report("paste into a field", 100_000, "characters", |length| {
        let harness = Harness::with_system_fonts();
        let (field, window) = focused_field(&harness);
        harness.app().clipboard().set_text(&prose(LATIN, length, 0)).unwrap();
        frame_time(&harness, 9, |_| {
            field.set_text("");
            window.key_with(Key::Character('v'), Modifiers::COMMAND);
        })
    });
}

fn main() {
    println!("{:<36}{:>21}{:>12}{:>13}", "", "usual size", "time", "at ten times");
    text();
    typing();
}
