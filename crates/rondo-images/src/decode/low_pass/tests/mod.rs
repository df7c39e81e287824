//! The low-pass decoder against zune-jpeg.

mod writer;

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Cursor};

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{PixelType, ResizeOptions, Resizer};
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::options::DecoderOptions;

use self::writer::{USUAL_PASSES, blocks, progressive};
use super::Failure::Declined;
use super::stream::restart_marker;
use super::*;

type Size = (usize, usize);

/// All of a picture, made so many times smaller.
fn reduced((width, height): Size, times: usize) -> View {
    let span = |length: usize| Span { part: 0.0..1.0, pixels: length.div_ceil(times) };
    View { picture: (width, height), across: span(width), down: span(height), has_chroma: false }
}

fn decode(input: &mut dyn BufRead, view: &View) -> Result<Vec<u8>, Failure> {
    Ok(bytemuck::cast_slice(&Decoder::open(input, view)?.decode(None, &|| Ok(()))?).to_vec())
}

/// Waves, with flat areas, whose blocks end at once, and noise, whose blocks run to the last coefficient with long codes.
fn samples((width, height): Size, components: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed((width * height) as u64);
    let sample = |index: usize| {
        let (x, y, component) = (index / components % width, index / components / width, index % components);
        let period = if component == 0 { 5.0 } else { 23.0 };
        let wave = (x as f32 / period + component as f32).sin() * (y as f32 / period / 1.4).cos();
        let area = (x / 32 + y / 32) % 3;
        let noise = if component == 0 { [0, 3, 24][area] } else { [0, 1, 3][area] };
        (128.0 + if area + component == 0 { 0.0 } else { 40.0 * wave }) as u8 + random.u8(..=2 * noise) - noise
    };
    (0..width * height * components).map(sample).collect()
}

fn encode(size: Size, color: ColorType, quality: u8, configure: impl FnOnce(&mut Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    let components = match color {
        ColorType::Luma => 1,
        ColorType::Ycbcr => 3,
        _ => 4,
    };
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, quality);
    configure(&mut encoder);
    encoder.encode(&samples(size, components), size.0 as u16, size.1 as u16, color).unwrap();
    file
}

/// zune-jpeg's full decode, scaled by another library.
fn reference(file: &[u8], View { picture: (width, height), across, down, .. }: &View) -> Vec<u8> {
    let mut decoder = JpegDecoder::new(Cursor::new(file));
    decoder.decode_headers().unwrap();
    let space = decoder.input_colorspace().unwrap();
    let options = DecoderOptions::default().jpeg_set_out_colorspace(space);
    let samples = JpegDecoder::new_with_options(Cursor::new(file), options).decode().unwrap();
    let widen = |pixel: &[u8]| match *pixel {
        [a, b, c, d] => [a, b, c, d],
        [a, b, c] => [a, b, c, 255],
        _ => [pixel[0], pixel[0], pixel[0], 255],
    };
    let pixels: Vec<_> = samples.chunks(space.num_components()).flat_map(widen).collect();
    let locate = |span: &Span, length| (span.part.start * length, (span.part.end - span.part.start) * length);
    let ((left, kept_width), (top, kept_height)) = (locate(across, *width as f64), locate(down, *height as f64));
    let source = ImageRef::new(*width as u32, *height as u32, &pixels, PixelType::U8x4).unwrap();
    let mut scaled = Image::new(across.pixels as u32, down.pixels as u32, PixelType::U8x4);
    let options = ResizeOptions::new().crop(left, top, kept_width, kept_height).use_alpha(false);
    Resizer::new().resize(&source, &mut scaled, &options).unwrap();
    scaled.into_vec()
}

/// The peak signal-to-noise ratio of the worst channel, in decibels.
fn psnr(ours: &[u8], theirs: &[u8]) -> f64 {
    assert_eq!(ours.len(), theirs.len());
    let error = |channel| -> f64 {
        ours.iter().zip(theirs).skip(channel).step_by(4).map(|(a, &b)| f64::from(a.abs_diff(b)).powi(2)).sum()
    };
    10.0 * (255.0 * 255.0 * (ours.len() / 4) as f64 / (0..4).map(error).fold(0.0, f64::max)).log10()
}

#[test]
fn any_part_at_any_scale_matches_a_full_decode() {
    use SamplingFactor::{F_1_1, F_1_2, F_1_4, F_2_1, F_2_2, F_2_4, F_4_1, F_4_2};
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..240 {
        let size = (random.usize(64..200), random.usize(64..200));
        let color = [ColorType::Ycbcr, ColorType::Luma, ColorType::CmykAsYcck][case / 8 % 3];
        let quality = [40, 75, 95, 100][random.usize(..4)];
        let sampling = [F_1_1, F_2_1, F_1_2, F_2_2, F_4_1, F_4_2, F_1_4, F_2_4][case % 8];
        let file = encode(size, color, quality, |encoder| {
            encoder.set_sampling_factor(sampling);
            encoder.set_progressive(random.u8(..3) == 0);
            // The encoder cannot combine these two.
            match random.u8(..3) {
                0 => encoder.set_optimized_huffman_tables(true),
                _ => encoder.set_restart_interval([0, 1, 7][random.usize(..3)]),
            }
        });
        let times = 2.0 + 12.0 * random.f64().powi(2);
        let mut span = |length: usize| {
            let part = f64::from(random.u8(..4)) / 8.0..f64::from(random.u8(6..=8)) / 8.0;
            Span { pixels: ((part.end - part.start) * length as f64 / times).ceil() as usize, part }
        };
        let view = View { picture: size, across: span(size.0), down: span(size.1), has_chroma: true };
        // Small buffers put stuffed bytes and markers across their edges.
        let mut input = BufReader::with_capacity(random.usize(1..300), &file[..]);
        let pixels = decode(&mut input, &view).unwrap_or_else(|error| panic!("case {case} {error:?}"));
        let psnr = psnr(&pixels, &reference(&file, &view));
        assert!(psnr > 40.0, "case {case}: {psnr} dB for {color:?} {sampling:?} {view:?}");
    }
}

#[test]
fn pictures_smaller_than_the_filter_match_too() {
    for size in [(1, 1), (7, 9), (8, 8), (17, 33), (65, 15), (2, 300)] {
        let (file, view) = (encode(size, ColorType::Ycbcr, 90, |_| {}), reduced(size, 2));
        assert!(psnr(&decode(&mut &file[..], &view).unwrap(), &reference(&file, &view)) > 45.0, "{size:?}");
    }
}

#[test]
fn only_the_needed_part_of_a_file_is_read() {
    let size = (512, 512);
    let mut random = fastrand::Rng::with_seed(5);
    let noise: Vec<_> = (0..3 * 512 * 512).map(|_| random.u8(96..160)).collect();
    let unread = |progressive, times, part: f64| {
        let whole = reduced(size, times);
        let down = Span { part: 0.0..part, pixels: (whole.down.pixels as f64 * part) as usize };
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, 95);
        encoder.set_progressive(progressive);
        encoder.encode(&noise, 512, 512, ColorType::Ycbcr).unwrap();
        let mut input = BufReader::with_capacity(1024, &file[..]);
        let top = decode(&mut input, &View { down, ..whole.clone() }).unwrap();
        assert!(decode(&mut &file[..], &whole).unwrap().starts_with(&top));
        input.into_inner().len() as f64 / file.len() as f64
    };
    assert!(unread(true, 32, 1.0) > 0.9);
    assert!(unread(false, 8, 0.125) > 0.7);
}

#[test]
fn the_way_that_coefficients_are_laid_out_changes_nothing() {
    // Large enough for several batches, and at the higher quality for several windows.
    let size = (900, 700);
    let middle = |pixels| Span { part: 0.25..0.75, pixels };
    let views = [reduced(size, 3), View { across: middle(30), down: middle(23), ..reduced(size, 1) }];
    for quality in [30, 100] {
        let encode = |progressive, optimized, interval| {
            encode(size, ColorType::Ycbcr, quality, |encoder| {
                encoder.set_progressive(progressive);
                encoder.set_optimized_huffman_tables(optimized);
                encoder.set_restart_interval(interval);
            })
        };
        // A progressive scan is read from front to back, with no lanes.
        let in_order = encode(true, false, 0);
        let expected = views.each_ref().map(|view| decode(&mut &in_order[..], view).unwrap());
        let others = [0, 1, 13, 200, 1500].map(|interval| encode(false, false, interval));
        for (nth, file) in others.into_iter().chain([encode(false, true, 0), encode(true, false, 50)]).enumerate() {
            for ((view, expected), buffer) in views.iter().zip(&expected).zip([1 << 15, 7]) {
                let pixels = decode(&mut BufReader::with_capacity(buffer, &file[..]), view).unwrap();
                assert!(pixels == *expected, "file {nth} of quality {quality}");
            }
        }
    }
}

#[test]
fn a_wrong_restart_marker_is_damage() {
    let size = (64, 64);
    let file = encode(size, ColorType::Ycbcr, 90, |encoder| encoder.set_restart_interval(2));
    // Early ones end intervals that are read side by side, and late ones do not.
    for marker in
        (0..8).flat_map(|nth| memchr::memmem::find_iter(&file, &[0xFF, restart_marker(nth)]).collect::<Vec<_>>())
    {
        let (mut renumbered, mut late) = (file.clone(), file.clone());
        renumbered[marker + 1] ^= 1;
        late.insert(marker, 0);
        for file in [renumbered, late] {
            let result = decode(&mut &file[..], &reduced(size, 8));
            assert!(matches!(result, Err(Declined("restart marker"))), "at {marker}");
        }
    }
}

#[test]
fn an_invalid_code_is_damage_in_whichever_lane_it_falls() {
    let size = (400, 400);
    let file = encode(size, ColorType::Ycbcr, 90, |_| {});
    for tenth in 1..10 {
        let (before, after) = file.split_at(file.len() * tenth / 10);
        // No code is all ones.
        let damaged = [before, &[0], &[0xFF, 0].repeat(6), after].concat();
        assert!(matches!(decode(&mut &damaged[..], &reduced(size, 8)), Err(Declined("Huffman code"))), "{tenth}");
    }
}

#[test]
fn refinement_scans_are_read_only_if_they_would_show() {
    let blocks = blocks(400, &mut fastrand::Rng::with_seed(2));
    let unrefined = [(0, 0, 0, 0), (1, 63, 0, 0)];
    for (interval, times) in [(0, 2), (0, 5), (7, 3), (20, 4), (0, 20)] {
        let view = reduced((160, 160), times);
        let coarse = progressive(&blocks, 60, &USUAL_PASSES, interval);
        let expected = decode(&mut &progressive(&blocks, 60, &unrefined, 0)[..], &view).unwrap();
        assert!(decode(&mut &coarse[..], &view).unwrap() == expected, "at 1/{times}");

        let fine = progressive(&blocks, 2, &USUAL_PASSES, interval);
        let mut input = &fine[..];
        assert!(psnr(&decode(&mut input, &view).unwrap(), &reference(&fine, &view)) > 45.0);
        assert!(input.len() > fine.len() / 2);
    }
}

#[test]
fn missing_bits_cost_little_however_coarse_the_file() {
    let blocks = blocks(400, &mut fastrand::Rng::with_seed(3));
    for (step, times) in (2..30).step_by(3).flat_map(|step| [2, 3, 5, 8].map(|times| (step, times))) {
        let (file, view) = (progressive(&blocks, step, &USUAL_PASSES, 0), reduced((160, 160), times));
        let psnr = psnr(&decode(&mut &file[..], &view).unwrap(), &reference(&file, &view));
        assert!(psnr > 38.0, "{psnr} dB with steps of {step} at 1/{times}");
    }
}

#[test]
fn only_a_file_with_all_its_data_is_given_an_end_marker() {
    let blocks = blocks(64, &mut fastrand::Rng::with_seed(4));
    let sequential = |interval| encode((40, 40), ColorType::Ycbcr, 80, |e| e.set_restart_interval(interval));
    for whole in [progressive(&blocks, 9, &USUAL_PASSES, 0), progressive(&blocks, 9, &USUAL_PASSES, 5)]
        .into_iter()
        .chain([0, 1].map(sequential))
    {
        for length in 0..=whole.len() {
            let mut file = whole[..length].to_vec();
            match mend_ending(&mut file, &|| Ok(())) {
                Ok(()) => assert!(file == whole && length + 2 >= whole.len(), "cut to {length}"),
                Err(failure) => assert!(matches!(failure, Failure::Io(_)) && length + 2 < whole.len(), "{length}"),
            }
        }
    }
}

#[test]
fn a_decode_pauses_for_every_row_even_if_it_reads_nothing() {
    let size = (64, 800);
    for progressive in [false, true] {
        let file = encode(size, ColorType::Luma, 5, |encoder| encoder.set_progressive(progressive));
        let pauses = Cell::new(0);
        let pause = || if pauses.replace(pauses.get() + 1) < 99 { Ok(()) } else { Err(io::Error::other("stop")) };
        let result = Decoder::open(&mut &file[..], &reduced(size, 8)).unwrap().decode(None, &pause);
        assert!(matches!(result, Err(Failure::Io(_))) && pauses.get() == 100);
    }
}
