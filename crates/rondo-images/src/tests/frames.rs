//! What the frames of each format look like, and when they come.

use std::time::Duration;

use gif::{DisposalMethod, Repeat};
use png::{BlendOp, DisposeOp};

use super::animations::*;
use super::support::*;
use crate::*;

const CLEAR: u32 = 0;
const GREEN: u32 = 0xFF00_FF00;
const OPAQUE_RED: [u8; 4] = [255, 0, 0, 255];
const OPAQUE_GREEN: [u8; 4] = [0, 255, 0, 255];
const HALF_BLUE: [u8; 4] = [0, 0, 255, 128];
const HALF_BLUE_ALONE: u32 = 0x8000_0080;
const HALF_BLUE_OVER_RED: u32 = 0xFF7F_0080;

/// The still's first row, and the time and first row of each picture after it.
fn rows(file: &[u8], duration: Duration) -> (Vec<u32>, Vec<(u128, Vec<u32>)>) {
    let loader = loader(2);
    let recording = Recording::start(&loader, fit(bytes(file), 64));
    pass(duration);
    let shown = recording.take().into_iter().map(|(time, frame)| (time, frame.row(0).to_vec()));
    (recording.still.row(0).to_vec(), shown.collect())
}

#[test]
fn a_gif_keeps_its_delays_except_tiny_ones_and_plays_once_more_than_it_repeats() {
    let times = |repeat| {
        let loader = loader(1);
        let recording = Recording::start(&loader, fit(bytes(&counting_gif(4, &[0, 1, 2, 30], repeat)), 4));
        pass(ms(1150));
        (recording.take_numbers(), recording.animation.is_finished())
    };
    let all = [(100, 1), (200, 2), (220, 3), (520, 0), (620, 1), (720, 2), (740, 3), (1040, 0), (1140, 1)];
    assert_eq!(times(None), (all[..3].to_vec(), true));
    assert_eq!(times(Some(Repeat::Finite(1))), (all[..7].to_vec(), true));
    assert_eq!(times(Some(Repeat::Infinite)), (all.to_vec(), false));
}

#[test]
fn a_gifs_frames_are_kept_cleared_or_taken_back_and_cut_to_the_canvas() {
    let frame = |left, indices: &[u8], dispose| gif::Frame {
        left,
        dispose,
        delay: 10,
        ..gif::Frame::from_indexed_pixels(indices.len() as u16, 1, indices, Some(9))
    };
    let frames = [
        frame(0, &[1, 1, 1], DisposalMethod::Keep),
        frame(1, &[2, 9, 2], DisposalMethod::Previous),
        frame(0, &[3, 9], DisposalMethod::Background),
        frame(3, &[4, 4, 4], DisposalMethod::Keep),
        frame(9, &[5], DisposalMethod::Previous),
    ];
    let [one, two, three, four] = [1, 2, 3, 4].map(color_of);
    let last = vec![CLEAR, CLEAR, one, four];
    let shown =
        vec![(100, vec![one, two, one, two]), (200, vec![three, one, one, CLEAR]), (300, last.clone()), (400, last)];
    assert_eq!(rows(&gif_of((4, 1), frames), ms(900)), (vec![one, one, one, CLEAR], shown));
}

#[test]
fn an_interlaced_frame_has_its_rows_in_order() {
    let stored = [0, 8, 4, 2, 6, 1, 3, 5, 7];
    let interlaced = gif::Frame { interlaced: true, ..gif::Frame::from_indexed_pixels(1, 9, stored, None) };
    let loader = loader(1);
    let file = gif_of((1, 9), [gif::Frame::from_indexed_pixels(1, 9, [99; 9], None), interlaced]);
    let recording = Recording::start(&loader, fit(bytes(&file), 9));
    pass(ms(150));
    assert_eq!(recording.animation.frame().pixels(), Vec::from_iter((0..9).map(color_of)));
}

/// Its left edge, its pixels, and its delay as a fraction of a second.
type PngFrame<'a> = (u32, &'a [[u8; 4]], DisposeOp, BlendOp, (u16, u16));

fn apng(has_default_image: bool, plays: u32, frames: &[PngFrame<'_>]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 3, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(frames.len() as u32, plays).unwrap();
    encoder.set_sep_def_img(has_default_image).unwrap();
    let mut writer = encoder.write_header().unwrap();
    if has_default_image {
        writer.write_image_data([OPAQUE_GREEN; 3].as_flattened()).unwrap();
    }
    for &(x, pixels, dispose, blend, (numerator, denominator)) in frames {
        writer.reset_frame_position().unwrap();
        writer.set_frame_dimension(pixels.len() as u32, 1).unwrap();
        writer.set_frame_position(x, 0).unwrap();
        writer.set_dispose_op(dispose).unwrap();
        writer.set_blend_op(blend).unwrap();
        writer.set_frame_delay(numerator, denominator).unwrap();
        writer.write_image_data(pixels.as_flattened()).unwrap();
    }
    writer.finish().unwrap();
    file
}

#[test]
fn an_apngs_frames_blend_or_replace_and_are_disposed_of() {
    let frames: [(_, &[_], _, _, _); 4] = [
        (0, &[OPAQUE_RED; 3], DisposeOp::None, BlendOp::Source, (1, 4)),
        (1, &[HALF_BLUE; 2], DisposeOp::Previous, BlendOp::Over, (5, 0)),
        (0, &[HALF_BLUE], DisposeOp::Background, BlendOp::Source, (0, 1)),
        (2, &[OPAQUE_GREEN], DisposeOp::None, BlendOp::Over, (1, 1)),
    ];
    let shown = vec![
        (250, vec![RED, HALF_BLUE_OVER_RED, HALF_BLUE_OVER_RED]),
        (300, vec![HALF_BLUE_ALONE, RED, RED]),
        (400, vec![CLEAR, RED, GREEN]),
    ];
    assert_eq!(rows(&apng(false, 1, &frames), ms(5000)), (vec![RED; 3], shown));
}

#[test]
fn an_apngs_default_image_is_the_still_and_no_frame() {
    let frames: [(_, &[_], _, _, _); 2] = [
        (0, &[OPAQUE_RED; 3], DisposeOp::None, BlendOp::Source, (1, 10)),
        (0, &[HALF_BLUE; 3], DisposeOp::None, BlendOp::Source, (1, 10)),
    ];
    let (red, blue) = (vec![RED; 3], vec![HALF_BLUE_ALONE; 3]);
    let shown = vec![(0, red.clone()), (100, blue.clone()), (200, red), (300, blue)];
    assert_eq!(rows(&apng(true, 2, &frames), ms(5000)), (vec![GREEN; 3], shown));
}

fn chunk(name: &[u8; 4], data: &[u8]) -> Vec<u8> {
    [name, &(data.len() as u32).to_le_bytes(), data, &[0][..data.len() % 2]].concat()
}

fn three_bytes(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes().into_iter().take(3)).collect()
}

/// A frame of the still picture `file`, which is `width` by 1, for 100 ms.
fn webp_frame(x: u32, width: u32, flags: u8, file: &[u8]) -> Vec<u8> {
    let chunks = &file[if file[12..].starts_with(b"VP8X") { 30 } else { 12 }..];
    chunk(b"ANMF", &[&three_bytes(&[x / 2, 0, width - 1, 0, 100]), &[flags][..], chunks].concat())
}

fn lossless_frame(x: u32, flags: u8, pixels: &[[u8; 4]]) -> Vec<u8> {
    let picture = image::RgbaImage::from_vec(pixels.len() as u32, 1, pixels.concat()).unwrap();
    webp_frame(x, pixels.len() as u32, flags, &encode(picture, image::ImageFormat::WebP))
}

/// Four pixels wide, and played once.
fn animated_webp(icc_profile: &[u8], frames: &[Vec<u8>]) -> Vec<u8> {
    let head = chunk(b"VP8X", &[&[0x32, 0, 0, 0][..], &three_bytes(&[3, 0])].concat());
    let parts =
        [b"WEBP".to_vec(), head, chunk(b"ICCP", icc_profile), chunk(b"ANIM", &[9, 9, 9, 255, 1, 0]), frames.concat()];
    chunk(b"RIFF", &parts.concat())
}

#[test]
fn a_webps_frames_blend_or_replace_and_clear_only_their_own_rectangle() {
    const CLEARED: u8 = 1;
    const NOT_BLENDED: u8 = 2;
    let frames = [
        lossless_frame(0, 0, &[OPAQUE_RED; 4]),
        lossless_frame(2, CLEARED, &[HALF_BLUE]),
        lossless_frame(0, 0, &[[0; 4], HALF_BLUE, [0; 4], [0; 4]]),
        lossless_frame(0, NOT_BLENDED, &[HALF_BLUE]),
    ];
    let shown = vec![
        (100, vec![RED, RED, HALF_BLUE_OVER_RED, RED]),
        (200, vec![RED, HALF_BLUE_OVER_RED, CLEAR, RED]),
        (300, vec![HALF_BLUE_ALONE, HALF_BLUE_OVER_RED, CLEAR, RED]),
    ];
    let file = animated_webp(&[], &frames);
    assert_eq!(rows(&file, ms(900)), (vec![RED; 4], shown.clone()));
    assert_eq!(rows(&file[..file.len() - 5], ms(900)), (vec![RED; 4], shown[..2].to_vec()));
}

#[test]
fn lossy_frames_get_the_colour_profile_as_a_still_does() {
    let profile = moxcms::ColorProfile::new_display_p3().encode().unwrap();
    let picture = image::RgbImage::from_pixel(4, 1, image::Rgb([200, 90, 40]));
    let as_still = |profile: &[u8]| load(fit(bytes(&lossy_webp(&picture, profile)), 4)).unwrap().row(0).to_vec();
    let frames = [lossless_frame(0, 0, &[OPAQUE_RED; 4]), webp_frame(0, 4, 0, &lossy_webp(&picture, &[]))];
    assert_ne!(as_still(&profile), as_still(&[]));
    assert_eq!(rows(&animated_webp(&profile, &frames), ms(900)).1, [(100, as_still(&profile))]);
}

#[test]
fn the_first_frame_is_the_still_at_any_size() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut noise =
        || gif::Frame::from_indexed_pixels(90, 200, Vec::from_iter((0..18_000).map(|_| random.u8(..))), Some(7));
    let source = bytes(&gif_of((90, 200), [noise(), noise()]));
    for request in [fit(&source, 200), fit(&source, 20), fill(&source, 12, 5), fill(&source, 300, 40)] {
        let loader = loader(1);
        let recording = Recording::start(&loader, request);
        pass(ms(150));
        let shown = recording.take();
        assert_eq!((shown.len(), shown[0].0, shown[0].1.size()), (1, 100, recording.still.size()));
    }
}

#[test]
fn a_file_of_one_frame_is_known_to_be_still() {
    use image::ImageFormat::{Bmp, Gif, Jpeg, Png, WebP};
    let files = [Bmp, Gif, Jpeg, Png, WebP].map(|format| encode(photo(30, 90, 9), format));
    for file in files.into_iter().chain([animated_webp(&[], &[lossless_frame(0, 0, &[OPAQUE_RED])])]) {
        assert!(!load(fill(bytes(&file), 8, 2)).unwrap().may_be_animated());
    }
}

#[test]
fn a_file_that_is_cut_or_damaged_anywhere_plays_what_it_can() {
    let png_frame = (0, &[OPAQUE_RED; 3][..], DisposeOp::Previous, BlendOp::Over, (1, 10));
    let webp = animated_webp(&[], &[lossless_frame(0, 0, &[OPAQUE_RED; 4]), lossless_frame(2, 1, &[HALF_BLUE])]);
    let (loader, mut played) = (loader(2), 0);
    for file in [endless_gif(2, 3), apng(true, 0, &[png_frame; 3]), webp] {
        for at in file.len().saturating_sub(140)..file.len() {
            let mut flipped = file.clone();
            flipped[at] ^= 1 << (at % 3);
            for request in [&file[..at], &flipped].map(|file| fit(bytes(file), 4)) {
                if load_with(&loader, request.clone()).is_ok_and(|still| still.may_be_animated()) {
                    let recording = Recording::start(&loader, request);
                    pass(ms(700));
                    played += usize::from(!recording.take().is_empty());
                }
            }
        }
    }
    assert!(played > 200, "{played}");

    let file = endless_gif(40, 4);
    let recording = Recording::start(&loader, fit(bytes(&file[..file.len() - 12]), 4));
    pass(ms(450));
    assert_eq!(recording.take_numbers(), [(100, 1), (200, 2), (300, 0), (400, 1)]);
}

/// After its signature, each byte is a frame in that colour. It panics at the colour 13.
struct Stripes;

struct StripeFrames(std::vec::IntoIter<u8>, u8);

impl ImageDecoder for Stripes {
    fn format(&self) -> ImageFormat {
        ImageFormat::new("Stripes", &["stripes"])
    }

    fn recognizes(&self, input: &mut ImageInput) -> bool {
        input.start().starts_with(b"STRIPES")
    }

    fn decode(&self, input: ImageInput, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        Ok(decoding.finish(&solid(8, color_of(input.start()[7].into())))?.animated(true))
    }

    fn frames(&self, input: ImageInput, _: &mut Decoding<'_>) -> Result<Option<Box<dyn ImageFrames>>, ImageErrorKind> {
        Ok(Some(Box::new(StripeFrames(Vec::from(&input.start()[7..]).into_iter(), 0))))
    }
}

impl ImageFrames for StripeFrames {
    fn plays(&self) -> Plays {
        Plays::Forever
    }

    fn advance(&mut self) -> Result<Option<Duration>, ImageErrorKind> {
        Ok(self.0.next().inspect(|&color| self.1 = color).map(|_| ms(40)))
    }

    fn picture(&mut self, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        assert_ne!(self.1, 13);
        decoding.finish(&solid(8, color_of(self.1.into())))
    }
}

#[test]
fn an_apps_own_format_plays_and_its_panic_only_stops_it() {
    register_decoder(Stripes);
    let loader = loader(1);
    let [sound, unlucky] =
        [b"STRIPES\x05\x06\x07", b"STRIPES\x05\x06\x0D"].map(|file| Recording::start(&loader, fit(bytes(file), 4)));
    pass(ms(130));
    assert_eq!(sound.take_numbers(), [(40, 6), (80, 7), (120, 5)]);
    assert_eq!((unlucky.take_numbers(), unlucky.animation.is_finished()), (vec![(40, 6)], true));
}
