//! From encoded bytes to a bitmap of the wanted size.
//!
//! A format's module reads the header, makes a [`Plan`], asks for the memory, and decodes a [`Raster`] at the smallest
//! size that it can, most of them through the [`reducer`]. The raster is then scaled, and only the few pixels that
//! remain are converted to sRGB and turned upright. A JPEG that is made much smaller needs no raster: see [`low_pass`].

mod bmp;
mod color;
mod gif;
mod input;
mod jpeg;
mod layout;
mod low_pass;
mod orientation;
mod output;
mod plan;
mod png;
mod raster;
mod reducer;
mod tiff;
mod webp;

use std::borrow::Cow;
use std::io::{Read, Seek};

use image::ImageFormat;

pub(super) use self::input::ReadSeek;
use self::orientation::Orientation;
use self::output::Output;
pub use self::plan::{MAX_DECODE_BYTES, MAX_IMAGE_PIXELS};
use self::plan::{Plan, Reserve};
use self::raster::{Decoded, Raster};
use super::cancellation::Cancellation;
use super::error::ImageErrorKind;
use super::target::Target;
use crate::bitmap::Bitmap;
use crate::pixel_size::PixelSize;

/// A picture at the wanted size.
pub(crate) struct Scaled {
    pub(crate) bitmap: Bitmap,
    /// The size, upright, of the picture that it was made from.
    pub(crate) source_size: PixelSize,
}

fn finish(output: Output) -> Scaled {
    Scaled { source_size: output.plan.orientation.turned(output.plan.picture), bitmap: output.into_bitmap() }
}

/// Decodes the first picture in `reader`, whose format is told from its content.
pub(super) fn decode(
    reader: Box<dyn ReadSeek>,
    target: Target,
    cancellation: &Cancellation,
    reserve: Reserve<'_>,
) -> Result<Scaled, ImageErrorKind> {
    const LONGEST_SIGNATURE: u64 = 16;
    const BIG_TIFF: [&[u8]; 2] = [b"II+\0", b"MM\0+"];
    let mut input = input::open(reader, cancellation);
    let mut signature = Vec::new();
    input.rewind()?;
    input.by_ref().take(LONGEST_SIGNATURE).read_to_end(&mut signature)?;
    input.seek_relative(-(signature.len() as i64))?;

    use ImageFormat::{Bmp, Gif, Jpeg, Png, Tiff, WebP};
    let decoded = match image::guess_format(&signature) {
        Ok(Jpeg) => return jpeg::decode(input, target, cancellation, reserve).map(finish),
        Ok(Png) => png::decode(input, target, reserve)?,
        Ok(WebP) => webp::decode(input, target, reserve)?,
        Ok(Gif) => gif::decode(input, target, reserve)?,
        Ok(Bmp) => bmp::decode(input, target, reserve)?,
        Ok(Tiff) => tiff::decode(input, target, reserve)?,
        _ if BIG_TIFF.iter().any(|start| signature.starts_with(start)) => tiff::decode(input, target, reserve)?,
        _ if signature.is_empty() => return Err(ImageErrorKind::Empty),
        _ => return Err(ImageErrorKind::UnknownFormat),
    };
    cancellation.check()?;
    decoded.scale().map(finish)
}

/// Brings pixels to the wanted size.
pub(super) fn resize(bitmap: Cow<'_, Bitmap>, target: Target, reserve: Reserve<'_>) -> Result<Scaled, ImageErrorKind> {
    let plan = Plan::new(bitmap.size(), Orientation::default(), target)?;
    if plan.output == bitmap.size() {
        return Ok(Scaled { source_size: bitmap.size(), bitmap: bitmap.into_owned() });
    }
    reserve(plan.memory(bitmap.size(), size_of_val(bitmap.pixels()) as u64)?)?;
    Decoded { raster: Raster::from_bitmap(&bitmap), plan, icc_profile: None }.scale().map(finish)
}
