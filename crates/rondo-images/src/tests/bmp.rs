//! The layouts of BMP, and when its alpha counts.

use image::{GrayImage, ImageFormat, Luma};
use moxcms::ColorProfile;

use super::support::*;
use crate::ImageErrorKind;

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

/// A file with a palette of `colors` random entries, and a header of version 3 or else the oldest one.
fn indexed_file(random: &mut fastrand::Rng, header: &[u32], colors: usize, data: &[u8]) -> Vec<u8> {
    let header = header.iter().flat_map(|word| word.to_le_bytes());
    let entry_bytes = if header.clone().count() == 12 { 3 } else { 4 };
    let head: Vec<_> = header.chain(std::iter::repeat_with(|| random.u8(..)).take(colors * entry_bytes)).collect();
    [b"BM\0\0\0\0\0\0\0\0", &(14 + head.len() as u32).to_le_bytes()[..], &head, data].concat()
}

/// Random runs, literal indices and skips that stay within each row.
fn random_runs(random: &mut fastrand::Rng, width: u32, height: u32, bits: u32) -> Vec<u8> {
    let (mut data, mut x, mut y) = (Vec::new(), 0, 0);
    while y < height && random.u8(..) > 0 {
        let count = random.u32(..=(width - x).min(255));
        match random.u8(..8) {
            _ if count == 0 => {
                data.extend([0, 0]);
                (x, y) = (0, y + 1);
            }
            0 => {
                let down = random.u32(..(height - y).min(3));
                data.extend([0, 2, count as u8, down as u8]);
                y += down;
            }
            1..4 if count > 2 => {
                data.extend([0, count as u8]);
                data.extend((0..2 * (count * bits).div_ceil(16)).map(|_| random.u8(..)));
            }
            _ => data.extend([count as u8, random.u8(..)]),
        }
        x += count;
    }
    [data, vec![0, 1]].concat()
}

#[test]
fn every_kind_of_indexed_picture_decodes_as_in_the_image_crate() {
    let random = &mut fastrand::Rng::with_seed(1);
    for case in 0..400 {
        let (width, height, bits) = (random.u32(1..300), random.u32(1..12), 1 << random.u32(..4));
        let (depth, used) = (bits << 16 | 1, random.u32(..=1 << bits));
        let plain: Vec<_> = (0..4 * (width * bits).div_ceil(32) * height).map(|_| random.u8(..)).collect();
        let info = |height, compression| vec![VERSION_3, width, height, depth, compression, 0, 0, 0, used, 0];
        let (header, data) = match case % 4 {
            0 if bits != 2 => (vec![12, height << 16 | width, depth], plain),
            1 if bits >= 4 => (info(height, 8 / bits), random_runs(random, width, height, bits)),
            2 => (info(height.wrapping_neg(), PLAIN), plain),
            _ => (info(height, PLAIN), plain),
        };
        let colors = header.get(8).copied().filter(|&used| used > 0).unwrap_or(1 << bits);
        let file = indexed_file(random, &header, colors as usize, &data);
        let expected = image::load_from_memory(&file).unwrap().into_rgba8();
        assert!(load(fit(bytes(&file), 300)).unwrap().to_rgba8() == *expected, "case {case}");
        let half = load(fit(bytes(&file[..file.len() - data.len().div_ceil(2).max(3)]), 300)).unwrap_err();
        assert!(matches!(half.kind(), ImageErrorKind::Truncated), "case {case}: {half}");
    }
}

#[test]
fn runs_and_skips_that_leave_the_picture_are_cut_off() {
    let file = |data: &[u8]| {
        indexed_file(&mut fastrand::Rng::with_seed(1), &[VERSION_3, 2, 2, 8 << 16 | 1, 1, 0, 0, 0, 4, 0], 4, data)
    };
    let [overlong, exact] = [file(&[200, 1, 9, 2, 0, 0, 1, 3, 0, 2, 250, 250]), file(&[2, 1, 0, 0, 1, 3, 0, 1])];
    assert_eq!(load(fit(bytes(&overlong), 2)).unwrap(), load(fit(bytes(&exact), 2)).unwrap());
}

#[test]
fn a_header_that_cannot_be_decoded_names_the_cause() {
    for (header, cause) in [
        (header(64, 1, 24, PLAIN, [0; 4]), "a header of 64 bytes"),
        (header(VERSION_3, 0, 24, PLAIN, [0; 4]), "describes no picture"),
        (header(VERSION_3, 1, 7, PLAIN, [0; 4]), "7 bits a pixel"),
        (header(VERSION_3, 1, 24, 1, [0; 4]), "compression 1"),
        (header(VERSION_3, 1, 0, 4, [0; 4]), "a JPEG or a PNG"),
        (header(VERSION_5, 1, 16, BIT_FIELDS, ARGB_8888), "masks"),
        (header(VERSION_5, 1, 32, BIT_FIELDS, [0b101, 0b10, 0b1000, 0]), "masks"),
    ] {
        let error = load(fit(bytes(&file(header, &[0])), 8)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_file_that_ends_in_its_header_or_its_masks_is_truncated() {
    for length in [VERSION_3, VERSION_5] {
        let file = file(header(length, 1, 32, BIT_FIELDS, ARGB_8888), &[0]);
        for end in 18..file.len() {
            let error = load(fit(bytes(&file[..end]), 8)).unwrap_err();
            assert!(matches!(error.kind(), ImageErrorKind::Truncated), "{end} bytes: {error}");
        }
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
