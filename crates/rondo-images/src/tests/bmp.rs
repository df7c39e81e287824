//! The layouts of BMP, and when its alpha counts.

use image::{GrayImage, ImageFormat, Luma};
use moxcms::ColorProfile;

use super::support::*;

const VERSION_3: u32 = 40;
const VERSION_5: u32 = 124;
const PLAIN: u32 = 0;
const BIT_FIELDS: u32 = 3;
const ARGB_8888: [u32; 4] = [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000];

/// The header of one column of pixels, with room for all the fields of version 5.
fn header(length: u32, height: i32, bits: u32, compression: u32, masks: [u32; 4]) -> [u32; 31] {
    let mut header = [0; 31];
    header[..5].copy_from_slice(&[length, 1, height.cast_unsigned(), bits << 16 | 1, compression]);
    header[10..14].copy_from_slice(&masks);
    header
}

/// With its padding, each row is one word.
fn file(header: [u32; 31], rows: &[u32]) -> Vec<u8> {
    let words = header.iter().chain(rows).flat_map(|word| word.to_le_bytes());
    b"BM\0\0\0\0\0\0\0\0\x8A\0\0\0".iter().copied().chain(words).collect()
}

fn column(header: [u32; 31], rows: &[u32]) -> Vec<u32> {
    load(fit(bytes(&file(header, rows)), 8)).unwrap().pixels().to_vec()
}

#[test]
fn every_mask_is_stretched_to_the_full_range() {
    for (bits, compression, masks, word, expected) in [
        (16, PLAIN, [0; 4], 0xFE00, 0xFFFF_8400),
        (16, BIT_FIELDS, [0xF800, 0x07E0, 0x001F, 0], 0x041F, 0xFF00_82FF),
        (16, BIT_FIELDS, [0x0F00, 0x00F0, 0x000F, 0xF000], 0xFF5A, 0xFFFF_55AA),
        (16, BIT_FIELDS, [0x0F00, 0x00F0, 0x000F, 0xF000], 0xAF00, 0xAAAA_0000),
        (16, BIT_FIELDS, [0x7C00, 0x03E0, 0x001F, 0x8000], 0x801F, BLUE),
        (24, PLAIN, [0; 4], 0x10_2030, 0xFF10_2030),
        (32, BIT_FIELDS, [0xFF00_0000, 0xFF_0000, 0xFF00, 0], 0x1020_3040, 0xFF10_2030),
        (32, BIT_FIELDS, [0x3FF0_0000, 0xF_FC00, 0x3FF, 0xC000_0000], 0xFFF8_0000, 0xFFFF_8000),
    ] {
        assert_eq!(column(header(VERSION_5, 1, bits, compression, masks), &[word]), [expected], "{word:X}");
    }
}

#[test]
fn alpha_counts_if_a_mask_declares_it_and_some_pixel_has_any() {
    let (faint, blank) = ([0x80FF_0000, 0x0000_00FF], [0x00FF_0000, 0x0000_00FF]);
    for compression in [PLAIN, BIT_FIELDS] {
        let [old, new] = [VERSION_3, VERSION_5].map(|length| header(length, 2, 32, compression, ARGB_8888));
        assert_eq!(column(old, &faint), [BLUE, RED]);
        assert_eq!(column(new, &faint), [0, 0x8080_0000]);
        assert_eq!(column(new, &blank), [BLUE, RED]);
    }
}

#[test]
fn rows_run_either_way_through_a_long_file() {
    let rows: Vec<_> = (0..40_000).map(|y| 0xFF00_0000 | y).collect();
    let pixels = |height| {
        let file = file(header(VERSION_3, height, 24, PLAIN, [0; 4]), &rows);
        load(fit(bytes(&file), 40_000)).unwrap().pixels().to_vec()
    };
    assert!(pixels(-40_000).iter().eq(&rows));
    assert!(pixels(40_000).iter().eq(rows.iter().rev()));
}

#[test]
fn a_palette_is_looked_up() {
    let file = encode(GrayImage::from_pixel(45, 45, Luma([90])), ImageFormat::Bmp);
    for side in [4, 45] {
        assert_eq!(*load(fit(bytes(&file), side)).unwrap(), solid(side, 0xFF5A_5A5A));
    }
}

#[test]
fn a_profile_may_be_embedded() {
    let profile = ColorProfile::new_display_p3().encode().unwrap();
    let mut header = header(VERSION_5, 1, 24, PLAIN, [0; 4]);
    (header[14], header[28], header[29]) = (u32::from_be_bytes(*b"MBED"), 128, profile.len() as u32);
    let file = [file(header, &[0xC8_6432]), profile].concat();
    assert_color(&load(fit(bytes(&file), 4)).unwrap(), 0xFFD7_5D1F, 1);
}
