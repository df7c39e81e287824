//! Right pixels: formats, sizes, orientation, alpha and colour.

use image::codecs::{png::PngEncoder, webp::WebPEncoder};
use image::imageops::{self, FilterType};
use image::metadata::Orientation;
use image::{DynamicImage, ImageEncoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use jpeg_encoder::ColorType;
use moxcms::ColorProfile;

use super::support::*;
use crate::pixel_size::PixelSize;

fn exif(orientation: Orientation) -> Vec<u8> {
    let (header, entry) = (b"II*\0\x08\0\0\0\x01\0", [0x12, 0x01, 3, 0, 1, 0, 0, 0, orientation.to_exif(), 0, 0, 0]);
    [&header[..], &entry, &[0; 4]].concat()
}

#[test]
fn every_format_is_told_by_its_content() {
    use ImageFormat::{Bmp, Gif, Png, Tiff, WebP};
    let (picture, folder) = (photo(120, 80, 0), tempfile::tempdir().unwrap());
    let expected = imageops::resize(&picture, 30, 20, FilterType::Lanczos3);
    let files = [Bmp, Gif, Png, Tiff, WebP].map(|format| encode(picture.clone(), format));
    for (index, file) in files.into_iter().chain([jpeg(&picture, |_| {})]).enumerate() {
        let path = folder.path().join(format!("picture {index}.GIF"));
        std::fs::write(&path, file).unwrap();
        let bitmap = load(fit(path, 30)).unwrap();
        assert!(bitmap.is_opaque() && difference(&bitmap, &expected) < 2.0, "file {index}");
    }
}

#[test]
fn every_sample_layout_gives_the_same_grey() {
    let grey = DynamicImage::from(RgbImage::from_pixel(5, 3, Rgb([90; 3])));
    let layouts: [DynamicImage; 5] = [
        grey.to_luma8().into(),
        grey.to_luma_alpha8().into(),
        grey.to_rgba8().into(),
        grey.to_luma16().into(),
        grey.to_rgba16().into(),
    ];
    for layout in layouts {
        assert_color(&load(fit(bytes(&encode(layout, ImageFormat::Png)), 4)).unwrap(), 0xFF5A_5A5A, 0);
    }
}

#[test]
fn fit_never_enlarges_and_fill_gives_the_exact_size() {
    for (picture, fitted) in [((300, 100), (60, 20)), ((30, 90), (20, 60)), ((7, 5), (7, 5)), ((900, 1), (60, 1))] {
        let picture = photo(picture.0, picture.1, 0);
        for source in [bytes(&jpeg(&picture, |_| {})), bytes(&encode(picture, ImageFormat::Png))] {
            assert_eq!(load(fit(&source, 60)).unwrap().size(), PixelSize::new(fitted.0, fitted.1));
            for (width, height) in [(1, 1), (3, 7), (11, 2), (128, 88)] {
                assert_eq!(load(fill(&source, width, height)).unwrap().size(), PixelSize::new(width, height));
            }
        }
    }
}

#[test]
fn fill_keeps_the_middle() {
    let picture = photo(31, 10, 50);
    let bitmap = load(fill(bytes(&encode(picture.clone(), ImageFormat::Png)), 10, 10)).unwrap();
    assert_eq!(difference(&bitmap, &imageops::crop_imm(&picture, 10, 0, 10, 10).to_image()), 0.0);
}

#[test]
fn every_orientation_comes_out_upright() {
    let stored = photo(200, 120, 0);
    for orientation in (1..=8).filter_map(Orientation::from_exif) {
        let mut upright = DynamicImage::from(stored.clone());
        upright.apply_orientation(orientation);
        let upright = bytes(&encode(upright, ImageFormat::Png));

        let (mut png, mut webp) = (Vec::new(), Vec::new());
        let (mut png_encoder, mut webp_encoder) = (PngEncoder::new(&mut png), WebPEncoder::new_lossless(&mut webp));
        png_encoder.set_exif_metadata(exif(orientation)).unwrap();
        webp_encoder.set_exif_metadata([b"Exif\0\0".to_vec(), exif(orientation)].concat()).unwrap();
        stored.write_with_encoder(png_encoder).unwrap();
        stored.write_with_encoder(webp_encoder).unwrap();
        let jpeg = jpeg(&stored, |encoder| encoder.add_exif_metadata(&exif(orientation)).unwrap());

        for (width, height) in [(12, 5), (6, 13), (50, 40)] {
            let expected = load(fill(&upright, width, height)).unwrap().to_rgba8();
            let expected = DynamicImage::from(RgbaImage::from_raw(width, height, expected).unwrap()).into_rgb8();
            for file in [&png, &webp, &jpeg] {
                let error = difference(&load(fill(bytes(file), width, height)).unwrap(), &expected);
                assert!(error < 1.5, "{orientation:?} at {width} x {height} is off by {error}");
            }
        }
    }
}

#[test]
fn turning_moves_every_pixel_exactly() {
    let stored = photo(37, 150, 50);
    for orientation in (1..=8).filter_map(Orientation::from_exif) {
        let (mut png, mut upright) = (Vec::new(), DynamicImage::from(stored.clone()));
        let mut encoder = PngEncoder::new(&mut png);
        encoder.set_exif_metadata(exif(orientation)).unwrap();
        stored.write_with_encoder(encoder).unwrap();
        upright.apply_orientation(orientation);
        assert_eq!(difference(&load(fit(bytes(&png), 150)).unwrap(), &upright.into_rgb8()), 0.0, "{orientation:?}");
    }
}

#[test]
fn invisible_pixels_lend_no_colour() {
    let stripes = RgbaImage::from_fn(64, 64, |x, _| Rgba(if x % 2 == 0 { [255, 0, 0, 255] } else { [0, 255, 0, 0] }));
    for format in [ImageFormat::Png, ImageFormat::WebP] {
        assert_color(&load(fit(bytes(&encode(stripes.clone(), format)), 4)).unwrap(), 0x8080_0000, 6);
    }
}

#[test]
fn an_icc_profile_is_converted_to_srgb_and_a_broken_one_is_ignored() {
    let display_p3 = ColorProfile::new_display_p3().encode().unwrap();
    // Display P3's (200, 100, 50) is sRGB's (215, 93, 31).
    for (profile, opaque, translucent) in
        [(display_p3, 0xFFD7_5D1F, 0x806C_2F10), (vec![1; 200], 0xFFC8_6432, 0x8064_3219)]
    {
        let picture = RgbImage::from_pixel(64, 64, Rgb([200, 100, 50]));
        let jpeg = jpeg(&picture, |encoder| encoder.add_icc_profile(&profile).unwrap());
        for side in [8, 32] {
            assert_color(&load(fit(bytes(&jpeg), side)).unwrap(), opaque, 3);
        }
        let mut png = Vec::new();
        let mut encoder = PngEncoder::new(&mut png);
        encoder.set_icc_profile(profile).unwrap();
        RgbaImage::from_pixel(8, 8, Rgba([200, 100, 50, 128])).write_with_encoder(encoder).unwrap();
        assert_color(&load(fit(bytes(&png), 4)).unwrap(), translucent, 2);
    }
}

#[test]
fn a_grey_profile_is_converted_too() {
    let linear = ColorProfile::new_gray_with_gamma(1.0).encode().unwrap();
    let file = jpeg_of(&[128; 256], (16, 16), ColorType::Luma, |encoder| encoder.add_icc_profile(&linear).unwrap());
    assert_color(&load(fit(bytes(&file), 2)).unwrap(), 0xFFBC_BCBC, 1);
}

#[test]
fn cmyk_and_ycck_are_not_inverted() {
    for color in [ColorType::Cmyk, ColorType::CmykAsYcck] {
        let file = jpeg_of(&[255, 102, 0, 51].repeat(64 * 64), (64, 64), color, |_| {});
        for side in [8, 16, 64] {
            assert_color(&load(fit(bytes(&file), side)).unwrap(), 0xFF00_7ACC, 2);
        }
    }
}

#[test]
fn a_cmyk_profile_replaces_the_plain_formula() {
    for color in [ColorType::Cmyk, ColorType::CmykAsYcck] {
        let profile = |encoder: &mut JpegEncoder<'_>| encoder.add_icc_profile(&grey_ink_profile()).unwrap();
        let file = jpeg_of(&[255, 0, 0, 0].repeat(64 * 64), (64, 64), color, profile);
        for side in [8, 16, 64] {
            assert_color(&load(fit(bytes(&file), side)).unwrap(), 0xFF77_7777, 3);
        }
    }
}
