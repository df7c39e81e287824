//! Works out from a picture's header how it will be scaled and cropped, and whether it is within the limits.

use std::ops::Range;

use super::orientation::Orientation;
use crate::error::ImageErrorKind;
use crate::pixel_size::PixelSize;
use crate::target::Target;

/// The most pixels that a picture may have. A larger one is refused from its header.
pub const MAX_IMAGE_PIXELS: u64 = 1_000_000_000;

/// The most memory that one decode may need, as estimated from the header. One that needs more is refused.
pub const MAX_DECODE_BYTES: u64 = 768 << 20;

/// A longer ICC profile in a BMP or WebP is ignored.
#[cfg(any(feature = "bmp", feature = "webp"))]
pub(super) const MAX_PROFILE_BYTES: usize = 16 << 20;

/// Waits until a decode may use so many bytes, in place of whatever it asked for before.
pub(super) type Reserve<'a> = &'a mut dyn FnMut(usize) -> Result<(), ImageErrorKind>;

/// Sizes and positions here are those of the picture as it is stored, before it is turned upright.
#[derive(Debug)]
pub(super) struct Plan {
    pub(super) picture: PixelSize,
    /// The size of the whole picture after scaling.
    pub(super) scaled: PixelSize,
    /// The size of the part of that which is kept.
    pub(super) output: PixelSize,
    /// Where that part lies, in fractions of the picture's width.
    pub(super) across: Range<f64>,
    /// Where that part lies, in fractions of the picture's height.
    pub(super) down: Range<f64>,
    pub(super) orientation: Orientation,
}

impl Plan {
    pub(super) fn new(picture: PixelSize, orientation: Orientation, target: Target) -> Result<Self, ImageErrorKind> {
        if target.is_empty() {
            return Err(ImageErrorKind::ZeroSize);
        }
        match area(picture) {
            0 => return Err(ImageErrorKind::damaged("it has no pixels")),
            1..=MAX_IMAGE_PIXELS => {}
            _ => return Err(ImageErrorKind::TooLarge(picture)),
        }

        let cut = target.cut(orientation.turned(picture));
        let (scaled, kept) = (orientation.turned(cut.scaled), orientation.turned_rect(cut.kept()));
        let (mut across, mut down) =
            (share(kept.x..kept.right(), scaled.width), share(kept.y..kept.bottom(), scaled.height));
        if orientation.mirrors_across {
            across = mirrored(across);
        }
        if orientation.mirrors_down {
            down = mirrored(down);
        }
        Ok(Self { picture, scaled, output: kept.size(), across, down, orientation })
    }

    /// By how much the picture may be reduced on both axes without losing resolution that the output needs.
    pub(super) fn spare_resolution(&self) -> u32 {
        (self.picture.width / self.scaled.width).min(self.picture.height / self.scaled.height)
    }

    /// The size of the picture once `reduction` pixels each way have become one.
    pub(super) fn reduced(&self, reduction: u32) -> PixelSize {
        PixelSize::new(self.picture.width.div_ceil(reduction), self.picture.height.div_ceil(reduction))
    }

    /// The bytes it takes to decode to a raster of that size, with `working` bytes beside it, and to scale it.
    pub(super) fn memory(&self, raster: PixelSize, working: u64) -> Result<usize, ImageErrorKind> {
        let half_scaled = PixelSize::new(raster.width, self.output.height);
        let sizes = [raster, half_scaled, self.output, self.output];
        match sizes.into_iter().fold(working, |sum, size| sum.saturating_add(area(size).saturating_mul(4))) {
            bytes @ ..=MAX_DECODE_BYTES => Ok(bytes as usize),
            _ => Err(ImageErrorKind::TooLarge(self.picture)),
        }
    }
}

pub(super) fn area(size: PixelSize) -> u64 {
    u64::from(size.width) * u64::from(size.height)
}

fn share(pixels: Range<u32>, whole: u32) -> Range<f64> {
    f64::from(pixels.start) / f64::from(whole)..f64::from(pixels.end) / f64::from(whole)
}

fn mirrored(span: Range<f64>) -> Range<f64> {
    1.0 - span.end..1.0 - span.start
}
