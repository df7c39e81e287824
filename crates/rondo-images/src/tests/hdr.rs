//! HDR and other colour spaces that are named by their code points.

use image::{Rgb, RgbImage};

use super::support::*;

const PQ: [u8; 4] = [9, 16, 0, 1];
const HLG: [u8; 4] = [9, 18, 0, 1];

/// What a PNG of one colour with this `cICP` chunk is shown as. The signals are from 0 to 1.
fn shown(code_points: [u8; 4], depth: png::BitDepth, signals: [f32; 3]) -> [u8; 3] {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 8, 8);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_depth(depth);
    let mut writer = encoder.write_header().unwrap();
    writer.write_chunk(png::chunk::ChunkType(*b"cICP"), &code_points).unwrap();
    let pixel = match depth {
        png::BitDepth::Sixteen => signals.map(|signal| ((signal * 65535.0).round() as u16).to_be_bytes()).concat(),
        _ => signals.map(|signal| (signal * 255.0).round() as u8).to_vec(),
    };
    writer.write_image_data(&pixel.repeat(64)).unwrap();
    writer.finish().unwrap();
    let [_, color @ ..] = load(fit(bytes(&file), 4)).unwrap().pixel(1, 1).to_be_bytes();
    color
}

fn grey(code_points: [u8; 4], signal: f32) -> u8 {
    shown(code_points, png::BitDepth::Sixteen, [signal; 3])[1]
}

#[test]
fn middle_grey_keeps_its_brightness_and_highlights_stay_apart() {
    // Black, a grey card of 26 cd/m², diffuse white of 203, and 1,000, as in ITU-R BT.2408.
    assert_eq!([0.0, 0.38, 0.5807, 0.7518].map(|signal| grey(PQ, signal)), [0, 100, 243, 254]);
    assert_eq!([0.0, 0.378, 0.75, 1.0].map(|signal| grey(HLG, signal)), [0, 100, 243, 254]);
    assert_eq!(shown(PQ, png::BitDepth::Eight, [0.38; 3]), [100; 3]);
}

#[test]
fn sixteen_bits_reach_every_level() {
    let mut levels: Vec<_> = (0..60).map(|step| grey(PQ, 0.54 + step as f32 / 6000.0)).collect();
    levels.dedup();
    assert!(levels.len() > 8 && levels.windows(2).all(|pair| pair[1] == pair[0] + 1), "{levels:?}");
}

#[test]
fn primaries_and_video_levels_are_honoured() {
    // sRGB's red at 100 cd/m², in the primaries of BT.2020.
    let [red, green, blue] = shown(PQ, png::BitDepth::Sixteen, [0.4615, 0.2721, 0.1774]);
    assert!(red.abs_diff(186) <= 2 && green <= 6 && blue <= 6, "{red} {green} {blue}");
    let [red, green, blue] = shown([12, 13, 0, 1], png::BitDepth::Eight, [0.8, 0.4, 0.2]);
    assert!(red.abs_diff(219) <= 1 && green.abs_diff(94) <= 1 && blue.abs_diff(31) <= 2, "{red} {green} {blue}");
    assert_eq!([16.0, 235.0].map(|level| grey([1, 13, 0, 0], level / 256.0)), [0, 255]);
}

#[test]
fn an_icc_profile_that_says_pq_is_mapped_too() {
    let profile = moxcms::ColorProfile::new_bt2020_pq().encode().unwrap();
    let file = jpeg(&RgbImage::from_pixel(16, 16, Rgb([97; 3])), |encoder| encoder.add_icc_profile(&profile).unwrap());
    assert_color(&load(fit(bytes(&file), 8)).unwrap(), 0xFF64_6464, 1);
}
