//! JPEG XL, which the `jxl` crate only decodes whole and at its full size.

use std::io::{BufRead, Read, Seek};

use jxl::api::{
    AlphaMode, Endianness, Event, ExtraChannel, JxlBasicInfo, JxlColorEncoding, JxlColorProfile, JxlColorType,
    JxlDataFormat, JxlDecoder, JxlDecoderOptions, JxlOutputBuffer, JxlParallelRunner, JxlParallelRunnerFun,
    JxlPixelFormat, JxlPrimaries, JxlTransferFunction, ProfileLevel,
};
use jxl::error::Error;

use super::cicp::Cicp;
use super::color::Channels;
use super::decoder::ImageDecoder;
use super::decoding::Decoding;
use super::deep::{DeepReducer, Levels};
use super::header::ImageHeader;
use super::input::{self, ImageInput};
use super::layout::Layout;
use super::orientation::Orientation;
use super::output::DecodedImage;
use super::plan::{Plan, area};
use super::raster::{Decoded, Raster};
use super::tone_map::ToneMap;
use super::{boxes, reducer, signature};
use crate::cancellation::Cancellation;
use crate::error::ImageErrorKind;
use crate::format::ImageFormat;
use crate::pixel_size::PixelSize;

const MAX_EXIF_BYTES: u64 = 1 << 20;
const DECODER_BYTES: u64 = 8 << 20;

pub(super) struct JpegXl;

impl ImageDecoder for JpegXl {
    fn format(&self) -> ImageFormat {
        ImageFormat::JPEG_XL
    }

    fn recognizes(&self, input: &mut ImageInput) -> bool {
        signature::is_jpeg_xl(input)
    }

    fn decode(&self, mut input: ImageInput, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        let (_, info) = open(&mut input, None)?;
        let plan = Plan::new(size(&info), orientation(&info), decoding.target)?;
        // A frame may be larger than the picture, but a damaged one must not claim much more than was reserved.
        let samples = area(plan.picture) * (3 + info.extra_channels.len() as u64);
        input.rewind()?;
        let (mut decoder, _) = open(&mut input, usize::try_from(2 * samples + (1 << 24)).ok())?;

        let profile = decoder.output_color_profile().ok_or(ImageErrorKind::Truncated)?;
        let has_alpha = info.extra_channels.iter().any(|channel| channel.ec_type == ExtraChannel::Alpha);
        let (color_type, layout) = match (profile.channels(), has_alpha) {
            _ if profile.is_cmyk() => (JxlColorType::Cmyk, Layout::Raster),
            (1, false) => (JxlColorType::Grayscale, Layout::Grey),
            (1, true) => (JxlColorType::GrayscaleAlpha, Layout::GreyAlpha),
            (_, false) => (JxlColorType::Rgb, Layout::Rgb),
            (_, true) => (JxlColorType::Rgba, Layout::Rgba),
        };
        let tone_map = tone_map(profile);
        let color_data_format = Some(match tone_map {
            Some(_) => JxlDataFormat::U16 { endianness: Endianness::BigEndian, bit_depth: 16 },
            None => JxlDataFormat::U8 { bit_depth: 8 },
        });
        let extra_channel_format = vec![None; info.extra_channels.len()];
        decoder
            .set_pixel_format(JxlPixelFormat { color_type, color_data_format, extra_channel_format })
            .map_err(cause)?;
        // The colour space of the output may change with its format.
        let icc_profile = decoder.output_color_profile().filter(|_| tone_map.is_none()).and_then(icc_profile);

        // Most pictures need half a byte a sample. Those in the rare modular mode with squeezing need two, but the library
        // does not tell them apart, and assuming that of every large picture would refuse them all.
        let working = DECODER_BYTES + (2 * samples).min(256 << 20).max(samples / 2);
        let height = plan.picture.height as usize;
        let mut read = |rows: &mut [u8]| {
            let buffer = JxlOutputBuffer::new(rows, height, rows.len() / height);
            advance(&mut decoder, &mut input, Some(buffer), |event| matches!(event, Event::FrameComplete { .. }))
        };
        let raster = if tone_map.is_some() {
            let bytes = 2 * area(plan.picture) * layout.bytes_per_pixel() as u64;
            let reducer = DeepReducer::new(&plan, layout, (Levels::Full, tone_map), working + bytes, decoding.reserve)?;
            // The library wants the samples aligned.
            let mut samples = vec![0u16; bytes as usize / 2];
            read(bytemuck::cast_slice_mut(&mut samples))?;
            reducer.finish_with(bytemuck::cast_slice(&samples))
        } else {
            reducer::read_whole(&plan, layout, working, decoding.reserve, read)?
        };
        let channels = if color_type == JxlColorType::Cmyk { Channels::InvertedCmyk } else { raster.channels };
        decoding.scale(Decoded { raster: Raster { channels, ..raster }, plan, icc_profile })
    }

    fn header(&self, mut input: ImageInput) -> Result<ImageHeader, ImageErrorKind> {
        let (_, info) = open(&mut input, None)?;
        let header = ImageHeader::new(orientation(&info).turned(size(&info))).animated(info.animation.is_some());
        Ok(header.with_exif(exif_box(&mut input).as_deref().and_then(boxes::exif_within)))
    }
}

/// Reads as far as the first frame.
fn open(input: &mut ImageInput, sample_limit: Option<usize>) -> Result<(JxlDecoder, JxlBasicInfo), ImageErrorKind> {
    let mut options = JxlDecoderOptions::default();
    options.adjust_orientation = false;
    options.alpha_mode = AlphaMode::Unpremultiplied;
    options.max_profile_level = ProfileLevel::Main10;
    options.sample_limit = sample_limit;
    let mut decoder = JxlDecoder::new(options);
    advance(&mut decoder, input, None, |event| event == Event::BasicInfo)?;
    let info = decoder.basic_info().ok_or(ImageErrorKind::Truncated)?.clone();
    Ok((decoder, info))
}

/// Feeds the decoder one buffer of input at a time, so that it never holds the whole file.
fn advance(
    decoder: &mut JxlDecoder,
    input: &mut ImageInput,
    mut output: Option<JxlOutputBuffer<'_>>,
    is_goal: impl Fn(Event) -> bool,
) -> Result<(), ImageErrorKind> {
    let mut runner = OneByOne(input.cancellation().clone());
    loop {
        let mut bytes = input.fill_buf()?;
        let offered = bytes.len();
        let event = decoder.process(&mut bytes, output.as_mut().map(std::slice::from_mut), Some(&mut runner));
        let taken = offered - bytes.len();
        input.consume(taken);
        match event.map_err(cause)? {
            event if is_goal(event) => return Ok(()),
            Event::NeedMoreInput { .. } if taken == 0 => return Err(ImageErrorKind::Truncated),
            Event::Complete => return Err(ImageErrorKind::damaged("it has no frame")),
            _ => {}
        }
    }
}

/// Runs the library's tasks on this thread, with a pause before each.
struct OneByOne(Cancellation);

impl JxlParallelRunner for OneByOne {
    fn run(&mut self, count: usize, task: &JxlParallelRunnerFun<'_>) -> Result<(), Error> {
        (0..count).try_for_each(|nth| input::pause(&self.0).map_err(Error::IOError).and_then(|()| task(nth)))
    }

    fn run_ordered(&mut self, count: usize, _: Option<usize>, task: &JxlParallelRunnerFun<'_>) -> Result<(), Error> {
        self.run(count, task)
    }

    fn num_threads(&self) -> usize {
        1
    }
}

fn size(info: &JxlBasicInfo) -> PixelSize {
    let side = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
    PixelSize::new(side(info.size.0), side(info.size.1))
}

fn orientation(info: &JxlBasicInfo) -> Orientation {
    Orientation::from_tag(info.orientation as u16)
}

fn tone_map(profile: &JxlColorProfile) -> Option<ToneMap> {
    let transfer = match profile.transfer_function()? {
        JxlTransferFunction::PQ => Cicp::PQ,
        JxlTransferFunction::HLG => Cicp::HLG,
        _ => return None,
    };
    let primaries = match profile {
        JxlColorProfile::Simple(JxlColorEncoding::RgbColorSpace { primaries, .. }) => match primaries {
            JxlPrimaries::SRGB => Cicp::BT709,
            JxlPrimaries::P3 => Cicp::DISPLAY_P3,
            JxlPrimaries::BT2100 | JxlPrimaries::Chromaticities { .. } => Cicp::BT2020,
        },
        _ => Cicp::BT709,
    };
    ToneMap::new(Cicp { primaries, transfer })
}

fn icc_profile(profile: &JxlColorProfile) -> Option<Vec<u8>> {
    let srgb = JxlColorProfile::Simple(JxlColorEncoding::srgb(profile.channels() == 1));
    if profile.same_color_encoding(&srgb) { None } else { profile.try_as_icc().map(|icc| icc.into_owned()) }
}

/// The content of the box for EXIF data, which may be wrapped in one that is compressed.
fn exif_box(input: &mut ImageInput) -> Option<Vec<u8>> {
    let (mut position, mut data) = (0, Vec::new());
    while input.start().starts_with(&[0]) {
        let (name, content) = boxes::find(input, &[b"Exif", b"brob"], position).ok()??;
        position = content.end;
        data.clear();
        boxes::read(input, content.start..content.end.min(content.start + MAX_EXIF_BYTES), &mut data).ok()?;
        if name == *b"Exif" {
            return Some(data);
        }
        if let Some(compressed) = data.strip_prefix(b"Exif") {
            let mut exif = Vec::new();
            brotli_decompressor::Decompressor::new(compressed, 4096)
                .take(MAX_EXIF_BYTES)
                .read_to_end(&mut exif)
                .ok()?;
            return Some(exif);
        }
    }
    None
}

fn cause(error: Error) -> ImageErrorKind {
    match error {
        Error::IOError(error) => error.into(),
        _ => ImageErrorKind::damaged(error),
    }
}
