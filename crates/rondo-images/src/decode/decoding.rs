//! One decode, as a decoder sees it.

use super::input;
use super::orientation::Orientation;
use super::output::DecodedImage;
use super::plan::{Plan, Reserve};
use super::raster::{Decoded, Raster};
use crate::bitmap::Bitmap;
use crate::cancellation::Cancellation;
use crate::error::ImageErrorKind;
use crate::pixel_rect::PixelRect;
use crate::pixel_size::PixelSize;
use crate::target::Target;

/// A drawing is treated as a picture with this many pixels on its longer side. Every request then reduces it, so the
/// caches need no special rule for drawings.
const DRAWING_SIDE: f64 = 30_000.0;

/// Tells an [`ImageDecoder`](crate::ImageDecoder) what is requested, and turns its pixels into a [`DecodedImage`].
///
/// In all methods, `picture` is the full size of the upright picture.
pub struct Decoding<'a> {
    pub(super) target: Target,
    pub(super) cancellation: &'a Cancellation,
    pub(super) reserve: Reserve<'a>,
}

impl Decoding<'_> {
    /// Waits until the decode may use `bytes` of memory, which replace any earlier reservation. Call this before you
    /// allocate a buffer whose size the file states.
    ///
    /// # Errors
    /// If the picture or the memory exceeds the limits, or the load is cancelled.
    pub fn reserve(&mut self, picture: PixelSize, bytes: u64) -> Result<(), ImageErrorKind> {
        let bytes = self.plan(picture)?.memory(PixelSize::default(), bytes)?;
        (self.reserve)(bytes)
    }

    /// Yields the core if a window is about to draw a frame, and checks for cancellation. Each read from the input does
    /// the same, so call this only during long work between reads.
    ///
    /// # Errors
    /// If the load has been cancelled.
    pub fn pause(&self) -> Result<(), ImageErrorKind> {
        Ok(input::pause(self.cancellation)?)
    }

    /// Returns the size to which the whole picture will be scaled. An embedded preview of at least this size is enough.
    ///
    /// # Errors
    /// If the picture or the request has no pixels, or the picture is too large.
    pub fn scaled_size(&self, picture: PixelSize) -> Result<PixelSize, ImageErrorKind> {
        Ok(self.plan(picture)?.scaled)
    }

    /// Returns the part of the picture that affects the result. You need not decode the rest.
    ///
    /// # Errors
    /// The same as for [`scaled_size`](Self::scaled_size).
    pub fn region(&self, picture: PixelSize) -> Result<PixelRect, ImageErrorKind> {
        Ok(self.plan(picture)?.needed())
    }

    /// Scales and crops `pixels`, which are the whole upright picture, as the request asks.
    ///
    /// # Errors
    /// The same as for [`reserve`](Self::reserve) and [`scaled_size`](Self::scaled_size).
    pub fn finish(&mut self, pixels: &Bitmap) -> Result<DecodedImage, ImageErrorKind> {
        self.finish_part(pixels, pixels.size().into(), pixels.size())
    }

    /// Like [`finish`](Self::finish), for `pixels` that show only `part` of the picture, at any resolution. The part
    /// has to contain the [region](Self::region).
    ///
    /// # Errors
    /// The same as for [`finish`](Self::finish).
    pub fn finish_part(
        &mut self,
        pixels: &Bitmap,
        part: PixelRect,
        picture: PixelSize,
    ) -> Result<DecodedImage, ImageErrorKind> {
        let plan = self.plan(picture)?.for_part(part, pixels.size())?;
        (self.reserve)(plan.memory(pixels.size(), size_of_val(pixels.pixels()) as u64)?)?;
        let decoded = Decoded { raster: Raster::from_bitmap(pixels), plan, icc_profile: None };
        Ok(self.scale(decoded)?.standing_for(picture))
    }

    /// Calls `draw` to draw a vector picture at the requested size, however large that is. `width` and `height` give
    /// the drawing's shape, in any unit.
    ///
    /// `draw` gets the size in pixels of the whole drawing, and the part of it to return. It runs before this call
    /// returns.
    ///
    /// # Errors
    /// Those of `draw` and of [`reserve`](Self::reserve), or if the bitmap does not have the size of the part.
    pub fn draw(
        &mut self,
        width: f64,
        height: f64,
        draw: impl FnOnce(PixelSize, PixelRect) -> Result<Bitmap, ImageErrorKind>,
    ) -> Result<DecodedImage, ImageErrorKind> {
        if !(width > 0.0 && height > 0.0 && width.is_finite() && height.is_finite()) {
            return Err(ImageErrorKind::damaged("it has no size"));
        }
        let side = |length: f64| ((length / width.max(height) * DRAWING_SIDE).round() as u32).max(1);
        let plan = self.plan(PixelSize::new(side(width), side(height)))?;
        (self.reserve)(plan.memory(plan.output, 0)?)?;
        let corner = |fraction: f64, whole: u32| (fraction * f64::from(whole)).round() as u32;
        let (x, y) = (corner(plan.across.start, plan.scaled.width), corner(plan.down.start, plan.scaled.height));
        let bitmap = draw(plan.scaled, PixelRect::new(x, y, plan.output.width, plan.output.height))?;
        if bitmap.size() != plan.output {
            return Err(ImageErrorKind::damaged("its decoder drew another size than it was asked for"));
        }
        Ok(DecodedImage::new(bitmap, plan.picture))
    }

    /// The last step of the built-in formats, whose pixels are not yet upright or in sRGB.
    pub(super) fn scale(&self, decoded: Decoded) -> Result<DecodedImage, ImageErrorKind> {
        self.cancellation.check()?;
        Ok(decoded.scale()?.into())
    }

    fn plan(&self, picture: PixelSize) -> Result<Plan, ImageErrorKind> {
        Plan::new(picture, Orientation::default(), self.target)
    }
}
