//! Icons.

use image::{Rgba, RgbaImage};

use super::support::*;
use super::tags::assert_damage_is_survived;
use crate::*;

const GREEN: u32 = 0xFF00_FF00;

/// The directory leaves every size and depth at zero, since only the data counts.
fn icon(entries: &[Vec<u8>]) -> Vec<u8> {
    let (mut file, mut offset) = (vec![0, 0, 1, 0, entries.len() as u8, 0], 6 + 16 * entries.len() as u32);
    for length in entries.iter().map(|entry| entry.len() as u32) {
        file.extend([0, 0, length, offset].map(u32::to_le_bytes).as_flattened());
        offset += length;
    }
    [file, entries.concat()].concat()
}

/// `rest` is the palette, the rows from the bottom, and the mask.
fn masked(width: u32, height: u32, depth: u32, rest: &[&[u8]]) -> Vec<u8> {
    let header = [40, width, 2 * height, 1 | depth << 16, 0, 0, 0, 0, 0, 0].map(u32::to_le_bytes);
    [header.as_flattened(), &rest.concat()].concat()
}

fn sizes_and_depths() -> Vec<u8> {
    let true_color =
        |side: u32, color: u32| masked(side, side, 32, &[&color.to_le_bytes().repeat((side * side) as usize)]);
    let png = encode(RgbaImage::from_pixel(300, 300, Rgba([255, 0, 0, 255])), image::ImageFormat::Png);
    let black = |side: u32| masked(side, side, 1, &[&[0; 8], &vec![0; 8 * side as usize]]);
    icon(&[black(16), true_color(16, BLUE), png, black(24), true_color(32, GREEN)])
}

#[test]
fn the_smallest_entry_that_is_large_and_deep_enough_is_used() {
    for (side, color) in [(8, BLUE), (16, BLUE), (17, GREEN), (32, GREEN), (33, RED), (300, RED)] {
        let bitmap = load(fit(bytes(&sizes_and_depths()), side)).unwrap();
        assert_eq!(bitmap.size(), PixelSize::new(side, side));
        assert_color(&bitmap, color, 0);
    }
    let info = ImageInfo::read_blocking(bytes(&sizes_and_depths())).unwrap();
    assert_eq!((info.format(), info.size()), (Some(ImageFormat::ICO), PixelSize::new(300, 300)));
}

#[test]
fn every_depth_has_its_mask() {
    let palette = |depth: u32| [&[0, 0, 255, 0, 255, 0, 0, 0][..], &vec![0; (4 << depth) - 8]].concat();
    // The upper row is red and blue. The lower is the same, but its first pixel is masked.
    let mask = [0x80, 0, 0, 0, 0, 0, 0, 0];
    for (depth, palette, row) in [
        (1, palette(1), &[0x40, 0, 0, 0][..]),
        (4, palette(4), &[0x01, 0, 0, 0]),
        (8, palette(8), &[0, 1, 0, 0]),
        (16, vec![], &[0, 0x7C, 0x1F, 0]),
        (24, vec![], &[0, 0, 255, 255, 0, 0, 0, 0]),
        (32, vec![], &[0, 0, 255, 0, 255, 0, 0, 0]),
    ] {
        let file = icon(&[masked(2, 2, depth, &[&palette, row, row, &mask])]);
        assert_eq!(load(fit(bytes(&file), 2)).unwrap().pixels(), [RED, BLUE, 0, BLUE], "{depth} bits");
        assert_damage_is_survived(&file);
    }
    let half_clear = icon(&[masked(1, 1, 32, &[&[0, 0, 255, 128], &[0x80, 0, 0, 0]])]);
    assert_color(&load(fit(bytes(&half_clear), 2)).unwrap(), 0x8080_0000, 0);
}

#[test]
fn damage_never_panics() {
    assert_damage_is_survived(&sizes_and_depths());
}
