//! Each image format, at a usual size and at ten times that.

#[expect(dead_code, reason = "no frames are timed here")]
mod support;

use std::io::Cursor;
use std::time::Duration;

use image::{ImageFormat, Rgb, RgbImage};
use rondo_ui::testing::Harness;
use rondo_ui::{ImageSource, ImageState, ImageView, Size};

use crate::support::median;

fn report(name: &str, size: usize, unit: &str, measure: impl Fn(usize) -> f64) {
    let (usual, large) = (measure(size), measure(10 * size));
    println!("{name:<36}{size:>9} {unit:<11}{:>9.2} ms{:>10.2} ms{:>7.1}x", usual / 1e3, large / 1e3, large / usual);
}

/// Smooth shapes with some grain, as in a photo.
fn picture(pixels: usize) -> RgbImage {
    let (height, mut random) = ((pixels as f64 / 1.5).sqrt() as u32, fastrand::Rng::with_seed(1));
    RgbImage::from_fn(height * 3 / 2, height, |x, y| {
        let wave = 40.0 * (x as f32 / 47.0).sin() * (y as f32 / 31.0).cos() + f32::from(random.u8(..12));
        Rgb([x * 100 / height, y * 140 / height, 90].map(|channel| (channel as f32 + 45.0 + wave) as u8))
    })
}

fn main() {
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
