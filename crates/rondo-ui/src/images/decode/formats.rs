//! PNG, WebP, GIF, BMP and TIFF, which the `image` crate decodes at full size.

use std::io::Seek;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::color::Channels;
use super::input::Input;
use super::plan::{self, MAX_DECODE_BYTES, Plan, Reserve, area};
use super::raster::{Raster, room_to_widen, widen};
use super::tiff;
use crate::geometry::PixelSize;
use crate::images::error::ImageErrorKind;
use crate::images::target::Target;

pub(super) fn decode(
    mut input: Input,
    format: ImageFormat,
    target: Target,
    reserve: Reserve<'_>,
) -> Result<(Raster, Plan), ImageErrorKind> {
    input.rewind()?;
    let alpha = if format == ImageFormat::Tiff { tiff::alpha(&mut input)? } else { Channels::StraightRgba };
    input.rewind()?;
    let mut reader = ImageReader::with_format(input, format);
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MAX_DECODE_BYTES);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(cause)?;

    let (width, height) = decoder.dimensions();
    let size = PixelSize::new(width, height);
    let plan = Plan::new(size, orientation(&mut decoder), target)?;
    let color = decoder.color_type();
    let is_deep = color.bytes_per_pixel() > color.channel_count();
    // The PNG and BMP decoders write straight into our buffer; the others may hold a second copy of the picture.
    let copies = u64::from(is_deep) + u64::from(!matches!(format, ImageFormat::Png | ImageFormat::Bmp));
    reserve(plan.memory(size, copies * area(size) * u64::from(color.bytes_per_pixel().max(4)))?)?;

    let icc_profile = decoder.icc_profile().ok().flatten();
    let bytes = if is_deep {
        DynamicImage::from_decoder(decoder).map_err(cause)?.into_rgba8().into_raw()
    } else {
        let mut bytes = room_to_widen(size, color.channel_count().into());
        decoder.read_image(&mut bytes).map_err(cause)?;
        widen(&mut bytes, color.channel_count().into());
        bytes
    };
    let channels = if color.has_alpha() { alpha } else { Channels::PremultipliedRgba };
    Ok((Raster { size, bytes, channels, icc_profile, reduction: 1 }, plan))
}

fn orientation(decoder: &mut impl ImageDecoder) -> Orientation {
    match decoder.exif_metadata() {
        Ok(Some(exif)) => plan::orientation(Some(&exif)),
        _ => decoder.orientation().unwrap_or(Orientation::NoTransforms),
    }
}

fn cause(error: ImageError) -> ImageErrorKind {
    match error {
        ImageError::IoError(error) => error.into(),
        ImageError::Unsupported(_) | ImageError::Limits(_) => ImageErrorKind::Unsupported(error.to_string()),
        _ => ImageErrorKind::damaged(error),
    }
}
