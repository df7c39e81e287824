//! A picture that is reduced as it is read looks like one that is decoded whole and then scaled.

use image::{DynamicImage, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};

use super::support::*;
use crate::bitmap::Bitmap;
use crate::pixel_size::PixelSize;

/// Compares with a decode by the `image` crate, which reaches the filter unreduced by way of a provider.
#[track_caller]
fn assert_matches_a_full_decode(file: &[u8], tolerance: u8) {
    let whole = image::load_from_memory(file).unwrap().into_rgba8();
    let premultiplied = |&Rgba([red, green, blue, alpha]): &Rgba<u8>| {
        u32::from_be_bytes(
            [255, red, green, blue].map(|level| (f64::from(level) * f64::from(alpha) / 255.0).round() as u8),
        )
    };
    let whole = Bitmap::new(PixelSize::new(whole.width(), whole.height()), whole.pixels().map(premultiplied).collect());
    let (reference, loader) =
        (provided("whole", move |delivery| delivery.complete(Ok(whole.clone().into()))), loader(1));
    for (width, height) in [(100, 70), (40, 30), (9, 20), (23, 3), (400, 9)] {
        let [ours, expected] = [&bytes(file), &reference].map(|source| {
            let bitmap = load_with(&loader, fill(source, width, height)).unwrap();
            bitmap.pixels().iter().flat_map(|pixel| pixel.to_be_bytes()).collect::<Vec<_>>()
        });
        let error = ours.iter().zip(expected).map(|(ours, expected)| ours.abs_diff(expected)).max().unwrap();
        assert!(error <= tolerance, "off by {error} at {width} x {height}");
    }
}

#[test]
fn in_every_format_and_layout() {
    use ImageFormat::{Bmp, Gif, Png, Tiff, WebP};
    let opaque = photo(331, 203, 60);
    let translucent = DynamicImage::from(RgbaImage::from_fn(331, 203, |x, y| {
        let Rgb([red, green, blue]) = opaque[(x, y)];
        Rgba([red, green, blue, ((x + y) * 255 / 534) as u8])
    }));
    let opaque = DynamicImage::from(opaque);
    for (picture, formats) in [
        (&opaque, &[Bmp, Gif, Png, Tiff, WebP][..]),
        (&translucent, &[Bmp, Png, Tiff, WebP]),
        (&opaque.to_luma8().into(), &[Bmp, Png, Tiff]),
        (&translucent.to_luma_alpha8().into(), &[Png]),
        (&translucent.to_rgba16().into(), &[Png, Tiff]),
    ] {
        formats.iter().for_each(|&format| assert_matches_a_full_decode(&encode(picture.clone(), format), 3));
    }
}

#[test]
fn as_the_planes_of_a_lossy_webp() {
    // A profile of an odd length is padded, and this one is then ignored.
    for profile in [&[][..], &[1; 33]] {
        assert_matches_a_full_decode(&lossy_webp(&photo(330, 202, 60), profile), 4);
    }
}

#[test]
fn as_an_interlaced_png() {
    const PASSES: [(u32, usize, u32, usize); 7] =
        [(0, 8, 0, 8), (4, 8, 0, 8), (0, 4, 4, 8), (2, 4, 0, 4), (0, 2, 2, 4), (1, 2, 0, 2), (0, 1, 1, 2)];
    const UNFILTERED: u8 = 0;
    let (picture, mut rows) = (photo(331, 203, 60), Vec::new());
    for (left, across, top, down) in PASSES {
        for y in (top..picture.height()).step_by(down) {
            rows.push(UNFILTERED);
            rows.extend((left..picture.width()).step_by(across).flat_map(|x| picture[(x, y)].0));
        }
    }
    let (mut file, mut info) = (Vec::new(), png::Info::with_size(picture.width(), picture.height()));
    (info.color_type, info.interlaced) = (png::ColorType::Rgb, true);
    let mut writer = png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &fdeflate::compress_to_vec(&rows)).unwrap();
    drop(writer);
    assert_eq!(image::load_from_memory(&file).unwrap().into_rgb8(), picture);
    assert_matches_a_full_decode(&file, 3);
}

#[test]
fn the_greatest_reduction_does_not_overflow() {
    let file = encode(RgbImage::from_pixel(900, 900, Rgb([255; 3])), ImageFormat::Bmp);
    assert_eq!(*load(fit(bytes(&file), 1)).unwrap(), solid(1, u32::MAX));
}

#[test]
fn rows_below_the_part_that_is_kept_are_not_read() {
    for format in [ImageFormat::Png, ImageFormat::Gif] {
        let file = encode(photo(60, 600, 60), format);
        let (whole, most) = (bytes(&file), bytes(&file[..file.len() * 4 / 5]));
        assert_eq!(load(fill(&most, 20, 20)).unwrap(), load(fill(&whole, 20, 20)).unwrap());
        assert!(load(fit(&most, 20)).is_err());
    }
}
