//! Text, typing, resizing and each image format, at a usual size and at ten times that.

mod support;

use std::io::Cursor;
use std::time::Duration;

use image::{ImageFormat, Rgb, RgbImage};
use rondo_ui::testing::Harness;
use rondo_ui::{ImageSource, ImageState, ImageView, Key, Label, ListView, ScrollAxes, ScrollView, Size, TextField};

use crate::support::{frame_time, median};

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

/// Smooth shapes with some grain, as in a photo.
fn picture(pixels: usize) -> RgbImage {
    let (height, mut random) = ((pixels as f64 / 1.5).sqrt() as u32, fastrand::Rng::with_seed(1));
    RgbImage::from_fn(height * 3 / 2, height, |x, y| {
        let wave = 40.0 * (x as f32 / 47.0).sin() * (y as f32 / 31.0).cos() + f32::from(random.u8(..12));
        Rgb([x * 100 / height, y * 140 / height, 90].map(|channel| (channel as f32 + 45.0 + wave) as u8))
    })
}

fn images() {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Tiff, WebP};
    for format in [Jpeg, Png, WebP, Gif, Bmp, Tiff] {
        report(&format!("a {format:?} file as a 128x88 thumbnail"), 1200, "kilopixels", |kilopixels| {
            let mut file = Cursor::new(Vec::new());
            picture(kilopixels * 1000).write_to(&mut file, format).unwrap();
            let (harness, view) = (Harness::new(), ImageView::new());
            let _window = harness.show(&view, Size::new(128.0, 88.0));
            // Each source is a picture of its own to the cache.
            let sources: Vec<_> = (0..5).map(|_| ImageSource::from_bytes(&**file.get_ref())).collect();
            median(
                sources.len(),
                || view.clear(),
                |index| {
                    view.load(&sources[index]);
                    assert!(harness.run_until(|| matches!(view.state(), ImageState::Ready(_)), Duration::from_secs(1)));
                },
            )
        });
    }
}

fn main() {
    println!("{:<36}{:>21}{:>12}{:>13}", "", "usual size", "time", "at ten times");
    text();
    images();
}
