//! JPEG at every scale.

use image::imageops::{self, FilterType};
use jpeg_encoder::{ColorType, SamplingFactor};

use super::support::*;
use crate::ImageErrorKind;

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
fn a_file_that_the_low_pass_decoder_declines_is_left_to_the_full_decoder() {
    // Motion JPEG frames leave out the standard Huffman tables.
    let whole = jpeg(&photo(128, 128, 20), |_| {});
    let find = |marker| memchr::memmem::find(&whole, &[0xFF, marker]).unwrap();
    let motion_jpeg = b"\xFF\xE0\0\x10AVI1\0\0\0\0\0\0\0\0\0\0";
    let without_tables = [&whole[..find(0xC4)], motion_jpeg, &whole[find(0xDA)..]].concat();
    let expected = imageops::resize(&photo(128, 128, 20), 8, 8, FilterType::Lanczos3);
    assert!(difference(&load(fit(bytes(&without_tables), 8)).unwrap(), &expected) < 2.0);
}

/// Baseline, with restart markers, with a scan for each component, and progressive without and with restart markers.
fn every_layout() -> [Vec<u8>; 5] {
    [(false, false, 0), (false, false, 3), (false, true, 0), (true, false, 0), (true, false, 3)].map(
        |(progressive, optimized, interval)| {
            jpeg(&photo(96, 64, 30), |encoder| {
                encoder.set_progressive(progressive);
                encoder.set_optimized_huffman_tables(optimized);
                encoder.set_restart_interval(interval);
            })
        },
    )
}

#[test]
fn what_follows_the_last_scan_changes_nothing_at_any_size() {
    let endings: [&[u8]; 8] = [
        b"",
        b"\xFF",
        &[0; 100],
        b"\xFF\xFF\xFF",
        b"junk\xFF\xC0\0\x03junk",
        b"\xFF\x55junk\xFF\xD9",
        b"\xFF\xE1\x40\0junk",
        b"\xFF\xD9junk\xFF\xD8\xFF\xDA",
    ];
    for (index, file) in every_layout().iter().enumerate() {
        for side in [8, 30, 48, 70, 96] {
            let whole = load(fit(bytes(file), side)).unwrap();
            for ending in endings {
                let changed = load(fit(bytes(&[&file[..file.len() - 2], ending].concat()), side));
                assert_eq!(changed.unwrap(), whole, "file {index} ending in {ending:X?}, at {side}");
            }
        }
    }
}

#[test]
fn a_file_that_lacks_one_byte_of_data_is_cut_short() {
    for (index, file) in every_layout().iter().enumerate() {
        // A small picture does not need the last scan of a progressive file.
        for side in if index < 3 { &[8, 48, 96][..] } else { &[70, 96] } {
            let error = load(fit(bytes(&file[..file.len() - 3]), *side)).unwrap_err();
            assert!(matches!(error.kind(), ImageErrorKind::Truncated), "file {index} at {side}: {error}");
        }
    }
}
