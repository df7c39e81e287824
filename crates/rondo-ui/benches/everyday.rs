//! Text, typing and resizing, at a usual size and at ten times that.

mod support;

use rondo_ui::testing::Harness;
use rondo_ui::{Key, Label, ListView, ScrollAxes, ScrollView, Size, TextField};

use crate::support::frame_time;

const WINDOW: Size = Size::new(1280.0, 800.0);
const LATIN: &str = "The loop waits until something happens, and then every observer gets its turn. ";
const CHINESE: &str = "循环等待事件发生，然后每个观察者依次得到通知，最后才绘制下一帧画面。";

/// `length` characters of `sample`, in paragraphs. Each `variant` is another text.
fn prose(sample: &str, length: usize, variant: usize) -> String {
    let paragraphs = format!("{}\n", sample.repeat(6));
    variant.to_string().chars().chain(paragraphs.chars().cycle()).take(length).collect()
}

fn report(name: &str, size: usize, unit: &str, measure: impl Fn(usize) -> f64) {
    let (usual, large) = (measure(size), measure(10 * size));
    println!("{name:<36}{size:>9} {unit:<11}{:>9.2} ms{:>10.2} ms{:>7.1}x", usual / 1e3, large / 1e3, large / usual);
}

fn document(harness: &Harness, sample: &str, length: usize) -> (Label, rondo_ui::testing::TestWindow) {
    let label = Label::new(prose(sample, length, 0));
    label.set_line_limit(None);
    let window = harness.show(ScrollView::new(&label, ScrollAxes::Vertical), WINDOW);
    window.move_pointer((100.0, 100.0));
    (label, window)
}

fn widths(frame: usize) -> Size {
    Size::new(WINDOW.width - (frame % 100) as f64 * 3.0, WINDOW.height)
}

fn text() {
    for (script, sample) in [("Latin", LATIN), ("Chinese", CHINESE)] {
        report(&format!("show a new {script} document"), 10_000, "characters", |length| {
            let harness = Harness::with_system_fonts();
            let (label, _window) = document(&harness, sample, length);
            frame_time(&harness, 9, |frame| label.set_text(prose(sample, length, frame + 1)))
        });
    }
    report("scroll a document", 10_000, "characters", |length| {
        let harness = Harness::with_system_fonts();
        let (_label, window) = document(&harness, LATIN, length);
        frame_time(&harness, 100, |frame| window.wheel(if frame / 5 % 2 == 0 { 1.0 } else { -1.0 }))
    });
    report("resize a document", 10_000, "characters", |length| {
        let harness = Harness::with_system_fonts();
        let (_label, window) = document(&harness, LATIN, length);
        frame_time(&harness, 50, |frame| window.resize(widths(frame), 1.0))
    });
    report("resize a list of paragraphs", 10_000, "rows", |rows| {
        let (harness, list) = (Harness::with_system_fonts(), ListView::new(Label::default));
        list.set_rows(rows, |label, row| {
            label.set_line_limit(None);
            label.set_text(prose(LATIN, 50 + row * 97 % 400, row));
        });
        let window = harness.show(&list, WINDOW);
        frame_time(&harness, 100, |frame| window.resize(widths(frame), 1.0))
    });
    report("type in a field", 100, "characters", |length| {
        let (harness, field) = (Harness::with_system_fonts(), TextField::new());
        field.set_text(&LATIN.chars().cycle().take(length).collect::<String>());
        let window = harness.show(&field, Size::new(600.0, 32.0));
        field.focus();
        frame_time(&harness, 200, |frame| window.key([Key::Character('x'), Key::Backspace][frame % 2]))
    });
}

fn main() {
    println!("{:<36}{:>21}{:>12}{:>13}", "", "usual size", "time", "at ten times");
    text();
}
