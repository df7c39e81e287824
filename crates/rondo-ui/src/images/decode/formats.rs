//! PNG, WebP, GIF and BMP, which the `image` crate decodes at full size.

use std::io::{Read, Seek, SeekFrom};

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::color::Channels;
use super::input::Input;
use super::plan::{self, MAX_DECODE_BYTES, Plan, Reserve, area};
use super::raster::{Raster, room_to_widen, widen};
use crate::geometry::PixelSize;
use crate::images::error::ImageErrorKind;
use crate::images::target::Target;

pub(super) fn decode(
    mut input: Input,
    format: ImageFormat,
    target: Target,
    reserve: Reserve<'_>,
) -> Result<(Raster, Plan), ImageErrorKind> {
    let bmp_profile = if format == ImageFormat::Bmp { bmp_profile(&mut input) } else { None };
    input.rewind()?;
    let mut reader = ImageReader::with_format(input, format);
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MAX_DECODE_BYTES);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(cause)?;

    let (width, height) = decoder.dimensions();
    let size = PixelSize::new(width, height);
    let plan = Plan::new(size, plan::orientation(decoder.exif_metadata().ok().flatten().as_deref()), target)?;
    let color = decoder.color_type();
    let is_deep = color.bytes_per_pixel() > color.channel_count();
    // The PNG and BMP decoders write straight into our buffer; the others may hold a second copy of the picture.
    let copies = u64::from(is_deep) + u64::from(!matches!(format, ImageFormat::Png | ImageFormat::Bmp));
    reserve(plan.memory(size, copies * area(size) * u64::from(color.bytes_per_pixel().max(4)))?)?;

    let icc_profile = decoder.icc_profile().ok().flatten().or(bmp_profile);
    let bytes = if is_deep {
        DynamicImage::from_decoder(decoder).map_err(cause)?.into_rgba8().into_raw()
    } else {
        let mut bytes = room_to_widen(size, color.channel_count().into());
        decoder.read_image(&mut bytes).map_err(cause)?;
        widen(&mut bytes, color.channel_count().into());
        bytes
    };
    let channels = if color.has_alpha() { Channels::StraightRgba } else { Channels::PremultipliedRgba };
    Ok((Raster { size, bytes, channels, icc_profile, reduction: 1 }, plan))
}

/// The profile that a BMP with a header of version 5 may embed, and that `image` does not read.
fn bmp_profile(input: &mut Input) -> Option<Vec<u8>> {
    const HEADER_START: u64 = 14;
    const LONGEST_PROFILE: u32 = 4 << 20;
    let mut header = [[0; 4]; 31];
    input.seek(SeekFrom::Start(HEADER_START)).ok()?;
    input.read_exact(header.as_flattened_mut()).ok()?;
    let [header_size, color_space, offset, length] = [0, 14, 28, 29].map(|field| u32::from_le_bytes(header[field]));
    if (header_size as usize) < size_of_val(&header)
        || color_space.to_be_bytes() != *b"MBED"
        || length > LONGEST_PROFILE
    {
        return None;
    }
    let mut profile = vec![0; length as usize];
    input.seek(SeekFrom::Start(HEADER_START + u64::from(offset))).ok()?;
    input.read_exact(&mut profile).ok().map(|()| profile)
}

fn cause(error: ImageError) -> ImageErrorKind {
    match error {
        ImageError::IoError(error) => error.into(),
        ImageError::Unsupported(_) | ImageError::Limits(_) => ImageErrorKind::Unsupported(error.to_string()),
        _ => ImageErrorKind::damaged(error),
    }
}
