//! JPEG at every scale.

use image::imageops::{self, FilterType};
use jpeg_encoder::{ColorType, SamplingFactor};

use super::support::*;

#[test]
fn every_scale_shows_the_same_picture() {
    let picture = photo(403, 301, 20);
    let grey = imageops::grayscale(&picture);
    let files = [
        (jpeg(&picture, |encoder| encoder.set_sampling_factor(SamplingFactor::F_2_2)), picture.clone()),
        (jpeg(&picture, |encoder| encoder.set_progressive(true)), picture.clone()),
        (jpeg_of(&grey, grey.dimensions(), ColorType::Luma, |_| {}), image::DynamicImage::from(grey).into_rgb8()),
    ];
    for (file, original) in files {
        for side in [20, 80, 160, 300] {
            let bitmap = load(fit(bytes(&file), side)).unwrap();
            let expected = imageops::resize(&original, side, bitmap.size().height, FilterType::Lanczos3);
            assert!(bitmap.is_opaque() && difference(&bitmap, &expected) < 4.0, "at {side}");
        }
    }
}

#[test]
fn a_file_that_the_dc_path_declines_is_left_to_the_full_decoder() {
    // Motion JPEG frames leave out the standard Huffman tables.
    let whole = jpeg(&photo(128, 128, 20), |_| {});
    let find = |marker| memchr::memmem::find(&whole, &[0xFF, marker]).unwrap();
    let motion_jpeg = b"\xFF\xE0\0\x10AVI1\0\0\0\0\0\0\0\0\0\0";
    let without_tables = [&whole[..find(0xC4)], motion_jpeg, &whole[find(0xDA)..]].concat();
    let expected = imageops::resize(&photo(128, 128, 20), 8, 8, FilterType::Lanczos3);
    assert!(difference(&load(fit(bytes(&without_tables), 8)).unwrap(), &expected) < 2.0);
}
