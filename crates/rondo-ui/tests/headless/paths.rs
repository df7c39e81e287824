//! Filling and stroking paths.

use rondo_ui::testing::Harness;
use rondo_ui::{Bitmap, Canvas, Color, Path, Rect, Size};

use crate::support::*;

pub(crate) fn picture(size: Size, scale: f64, draw: impl Fn(&mut Canvas<'_>) + 'static) -> Bitmap {
    let harness = Harness::new();
    let window = harness.show(Scripted::default().draw(draw).view(), size);
    window.resize(size, scale);
    harness.settle();
    window.screenshot()
}

/// The area that black covers, in pixels.
pub(crate) fn area(picture: &Bitmap) -> f64 {
    picture.pixels().iter().map(|pixel| 1.0 - f64::from(pixel & 0xFF) / 255.0).sum()
}

#[test]
fn fills_and_strokes_cover_their_areas_at_any_scale() {
    for scale in [1.0, 1.5, 2.0] {
        let circle = || Path::ellipse(Rect::new(50.0, 50.0, 200.0, 200.0));
        let disc = picture(SIZE, scale, move |canvas| canvas.fill_path(&circle(), Color::BLACK));
        let ring = picture(SIZE, scale, move |canvas| canvas.stroke_path(&circle(), 4.0, Color::BLACK));
        for (picture, expected) in [(disc, 10_000.0), (ring, 800.0)] {
            let ratio = area(&picture) / (std::f64::consts::PI * expected * scale * scale);
            assert!((ratio - 1.0).abs() < 0.01, "{ratio} at {scale}");
        }
    }
}

#[test]
fn points_far_outside_do_not_bend_what_is_seen() {
    for far in [1e3, 1e5, 1e8] {
        let below_diagonal = Path::new().line_to((-far, -far)).line_to((far, far)).line_to((-far, far));
        let picture =
            picture(Size::new(300.0, 300.0), 1.0, move |canvas| canvas.fill_path(&below_diagonal, Color::BLACK));
        assert!((area(&picture) - 45_000.0).abs() < 100.0, "{far}: {}", area(&picture));
    }
}

#[test]
fn a_line_has_no_seam_in_a_very_wide_view() {
    let line = Path::new().move_to((-10.0, 10.0)).line_to((17_000.0, 10.0));
    let picture = picture(Size::new(16_000.0, 20.0), 2.0, move |canvas| canvas.stroke_path(&line, 2.0, Color::BLACK));
    assert!((area(&picture) - 128_000.0).abs() < 0.5, "{}", area(&picture));
}

#[test]
fn any_numbers_make_a_path_that_stays_in_its_clip() {
    const NUMBERS: [f64; 9] = [0.0, 0.5, 40.0, 150.0, -3e4, 1e7, f64::NAN, f64::INFINITY, f64::MIN];
    for seed in 0..200 {
        let picture = picture(Size::new(120.0, 100.0), 1.0, move |canvas| {
            let number = || NUMBERS[fastrand::usize(..9)];
            let point = || (number(), number());
            fastrand::seed(seed);
            let path = (0..6).fold(Path::new(), |path, _| match fastrand::u8(..6) {
                0 => path.move_to(point()),
                1 => path.close(),
                2 | 3 => path.line_to(point()),
                _ => path.curve_to(point(), point(), point()),
            });
            canvas.with_clip(Rect::new(0.0, 0.0, 100.0, 100.0), 0.0, |canvas| {
                canvas.fill_path(&path, Color::BLACK);
                canvas.stroke_path(&path, number(), Color::BLACK);
            });
        });
        assert!((0..100).all(|y| picture.pixel(100, y) == pixel(Color::WHITE)), "seed {seed}");
    }
}
