//! PNG, reduced row by row as it is inflated, unless it is interlaced.

use std::time::Duration;

use png::{BlendOp, ColorType, DecodingError, DisposeOp, Limits, Transformations};

use super::canvas::{Blend, Canvas, Disposal};
use super::cicp::Cicp;
use super::decoder::ImageDecoder;
use super::decoding::Decoding;
use super::deep::{DeepReducer, Levels};
use super::frames::{ImageFrames, Plays};
use super::header::ImageHeader;
use super::input::ImageInput;
use super::layout::Layout;
use super::orientation::Orientation;
use super::output::DecodedImage;
use super::plan::{Plan, Reserve};
use super::raster::Decoded;
use super::reducer::{self, Reducer};
use super::tone_map::ToneMap;
use crate::error::ImageErrorKind;
use crate::format::ImageFormat;
use crate::pixel_rect::PixelRect;
use crate::pixel_size::PixelSize;
use crate::target::Target;

const DECODER_BYTES: u64 = 1 << 20;
const DECODER_BYTES_PER_COLUMN: u64 = 48;
/// The decoder counts a row against its limit for each frame, and never gives it back.
const LIMITS_FOR_FRAMES: Limits = Limits { bytes: 1 << 30 };

fn decode(
    mut reader: png::Reader<ImageInput>,
    target: Target,
    reserve: Reserve<'_>,
) -> Result<Decoded, ImageErrorKind> {
    let info = reader.info();
    let (orientation, icc_profile) = describe(info);
    let plan = Plan::new(PixelSize::new(info.width, info.height), orientation, target)?;
    let layout = layout(reader.output_color_type().0);
    let working = DECODER_BYTES + DECODER_BYTES_PER_COLUMN * u64::from(info.width);

    let raster = if info.interlaced {
        reducer::read_whole(&plan, layout, working, reserve, |rows| reader.next_frame(rows).map(drop).map_err(cause))?
    } else {
        let mut reducer = Reducer::new(&plan, layout, working, reserve)?;
        for _ in 0..reducer.rows_needed() {
            reducer.push(reader.next_row().map_err(cause)?.ok_or(ImageErrorKind::Truncated)?.data());
        }
        reducer.finish()
    };
    Ok(Decoded { raster, plan, icc_profile })
}

fn layout(color_type: ColorType) -> Layout {
    match color_type {
        ColorType::Grayscale => Layout::Grey,
        ColorType::GrayscaleAlpha => Layout::GreyAlpha,
        ColorType::Rgb | ColorType::Indexed => Layout::Rgb,
        ColorType::Rgba => Layout::Rgba,
    }
}

fn is_animated(info: &png::Info<'_>) -> bool {
    info.animation_control.is_some_and(|animation| animation.num_frames > 1)
}

fn read_info(input: ImageInput, limits: Limits) -> Result<png::Reader<ImageInput>, ImageErrorKind> {
    let mut decoder = png::Decoder::new_with_limits(input, limits);
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.read_info().map_err(cause)
}

/// The way up, and the ICC profile. Where there is a `cICP` chunk, it goes before any profile.
pub(super) fn describe(info: &png::Info<'_>) -> (Orientation, Option<Vec<u8>>) {
    let icc_profile = match code_points(info) {
        Some((space, _)) => space.icc_profile(),
        None => info.icc_profile.as_deref().map(<[u8]>::to_vec),
    };
    (Orientation::from_exif(info.exif_metadata.as_deref()), icc_profile)
}

fn code_points(info: &png::Info<'_>) -> Option<(Cicp, Levels)> {
    let chunk = info.coding_independent_code_points?;
    let space = Cicp { primaries: chunk.color_primaries, transfer: chunk.transfer_function };
    Some((space, if chunk.is_video_full_range_image { Levels::Full } else { Levels::Video }))
}

/// Returns `None` unless the picture is a still with 16 bits a sample, and is HDR or has video levels.
fn decode_deep(input: &mut ImageInput, decoding: &mut Decoding<'_>) -> Result<Option<Decoded>, ImageErrorKind> {
    const BIT_DEPTH_AT: usize = 24;
    if input.start().get(BIT_DEPTH_AT) != Some(&16) {
        return Ok(None);
    }
    let mut decoder = png::Decoder::new(input);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    let mut reader = decoder.read_info().map_err(cause)?;
    let info = reader.info();
    let mapping = code_points(info).filter(|_| !is_animated(info)).map(|(space, levels)| (levels, ToneMap::new(space)));
    let Some(mapping @ ((Levels::Video, _) | (_, Some(_)))) = mapping else { return Ok(None) };
    let (orientation, icc_profile) = describe(info);
    let icc_profile = icc_profile.filter(|_| mapping.1.is_none());
    let plan = Plan::new(PixelSize::new(info.width, info.height), orientation, decoding.target)?;
    let layout = layout(reader.output_color_type().0);
    let held = if info.interlaced { 2 * super::plan::area(plan.picture) * layout.bytes_per_pixel() as u64 } else { 0 };
    let working = DECODER_BYTES + DECODER_BYTES_PER_COLUMN * u64::from(info.width) + held;
    let mut reducer = DeepReducer::new(&plan, layout, mapping, working, decoding.reserve)?;
    let raster = if info.interlaced {
        let mut rows = vec![0; held as usize];
        reader.next_frame(&mut rows).map_err(cause)?;
        reducer.finish_with(&rows)
    } else {
        for _ in 0..reducer.rows_needed() {
            reducer.push(reader.next_row().map_err(cause)?.ok_or(ImageErrorKind::Truncated)?.data());
        }
        reducer.finish()
    };
    Ok(Some(Decoded { raster, plan, icc_profile }))
}

fn cause(error: DecodingError) -> ImageErrorKind {
    match error {
        DecodingError::IoError(error) => error.into(),
        DecodingError::LimitsExceeded => ImageErrorKind::Unsupported(error.to_string()),
        _ => ImageErrorKind::damaged(error),
    }
}

pub(super) struct Png;

impl ImageDecoder for Png {
    fn format(&self) -> ImageFormat {
        ImageFormat::PNG
    }

    fn recognizes(&self, input: &mut ImageInput) -> bool {
        input.start().starts_with(b"\x89PNG\r\n\x1A\n")
    }

    fn decode(&self, mut input: ImageInput, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        if let Some(decoded) = decode_deep(&mut input, decoding)? {
            return decoding.scale(decoded);
        }
        input.return_to_start()?;
        let reader = read_info(input, Limits::default())?;
        let is_animated = is_animated(reader.info());
        let decoded = decode(reader, decoding.target, decoding.reserve)?;
        Ok(decoding.scale(decoded)?.animated(is_animated))
    }

    fn frames(
        &self,
        input: ImageInput,
        decoding: &mut Decoding<'_>,
    ) -> Result<Option<Box<dyn ImageFrames>>, ImageErrorKind> {
        let mut reader = read_info(input, LIMITS_FOR_FRAMES)?;
        let info = reader.info();
        let Some(control) = info.animation_control.filter(|_| is_animated(info)) else { return Ok(None) };
        let size = PixelSize::new(info.width, info.height);
        let working = DECODER_BYTES + DECODER_BYTES_PER_COLUMN * u64::from(info.width);
        let canvas = Canvas::new(size, describe(info), working, decoding)?;
        // The default image is then only for programs that do not play.
        if info.frame_control.is_none() {
            reader.next_frame_info().map_err(cause)?;
        }
        Ok(Some(Box::new(Frames {
            reader,
            canvas,
            left: control.num_frames,
            plays: Plays::from_count(control.num_plays),
        })))
    }

    fn header(&self, input: ImageInput) -> Result<ImageHeader, ImageErrorKind> {
        let reader = read_info(input, Limits::default())?;
        let info = reader.info();
        let exif = info.exif_metadata.as_deref();
        let size = Orientation::from_exif(exif).turned(PixelSize::new(info.width, info.height));
        Ok(ImageHeader::new(size).animated(is_animated(info)).with_exif(exif))
    }
}

struct Frames {
    reader: png::Reader<ImageInput>,
    canvas: Canvas,
    left: u32,
    plays: Plays,
}

impl ImageFrames for Frames {
    fn plays(&self) -> Plays {
        self.plays
    }

    fn advance(&mut self) -> Result<Option<Duration>, ImageErrorKind> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        let (layout, size) = (layout(self.reader.output_color_type().0), self.canvas.size());
        let mut samples = vec![0; size.area() * layout.bytes_per_pixel()];
        let output = self.reader.next_frame(&mut samples).map_err(cause)?;
        let info = self.reader.info();
        let frame = info.frame_control.ok_or_else(|| ImageErrorKind::damaged("a frame has no place"))?;
        let disposal = match frame.dispose_op {
            DisposeOp::None => Disposal::Keep,
            DisposeOp::Background => Disposal::Clear,
            DisposeOp::Previous => Disposal::Restore,
        };
        let blend = if frame.blend_op == BlendOp::Over { Blend::Over } else { Blend::Replace };
        // The decoder lays out the rows of an interlaced frame as if it had the picture's width.
        let stride = if info.interlaced { size.width as usize * layout.bytes_per_pixel() } else { output.line_size };
        self.canvas.begin_frame(PixelRect::new(frame.x_offset, frame.y_offset, output.width, output.height), disposal);
        self.canvas.draw(samples.chunks(stride), layout, blend);
        let parts_of_a_second = if frame.delay_den == 0 { 100 } else { frame.delay_den };
        Ok(Some(Duration::from_secs(frame.delay_num.into()) / u32::from(parts_of_a_second)))
    }

    fn picture(&mut self, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        self.canvas.picture(decoding)
    }
}
