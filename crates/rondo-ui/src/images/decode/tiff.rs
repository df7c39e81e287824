//! The 8-bit TIFF layouts that `image` refuses, or converts without regard to their profile.

use image::metadata::Orientation;
use tiff::decoder::{Decoder, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::color::Channels;
use super::input::Input;
use super::plan::{Plan, Reserve};
use super::raster::{Raster, room_to_widen, widen};
use crate::geometry::PixelSize;
use crate::images::error::ImageErrorKind;
use crate::images::target::Target;

/// Decodes CMYK, YCbCr and grey with alpha. Returns `None` for any other layout.
pub(super) fn decode(
    input: &mut Input,
    target: Target,
    reserve: Reserve<'_>,
) -> Result<Option<(Raster, Plan)>, ImageErrorKind> {
    const INTERLEAVED: u16 = 1;
    const BLACK_IS_ZERO: u16 = 1;
    let mut tiff = Decoder::new(input).map_err(cause)?;
    if number(&mut tiff, Tag::PlanarConfiguration).is_some_and(|layout| layout != INTERLEAVED) {
        return Ok(None);
    }
    let is_grey = number(&mut tiff, Tag::PhotometricInterpretation) == Some(BLACK_IS_ZERO);
    let (samples, channels) = match tiff.colortype().map_err(cause)? {
        ColorType::CMYK(8) => (4, Channels::Cmyk),
        ColorType::YCbCr(8) => (3, Channels::YCbCr),
        ColorType::Multiband { bit_depth: 8, num_samples: 2 } if is_grey => (2, alpha_of(&mut tiff)),
        _ => return Ok(None),
    };
    let (width, height) = tiff.dimensions().map_err(cause)?;
    let size = PixelSize::new(width, height);
    let orientation =
        number(&mut tiff, Tag::Orientation).and_then(|code| Orientation::from_exif(code.try_into().ok()?));
    let plan = Plan::new(size, orientation.unwrap_or(Orientation::NoTransforms), target)?;
    // A compressed strip, which may be the whole picture, is unpacked beside our buffer.
    reserve(plan.memory(size, (size.area() * samples) as u64)?)?;

    let icc_profile = tiff.get_tag_u8_vec(Tag::IccProfile).ok();
    let mut bytes = room_to_widen(size, samples);
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = limits.intermediate_buffer_size.max(bytes.len());
    tiff.with_limits(limits).read_image_bytes(&mut bytes).map_err(cause)?;
    widen(&mut bytes, samples);
    Ok(Some((Raster { size, bytes, channels, icc_profile, reduction: 1 }, plan)))
}

/// Whether a TIFF's colours are already multiplied by its alpha, which `image` does not tell.
pub(super) fn alpha(input: &mut Input) -> Result<Channels, ImageErrorKind> {
    Ok(alpha_of(&mut Decoder::new(input).map_err(cause)?))
}

fn alpha_of(tiff: &mut Decoder<&mut Input>) -> Channels {
    const ASSOCIATED_ALPHA: u16 = 1;
    match number(tiff, Tag::ExtraSamples) {
        Some(ASSOCIATED_ALPHA) => Channels::PremultipliedRgba,
        _ => Channels::StraightRgba,
    }
}

/// The first value of a tag.
fn number(tiff: &mut Decoder<&mut Input>, tag: Tag) -> Option<u16> {
    tiff.find_tag_unsigned_vec(tag).ok()??.first().copied()
}

fn cause(error: TiffError) -> ImageErrorKind {
    match error {
        TiffError::IoError(error) => error.into(),
        TiffError::UnsupportedError(_) | TiffError::LimitsExceeded => ImageErrorKind::Unsupported(error.to_string()),
        _ => ImageErrorKind::damaged(error),
    }
}
