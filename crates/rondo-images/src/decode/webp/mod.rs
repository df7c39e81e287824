//! WebP, which `image-webp` only decodes whole. An opaque lossy picture is reduced before it is converted to RGB.

mod animation;
mod chunks;

use std::io::{self, Read, Seek, SeekFrom};

use image_webp::vp8::Vp8Decoder;
use image_webp::{DecodingError, WebPDecoder};

use self::animation::{Frames, Outline};
use self::chunks::{FIRST_CHUNK, cause, read_chunk_header};
use super::color::Channels;
use super::decoder::ImageDecoder;
use super::decoding::Decoding;
use super::frames::ImageFrames;
use super::header::ImageHeader;
use super::input::ImageInput;
use super::layout::Layout;
use super::orientation::Orientation;
use super::output::DecodedImage;
use super::plan::{MAX_PROFILE_BYTES, Plan, Reserve, area};
use super::raster::{Decoded, Raster};
use super::reducer::{self, Reducer};
use crate::error::ImageErrorKind;
use crate::format::ImageFormat;
use crate::pixel_size::PixelSize;
use crate::target::Target;

/// The bytes a pixel that the decoder of a lossy picture holds: its planes, and its compressed data.
const PLANE_BYTES: u64 = 2;
/// The bytes a pixel that a frame of an animation takes while it is decoded: its data, its decoder and its samples.
const FRAME_BYTES: u64 = 10;

fn decode_still(mut input: ImageInput, target: Target, reserve: Reserve<'_>) -> Result<Decoded, ImageErrorKind> {
    check_length(&mut input)?;
    let mut decoder = WebPDecoder::new(&mut input).map_err(cause)?;
    // This limit is for metadata alone, whose stated length would otherwise be allocated unseen.
    decoder.set_memory_limit(MAX_PROFILE_BYTES);
    let (width, height) = decoder.dimensions();
    let orientation = Orientation::from_exif(decoder.exif_metadata().ok().flatten().as_deref());
    let plan = Plan::new(PixelSize::new(width, height), orientation, target)?;
    let icc_profile = decoder.icc_profile().ok().flatten();

    let layout = if decoder.has_alpha() { Layout::Rgba } else { Layout::Rgb };
    // A lossless picture, and the alpha of a lossy one, pass through four bytes a pixel.
    let working_bytes = match (decoder.is_lossy(), layout) {
        (true, Layout::Rgb) if reducer::reduction(&plan) > 1 => {
            return Ok(Decoded { raster: reduce_planes(&mut input, &plan, reserve)?, plan, icc_profile });
        }
        (true, Layout::Rgb) => PLANE_BYTES,
        (true, _) => PLANE_BYTES + 4,
        (false, Layout::Rgb) => 4,
        (false, _) => 1,
    };
    let read = |rows: &mut [u8]| decoder.read_image(rows).map_err(cause);
    let raster = reducer::read_whole(&plan, layout, working_bytes * area(plan.picture), reserve, read)?;
    Ok(Decoded { raster, plan, icc_profile })
}

/// The decoder would make up what is missing at the end of a lossy picture.
fn check_length(input: &mut ImageInput) -> Result<(), ImageErrorKind> {
    let (_, stated) = read_chunk_header(input)?;
    let start = input.stream_position()?;
    if input.seek(SeekFrom::End(0))? < start + stated {
        return Err(ImageErrorKind::Truncated);
    }
    Ok(input.rewind()?)
}

fn reduce_planes(input: &mut ImageInput, plan: &Plan, reserve: Reserve<'_>) -> Result<Raster, ImageErrorKind> {
    const MACROBLOCK: usize = 16;
    let mut reducer = Reducer::new(plan, Layout::Rgb, PLANE_BYTES * area(plan.picture), reserve)?;
    let length = seek_lossy_chunk(input)?;
    let frame = Vp8Decoder::decode_frame(input.take(length)).map_err(cause)?;
    if PixelSize::new(frame.width.into(), frame.height.into()) != plan.picture {
        return Err(cause(DecodingError::InconsistentImageSizes));
    }
    // Each sample of blue and of red serves two pixels across and two down.
    let stride = usize::from(frame.width).next_multiple_of(MACROBLOCK);
    let mut row = vec![[0; 6]; stride / 2];
    for (y, luma) in frame.ybuf.chunks_exact(stride).take(reducer.rows_needed()).enumerate() {
        let [blue, red] = [&frame.ubuf, &frame.vbuf].map(|plane| &plane[y / 2 * stride / 2..]);
        for (((pair, &[first, second]), &blue), &red) in row.iter_mut().zip(luma.as_chunks().0).zip(blue).zip(red) {
            *pair = [first, blue, red, second, blue, red];
        }
        reducer.push(row.as_flattened());
    }
    Ok(Raster { channels: Channels::StudioYCbCr, ..reducer.finish() })
}

/// Goes to the data of a still, lossy picture, and returns its length.
fn seek_lossy_chunk(input: &mut ImageInput) -> io::Result<u64> {
    input.seek(SeekFrom::Start(FIRST_CHUNK))?;
    loop {
        match read_chunk_header(input)? {
            (name, length) if name == *b"VP8 " => return Ok(length),
            (_, length) => input.seek_relative(length.next_multiple_of(2) as i64)?,
        }
    }
}

pub(super) struct WebP;

impl ImageDecoder for WebP {
    fn format(&self) -> ImageFormat {
        ImageFormat::WEBP
    }

    fn recognizes(&self, input: &mut ImageInput) -> bool {
        super::signature::is_webp(input)
    }

    fn decode(&self, mut input: ImageInput, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        if let Some(outline) = Outline::read(&mut input)? {
            let (is_animated, working) = (outline.has_second_frame, FRAME_BYTES * area(outline.size));
            let mut frames = Frames::new(input, outline, working, decoding)?;
            frames.advance()?.ok_or_else(|| ImageErrorKind::damaged("it has no frame"))?;
            return Ok(frames.picture(decoding)?.animated(is_animated));
        }
        let decoded = decode_still(input, decoding.target, decoding.reserve)?;
        decoding.scale(decoded)
    }

    fn frames(
        &self,
        mut input: ImageInput,
        decoding: &mut Decoding<'_>,
    ) -> Result<Option<Box<dyn ImageFrames>>, ImageErrorKind> {
        let Some(outline) = Outline::read(&mut input)? else { return Ok(None) };
        Ok(Some(Box::new(Frames::new(input, outline, 0, decoding)?)))
    }

    fn header(&self, mut input: ImageInput) -> Result<ImageHeader, ImageErrorKind> {
        let describe = |size, exif: Option<Vec<u8>>| {
            ImageHeader::new(Orientation::from_exif(exif.as_deref()).turned(size)).with_exif(exif.as_deref())
        };
        if let Some(outline) = Outline::read(&mut input)? {
            return Ok(describe(outline.size, outline.exif).animated(outline.has_second_frame));
        }
        let mut decoder = WebPDecoder::new(&mut input).map_err(cause)?;
        decoder.set_memory_limit(MAX_PROFILE_BYTES);
        let ((width, height), exif) = (decoder.dimensions(), decoder.exif_metadata().ok().flatten());
        Ok(describe(PixelSize::new(width, height), exif))
    }
}
