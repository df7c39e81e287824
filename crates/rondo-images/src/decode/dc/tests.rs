//! The DC path against zune-jpeg.

use std::io::{BufReader, Cursor};

use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale};

use super::stream::restart_marker;
use super::*;
use crate::pixel_size::PixelSize;

fn decode(input: &mut dyn BufRead, size: PixelSize, rows: u32) -> Result<Vec<u8>, Failure> {
    super::decode(input, (size.width, size.height), rows).map(|pixels| bytemuck::cast_slice(&pixels).to_vec())
}

/// Flat areas, whose blocks end at once, and noise, whose blocks run to the last coefficient with long codes.
fn samples(size: PixelSize, components: usize, random: &mut fastrand::Rng) -> Vec<u8> {
    let sample = |index: usize| {
        let (x, y) = (index / components % size.width as usize, index / components / size.width as usize);
        let level = ((x / 32 * 70 + y / 32 * 40 + index % components * 50) % 128 + 64) as u8;
        level + random.u8(..=[0, 6, 63][(x / 32 + y / 32) % 3])
    };
    (0..size.area() * components).map(sample).collect()
}

fn encode(
    size: PixelSize,
    color: ColorType,
    quality: u8,
    configure: impl FnOnce(&mut Encoder<&mut Vec<u8>>),
) -> Vec<u8> {
    let components = match color {
        ColorType::Luma => 1,
        ColorType::Ycbcr => 3,
        _ => 4,
    };
    let samples = samples(size, components, &mut fastrand::Rng::with_seed(size.area() as u64));
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, quality);
    configure(&mut encoder);
    encoder.encode(&samples, size.width as u16, size.height as u16, color).unwrap();
    file
}

/// Each component's block averages, from zune-jpeg's full decode of its plane, with the plane's size in blocks.
fn reference(file: &[u8]) -> Vec<(usize, usize, Vec<u8>)> {
    let mut decoder = JpegDecoder::new(Cursor::new(file));
    decoder.decode_headers().unwrap();
    let mut raw = decoder.raw_output();
    let layout = &raw.layout().unwrap()[..raw.num_components().unwrap()];
    let mut planes: Vec<_> = layout.iter().map(|plane| vec![0; plane.byte_size]).collect();
    raw.decode_into_planes(&mut planes.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>()).unwrap();
    let averages = |(plane, samples): (&zune_jpeg::PlaneInfo, Vec<u8>)| {
        let (columns, rows) = (plane.width / 8, plane.height / 8);
        let average = |block: usize| {
            let at = |nth: usize| (block / columns * 8 + nth / 8) * plane.stride + block % columns * 8 + nth % 8;
            (((0..64).map(|nth| u32::from(samples[at(nth)])).sum::<u32>() + 32) / 64) as u8
        };
        (columns, rows, (0..columns * rows).map(average).collect())
    };
    layout.iter().zip(planes).map(averages).collect()
}

#[test]
fn block_averages_match_a_full_decode() {
    use SamplingFactor::{F_1_1, F_1_2, F_1_4, F_2_1, F_2_2, F_2_4, F_4_1, F_4_2};
    let samplings = [
        (F_1_1, 1, 1),
        (F_2_1, 2, 1),
        (F_1_2, 1, 2),
        (F_2_2, 2, 2),
        (F_4_1, 4, 1),
        (F_4_2, 4, 2),
        (F_1_4, 1, 4),
        (F_2_4, 2, 4),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..320 {
        let size = PixelSize::new(random.u32(32..150), random.u32(32..150));
        let (sampling, across, down) = samplings[case % 8];
        let color = [ColorType::Ycbcr, ColorType::Luma][case / 8 % 2];
        let file = encode(size, color, [40, 75, 95, 100][random.usize(..4)], |encoder| {
            encoder.set_sampling_factor(sampling);
            encoder.set_progressive(random.u8(..3) == 0);
            // The encoder cannot combine these two.
            match random.u8(..3) {
                0 => encoder.set_optimized_huffman_tables(true),
                _ => encoder.set_restart_interval([0, 1, 7][random.usize(..3)]),
            }
        });
        // Small buffers put stuffed bytes and markers across their edges.
        let mut input = BufReader::with_capacity(random.usize(1..300), &file[..]);
        let pixels = decode(&mut input, size, size.height).unwrap_or_else(|error| panic!("case {case} {error:?}"));
        let blocks = PixelSize::new(size.width.div_ceil(8), size.height.div_ceil(8));
        assert_eq!(pixels.len(), blocks.area() * 4);
        for (component, (columns, rows, averages)) in reference(&file).into_iter().enumerate() {
            let (across, down) = if component == 0 { (1, 1) } else { (across, down) };
            for (x, y) in (0..rows * down).flat_map(|y| (0..columns * across).map(move |x| (x, y))) {
                let (ours, theirs) = (
                    pixels[(y * blocks.width as usize + x) * 4 + component],
                    averages[y / down * columns + x / across],
                );
                assert!(
                    ours.abs_diff(theirs) <= 1,
                    "case {case}, component {component} at {x}, {y}: {ours}, not {theirs}"
                );
            }
        }
    }
}

#[test]
fn partial_blocks_at_the_edges_match_zune_jpegs_eighth_scale() {
    for (width, height) in [(1, 1), (7, 9), (8, 8), (17, 33), (65, 15)] {
        let size = PixelSize::new(width, height);
        let file =
            encode(size, ColorType::CmykAsYcck, 90, |encoder| encoder.set_sampling_factor(SamplingFactor::F_1_1));
        let options = DecoderOptions::default()
            .jpeg_set_scale(JpegScale::Eighth)
            .jpeg_set_out_colorspace(zune_jpeg::zune_core::colorspace::ColorSpace::YCCK);
        let theirs = JpegDecoder::new_with_options(Cursor::new(&file), options).decode().unwrap();
        assert_eq!(decode(&mut &file[..], size, height).unwrap(), theirs);
    }
}

#[test]
fn only_the_needed_part_of_a_file_is_read() {
    let size = PixelSize::new(512, 512);
    let unread = |progressive, rows| {
        let file = encode(size, ColorType::Ycbcr, 95, |encoder| encoder.set_progressive(progressive));
        let mut input = BufReader::with_capacity(1024, &file[..]);
        let top = decode(&mut input, size, rows).unwrap();
        assert!(decode(&mut &file[..], size, size.height).unwrap().starts_with(&top));
        input.into_inner().len() as f64 / file.len() as f64
    };
    assert!(unread(true, 512) > 0.9);
    assert!(unread(false, 100) > 0.7);
}

#[test]
fn restart_intervals_of_any_length_change_nothing() {
    let size = PixelSize::new(200, 330);
    for quality in [60, 100] {
        let with_interval =
            |mcus| encode(size, ColorType::Ycbcr, quality, |encoder| encoder.set_restart_interval(mcus));
        let plain = with_interval(0);
        for file in [1, 2, 5, 13, 25, 40, 200].map(with_interval) {
            for (buffer, rows) in [(7, 330), (1 << 15, 330), (1 << 15, 130)] {
                let pixels = decode(&mut BufReader::with_capacity(buffer, &file[..]), size, rows).unwrap();
                assert_eq!(pixels, decode(&mut &plain[..], size, rows).unwrap());
            }
        }
    }
}

#[test]
fn a_wrong_restart_marker_is_damage() {
    let size = PixelSize::new(64, 64);
    let file = encode(size, ColorType::Ycbcr, 90, |encoder| encoder.set_restart_interval(2));
    // Early ones end intervals that are read side by side, and late ones do not.
    for marker in
        (0..8).flat_map(|nth| memchr::memmem::find_iter(&file, &[0xFF, restart_marker(nth)]).collect::<Vec<_>>())
    {
        let (mut renumbered, mut late) = (file.clone(), file.clone());
        renumbered[marker + 1] ^= 1;
        late.insert(marker, 0);
        for file in [renumbered, late] {
            assert!(matches!(decode(&mut &file[..], size, 64), Err(Declined("restart marker"))), "at {marker}");
        }
    }
}

/// One grey block whose DC coefficient is 5, sent as binary 10 and then, after an AC scan, its last bit.
fn refined_file(step: u8) -> Vec<u8> {
    let segment = |marker, body: &[u8]| [&[0xFF, marker, 0, body.len() as u8 + 2], body].concat();
    let one_code = |slot, symbol| segment(HUFFMAN_TABLES, &[&[slot, 1][..], &[0; 15], &[symbol]].concat());
    let scan = |band: [u8; 3], data: &[u8]| [&segment(START_OF_SCAN, &[[1, 1, 0], band].concat()), data].concat();
    [
        vec![0xFF, START_OF_IMAGE],
        segment(QUANTIZATION_TABLES, &[&[0][..], &[step; 64]].concat()),
        segment(PROGRESSIVE_FRAME, &[8, 0, 8, 0, 8, 1, 1, 0x11, 0]),
        one_code(0x00, 2),
        scan([0, 0, 0x01], &[0b0101_1111]),
        one_code(0x10, 0),
        scan([1, 63, 0x00], &[0b0111_1111]),
        scan([0, 0, 0x10], &[0xFF, 0x00]),
        vec![0xFF, END_OF_IMAGE],
    ]
    .concat()
}

#[test]
fn refinement_scans_are_read_only_if_they_would_show() {
    let size = PixelSize::new(8, 8);
    let coarse = refined_file(80);
    assert_eq!(decode(&mut &coarse[..], size, 8).unwrap(), [178, 178, 178, 255]);
    assert_eq!(JpegDecoder::new(Cursor::new(&coarse)).decode().unwrap()[0], 178);

    let fine = refined_file(8);
    let mut input = &fine[..];
    assert_eq!(decode(&mut input, size, 8).unwrap(), [133, 133, 133, 255]);
    assert!(input.len() > 40);
}
