//! Each image format as a thumbnail, filling a screen and at full size, beside a plain decode by the `image` crate.
//!
//! Given paths, as in `cargo bench --bench images -- FILE...`, it times those files instead of the ones that it makes.

#[expect(dead_code, reason = "no frames are timed here")]
mod support;

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use rondo_loop::RunLoop;
use rondo_ui::testing::Harness;
use rondo_ui::{ContentMode, ImageLoader, ImagePriority, ImageRequest, ImageSource, Label, ListView, PixelSize, Size};

use crate::support::median;

const RUNS: usize = 3;
const TARGETS: [(PixelSize, ContentMode); 4] = [
    (PixelSize::new(128, 88), ContentMode::Fill),
    (PixelSize::new(416, 416), ContentMode::Fill),
    (PixelSize::new(2560, 1440), ContentMode::Fit),
    (PixelSize::new(u32::MAX, u32::MAX), ContentMode::Fit),
];

fn report(name: &str, file: &[u8]) {
    let library = median(RUNS, || {}, |_| drop(image::load_from_memory(file).unwrap()));
    print!("{name:<32}{:>8}{:>10.1}", file.len() / 1000, library / 1e3);
    let (loader, source) = (ImageLoader::current(), ImageSource::from_bytes(file));
    for (size, mode) in TARGETS {
        let load = |_| {
            let request = ImageRequest::new(&source, size, mode);
            loader.load(request, ImagePriority::Visible, |loaded| drop(loaded.unwrap())).detach();
            RunLoop::current().run();
        };
        print!("{:>10.1}", median(RUNS, || loader.invalidate(&source), load) / 1e3);
    }
    println!();
}

/// Smooth shapes with some grain.
fn photo(width: u32, height: u32) -> RgbImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbImage::from_fn(width, height, |x, y| {
        let wave = 40.0 * (x as f32 / 47.0).sin() * (y as f32 / 31.0).cos() + f32::from(random.u8(..12));
        Rgb([x * 100 / height, y * 140 / height, 90].map(|channel| (channel as f32 + 45.0 + wave) as u8))
    })
}

/// A window full of text, with the opaque alpha channel that screenshots have.
fn screenshot(width: u32, height: u32) -> RgbaImage {
    let (harness, list) = (Harness::new(), ListView::new(Label::default));
    list.set_rows(1000, |label, row| label.set_text(format!("Row {} of a long list. ", row * row).repeat(row % 17)));
    let window = harness.show(&list, Size::new(width.into(), height.into()));
    RgbaImage::from_raw(width, height, window.screenshot().to_rgba8()).unwrap()
}

fn encode(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn jpeg(picture: &RgbImage, configure: impl FnOnce(&mut jpeg_encoder::Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut file, 88);
    configure(&mut encoder);
    encoder.encode(picture, picture.width() as u16, picture.height() as u16, jpeg_encoder::ColorType::Rgb).unwrap();
    file
}

fn lossy_webp(picture: &RgbImage) -> Vec<u8> {
    let (mut file, mut params) = (Vec::new(), image_webp::EncoderParams::default());
    (params.use_lossy, params.lossy_quality) = (true, 80);
    let mut encoder = image_webp::WebPEncoder::new(&mut file);
    encoder.set_params(params);
    encoder.encode(picture, picture.width(), picture.height(), image_webp::ColorType::Rgb8).unwrap();
    file
}

/// A PNG and a GIF with three bits of red, three of green and two of blue.
fn with_palette(picture: &RgbImage) -> [Vec<u8>; 2] {
    let palette: Vec<_> = (0..=255u8).flat_map(|index| [index & 0xE0, index << 3 & 0xE0, index << 6]).collect();
    let indices: Vec<_> = picture.pixels().map(|&Rgb([r, g, b])| r & 0xE0 | g >> 5 << 2 | b >> 6).collect();
    let (mut png, mut gif) = (Vec::new(), Vec::new());
    let mut encoder = png::Encoder::new(&mut png, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&palette);
    encoder.write_header().unwrap().write_image_data(&indices).unwrap();
    let (width, height) = (picture.width() as u16, picture.height() as u16);
    let frame = gif::Frame::from_indexed_pixels(width, height, indices, None);
    gif::Encoder::new(&mut gif, width, height, &palette).unwrap().write_frame(&frame).unwrap();
    [png, gif]
}

fn every_format(width: u32, height: u32) {
    use ImageFormat::{Bmp, Png, Tiff, WebP};
    let report = |name, file: Vec<u8>| report(&format!("{width}x{height} {name}"), &file);
    let photo = photo(width, height);
    let translucent = RgbaImage::from_fn(width, height, |x, y| {
        let Rgb([red, green, blue]) = photo[(x, y)];
        Rgba([red, green, blue, (x * 255 / width) as u8])
    });
    let [palette_png, gif] = with_palette(&photo);
    report("JPEG", jpeg(&photo, |_| {}));
    report("JPEG with restarts", jpeg(&photo, |encoder| encoder.set_restart_interval(width as u16 / 16)));
    report("JPEG, progressive", jpeg(&photo, |encoder| encoder.set_progressive(true)));
    report("PNG", encode(photo.clone(), Png));
    report("PNG with alpha", encode(translucent, Png));
    report("PNG with a palette", palette_png);
    report("PNG of 16 bits", encode(DynamicImage::from(photo.clone()).into_rgb16(), Png));
    report("PNG screenshot", encode(std::thread::spawn(move || screenshot(width, height)).join().unwrap(), Png));
    report("WebP, lossy", lossy_webp(&photo));
    report("WebP, lossless", encode(photo.clone(), WebP));
    report("GIF", gif);
    report("BMP", encode(photo.clone(), Bmp));
    report("TIFF", encode(photo, Tiff));
}

fn main() {
    let columns = ["image", "128x88", "416x416", "2560x1440", "full size"].map(|name| format!("{name:>10}"));
    println!("{:<32}{:>8}{}", "milliseconds", "kB", columns.concat());
    // Cargo adds `--bench`.
    let paths: Vec<_> = std::env::args_os().skip(1).filter(|argument| argument != "--bench").collect();
    if paths.is_empty() {
        every_format(1344, 896);
        every_format(4242, 2828);
    }
    for path in paths.iter().map(Path::new) {
        report(&path.file_name().unwrap_or_default().to_string_lossy(), &std::fs::read(path).unwrap());
    }
}
