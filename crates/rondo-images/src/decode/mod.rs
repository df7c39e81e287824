//! From encoded bytes to a bitmap of the wanted size.
//!
//! The [`registry`] finds the [`ImageDecoder`] for a file's content.
//!
//! A format's module reads the header, makes a [`Plan`], asks for the memory, and decodes a [`raster`] at the smallest
//! size that it can, most of them through the [`reducer`]. The raster is then scaled, and only the few pixels that
//! remain are converted to sRGB and turned upright. A JPEG that is made much smaller needs no raster: see [`low_pass`].

#[cfg(feature = "bmp")]
mod bmp;
#[cfg(any(feature = "avif", feature = "heic", feature = "jpeg-xl"))]
mod boxes;
mod canvas;
mod cicp;
mod color;
mod decoder;
mod decoding;
mod deep;
mod exif;
mod frames;
#[cfg(feature = "gif")]
mod gif;
mod header;
#[cfg(any(feature = "avif", feature = "heic"))]
mod heif;
mod hints;
mod ico;
mod input;
mod jpeg;
#[cfg(feature = "jpeg-xl")]
mod jpeg_xl;
mod layout;
mod low_pass;
mod orientation;
mod output;
mod part;
mod plan;
mod png;
#[cfg(any(feature = "ico", feature = "raw"))]
mod preview_choice;
mod raster;
mod raw;
mod reducer;
mod registry;
mod signature;
mod svg;
#[cfg(feature = "tiff")]
mod tiff;
mod tone_map;
#[cfg(feature = "webp")]
mod webp;

use std::borrow::Cow;

pub use self::decoder::ImageDecoder;
pub use self::decoding::Decoding;
pub use self::exif::DateTaken;
pub use self::frames::{ImageFrames, Plays};
pub use self::header::ImageHeader;
pub(super) use self::hints::DecodeHints;
pub use self::input::ImageInput;
pub(super) use self::input::ReadSeek;
use self::orientation::Orientation;
pub use self::output::DecodedImage;
pub use self::plan::{MAX_DECODE_BYTES, MAX_IMAGE_PIXELS};
use self::plan::{Plan, Reserve};
pub(super) use self::registry::open;
pub use self::registry::{register_decoder, supported_formats};
use super::cancellation::Cancellation;
use super::error::ImageErrorKind;
use super::target::Target;
use crate::bitmap::Bitmap;

/// Decodes the first picture in `reader`, whose format is told from its content.
pub(super) fn decode(
    reader: Box<dyn ReadSeek>,
    target: Target,
    hints: Option<DecodeHints>,
    cancellation: &Cancellation,
    reserve: Reserve<'_>,
) -> Result<DecodedImage, ImageErrorKind> {
    let (decoder, mut input) = open(reader, cancellation)?;
    input.hints = hints;
    decoder.decode(input, &mut Decoding { target, cancellation, reserve })
}

/// Begins a pass through the frames in `reader`, if it has any. `reserve` is asked for what the pass holds.
pub(super) fn frames(
    reader: Box<dyn ReadSeek>,
    target: Target,
    cancellation: &Cancellation,
    reserve: Reserve<'_>,
) -> Result<Option<Box<dyn ImageFrames>>, ImageErrorKind> {
    let (decoder, input) = open(reader, cancellation)?;
    decoder.frames(input, &mut Decoding { target, cancellation, reserve })
}

pub(super) fn present_frame(
    frames: &mut dyn ImageFrames,
    target: Target,
    cancellation: &Cancellation,
    reserve: Reserve<'_>,
) -> Result<DecodedImage, ImageErrorKind> {
    frames.picture(&mut Decoding { target, cancellation, reserve })
}

/// Brings pixels to the wanted size.
pub(super) fn resize(
    bitmap: Cow<'_, Bitmap>,
    target: Target,
    reserve: Reserve<'_>,
) -> Result<DecodedImage, ImageErrorKind> {
    let size = bitmap.size();
    let plan = Plan::new(size, Orientation::default(), target)?;
    if plan.output == size && plan.scaled == size {
        return Ok(DecodedImage::new(bitmap.into_owned(), size));
    }
    Decoding { target, cancellation: &Cancellation::default(), reserve }.finish(&bitmap)
}
