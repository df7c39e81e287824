//! JPEG: by the low-pass decoder for a region, at half its size or less, or if it is huge; otherwise by zune-jpeg.

use std::io::{Read, Seek, SeekFrom};

use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale};

use super::color::Channels;
use super::decoder::ImageDecoder;
use super::decoding::Decoding;
use super::header::ImageHeader;
use super::input::{self, ImageInput};
use super::layout::Layout;
use super::low_pass::{self, Decoder, Failure, Route, Span, View};
use super::orientation::Orientation;
use super::output::{DecodedImage, Output};
use super::plan::{Plan, Reserve};
use super::raster::{Decoded, Raster};
use crate::cancellation::Cancellation;
use crate::error::ImageErrorKind;
use crate::format::ImageFormat;
use crate::pixel_size::PixelSize;
use crate::target::Target;

const END_OF_IMAGE: &[u8] = &[0xFF, 0xD9];
/// With more pixels, a picture is not held at its full size just to be reduced a little.
const HUGE: usize = 32_000_000;
/// The low-pass decoder makes a filter for each row and column of the result before it reserves its memory.
const LONGEST_LOW_PASSED: u32 = 1 << 16;

pub(super) fn decode(
    mut input: ImageInput,
    target: Target,
    cancellation: &Cancellation,
    reserve: Reserve<'_>,
) -> Result<Output, ImageErrorKind> {
    let header = Header::read(&mut input)?;
    let plan = Plan::new(header.size, header.orientation, target)?;
    decode_planned(input, header, plan, target, cancellation, reserve)
}

/// Makes the output of `plan`, which is for a larger picture of the same shape, from this one.
#[cfg(feature = "raw")]
pub(super) fn decode_embedded(
    mut input: ImageInput,
    plan: Plan,
    target: Target,
    cancellation: &Cancellation,
    reserve: Reserve<'_>,
) -> Result<Output, ImageErrorKind> {
    let header = Header::read(&mut input)?;
    let plan = Plan { picture: header.size, ..plan };
    decode_planned(input, header, plan, target, cancellation, reserve)
}

fn decode_planned(
    mut input: ImageInput,
    header: Header,
    plan: Plan,
    target: Target,
    cancellation: &Cancellation,
    reserve: Reserve<'_>,
) -> Result<Output, ImageErrorKind> {
    let is_huge = header.size.area() > HUGE && plan.output != plan.picture;
    if (plan.spare_resolution() >= 2 || target.region.is_some() || is_huge)
        && plan.output.width.max(plan.output.height) <= LONGEST_LOW_PASSED
        && let Some(pixels) = low_passed(&mut input, &header, &plan, cancellation, reserve)?
    {
        return Ok(Output { pixels, channels: header.channels()?, plan, icc_profile: header.icc_profile });
    }
    let raster = reduced(&mut input, &header, &plan, cancellation, reserve)?;
    cancellation.check()?;
    Decoded { raster, plan, icc_profile: header.icc_profile }.scale()
}

struct Header {
    size: PixelSize,
    orientation: Orientation,
    color_space: ColorSpace,
    icc_profile: Option<Vec<u8>>,
    /// What zune-jpeg holds until the last scan, whatever the scale.
    coefficient_bytes: u64,
    /// The bytes before the first scan's data.
    length: u64,
}

impl Header {
    fn read(input: &mut ImageInput) -> Result<Self, ImageErrorKind> {
        let mut decoder = JpegDecoder::new_with_options(input, options());
        decoder.decode_headers().map_err(cause)?;
        let (width, height) = decoder.dimensions().unwrap_or_default();
        let orientation = Orientation::from_exif(decoder.exif().map(Vec::as_slice));
        let coefficient_bytes = match decoder.buffers_all_coefficients() {
            Some(true) => decoder.raw_output().layout().iter().flatten().map(|plane| 2 * plane.byte_size as u64).sum(),
            _ => 0,
        };
        Ok(Self {
            size: PixelSize::new(width as u32, height as u32),
            orientation,
            color_space: decoder.input_colorspace().unwrap_or(ColorSpace::Unknown),
            icc_profile: decoder.icc_profile(),
            coefficient_bytes,
            length: decoder.into_inner().stream_position()?,
        })
    }

    fn channels(&self) -> Result<Channels, ImageErrorKind> {
        match self.color_space {
            ColorSpace::Luma | ColorSpace::RGB => Ok(Channels::PremultipliedRgba),
            ColorSpace::YCbCr => Ok(Channels::YCbCr),
            ColorSpace::CMYK => Ok(Channels::InvertedCmyk),
            ColorSpace::YCCK => Ok(Channels::Ycck),
            other => Err(ImageErrorKind::Unsupported(format!("a JPEG with {} components", other.num_components()))),
        }
    }
}

/// Returns `None` for a file that has to be left to zune-jpeg.
fn low_passed(
    input: &mut ImageInput,
    header: &Header,
    plan: &Plan,
    cancellation: &Cancellation,
    reserve: Reserve<'_>,
) -> Result<Option<Vec<u32>>, ImageErrorKind> {
    let view = View {
        picture: (header.size.width as usize, header.size.height as usize),
        across: Span { part: plan.across.clone(), pixels: plan.output.width as usize },
        down: Span { part: plan.down.clone(), pixels: plan.output.height as usize },
        has_chroma: matches!(header.channels()?, Channels::YCbCr | Channels::Ycck),
    };
    let hints = match input.hints.clone() {
        Some(hints) => Some((hints, (input.length()?, header.size))),
        None => None,
    };
    let mut bookmarks = hints.as_ref().map(|(hints, file)| hints.bookmarks(*file)).unwrap_or_default();
    let (start, mut segments) = (bookmarks.above(&view.down, view.picture.1), Vec::new());
    input.rewind()?;
    if let Some(start) = start {
        input.take(bookmarks.header_bytes()).read_to_end(&mut segments)?;
        input.seek(SeekFrom::Start(start.offset()))?;
    }
    let mut abridged = segments.as_slice().chain(input);
    let Some(decoder) = unless_declined(Decoder::open(&mut abridged, &view))? else { return Ok(None) };
    reserve(plan.memory(PixelSize::new(0, 0), decoder.working_bytes())?)?;
    let route = hints.is_some().then_some(Route { start, bookmarks: &mut bookmarks });
    let pixels = decoder.decode(route, &|| input::pause(cancellation));
    // What a cancelled decode has passed need not be passed again either.
    if let Some((hints, file)) = hints {
        hints.keep(file, bookmarks);
    }
    unless_declined(pixels)
}

fn unless_declined<T>(result: Result<T, Failure>) -> Result<Option<T>, ImageErrorKind> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Failure::Io(error)) => Err(error.into()),
        Err(Failure::Declined(part)) => {
            log::trace!("JPEG left to zune-jpeg because of its {part}");
            Ok(None)
        }
    }
}

fn reduced(
    input: &mut ImageInput,
    header: &Header,
    plan: &Plan,
    cancellation: &Cancellation,
    reserve: Reserve<'_>,
) -> Result<Raster, ImageErrorKind> {
    let (reduction, scale) = match plan.spare_resolution() {
        8.. => (8, Some(JpegScale::Eighth)),
        4.. => (4, Some(JpegScale::Quarter)),
        2.. => (2, Some(JpegScale::Half)),
        _ => (1, None),
    };
    let (channels, color_space) = match header.channels()? {
        Channels::YCbCr => (Channels::PremultipliedRgba, ColorSpace::RGBA),
        channels => (channels, header.color_space),
    };
    let size = plan.reduced(reduction);
    let length = input.seek(SeekFrom::End(0))?;
    reserve(plan.memory(size, length.saturating_add(header.coefficient_bytes))?)?;

    // zune-jpeg's entropy decoder is much faster on a slice than on a reader.
    let mut file = Vec::with_capacity(length as usize + END_OF_IMAGE.len());
    input.rewind()?;
    input.take(length).read_to_end(&mut file)?;
    unless_declined(low_pass::mend_ending(&mut file, &|| input::pause(cancellation)))?;
    let options = options().jpeg_set_scale(scale).jpeg_set_out_colorspace(color_space);
    let scans = file.get(header.length as usize..).unwrap_or_default();
    let is_whole = memchr::memmem::rfind(scans, END_OF_IMAGE).is_some();
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
    // Only this slower mode reports missing data, instead of making up the rest of the picture.
    decoder.set_incremental_mode(!is_whole);
    let cancellation = cancellation.clone();
    decoder.set_cancel(move || {
        cancellation.yield_to_frame();
        cancellation.is_cancelled()
    });
    let layout = match color_space {
        ColorSpace::Luma => Layout::Grey,
        ColorSpace::RGB => Layout::Rgb,
        _ => Layout::Raster,
    };
    let pixels = layout.read_widened(size.area(), |samples| decoder.decode_into(samples)).map_err(cause)?;
    Ok(Raster { width: size.width, pixels, channels, reduction, origin: (0, 0) })
}

/// Allows every size that the format does: the plan applies our own limits.
fn options() -> DecoderOptions {
    DecoderOptions::default().set_max_width(u16::MAX.into()).set_max_height(u16::MAX.into())
}

fn cause(error: DecodeErrors) -> ImageErrorKind {
    match error {
        _ if error.is_recoverable_eof() => ImageErrorKind::Truncated,
        DecodeErrors::Unsupported(_) => ImageErrorKind::Unsupported(error.to_string().trim().to_owned()),
        _ => ImageErrorKind::damaged(error),
    }
}

pub(super) struct Jpeg;

impl ImageDecoder for Jpeg {
    fn format(&self) -> ImageFormat {
        ImageFormat::JPEG
    }

    fn recognizes(&self, input: &mut ImageInput) -> bool {
        input.start().starts_with(&[0xFF, 0xD8, 0xFF])
    }

    fn decode(&self, input: ImageInput, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        decode(input, decoding.target, decoding.cancellation, decoding.reserve).map(DecodedImage::from)
    }

    fn header(&self, mut input: ImageInput) -> Result<ImageHeader, ImageErrorKind> {
        let mut decoder = JpegDecoder::new_with_options(&mut input, options());
        decoder.decode_headers().map_err(cause)?;
        let (width, height) = decoder.dimensions().unwrap_or_default();
        let exif = decoder.exif().map(Vec::as_slice);
        let size = Orientation::from_exif(exif).turned(PixelSize::new(width as u32, height as u32));
        Ok(ImageHeader::new(size).with_exif(exif))
    }
}
