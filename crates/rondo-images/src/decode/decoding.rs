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

/// A drawing passes for a picture with so many pixels on its longer side. Every request then reduces it, and the caches
/// need no rule of their own for it.
const DRAWING_SIDE: f64 = 30_000.0;

/// What an [`ImageDecoder`](crate::ImageDecoder) is asked for, and its way to a [`DecodedImage`].
///
/// `picture` is always the full size of the picture, upright.
pub struct Decoding<'a> {
    pub(super) target: Target,
    pub(super) cancellation: &'a Cancellation,
    pub(super) reserve: Reserve<'a>,
}

impl Decoding<'_> {
    /// Waits until the decode may use so many bytes, in place of any that it reserved before. Call it before you
    /// allocate by a size that the file states: it fails if the picture or the bytes are past the limits.
    pub fn reserve(&mut self, picture: PixelSize, bytes: u64) -> Result<(), ImageErrorKind> {
        let bytes = self.plan(picture)?.memory(PixelSize::default(), bytes)?;
        (self.reserve)(bytes)
    }

    /// Lets a frame go first, and fails if the load has been cancelled. Reading does the same, so this is for long work
    /// between reads.
    pub fn pause(&self) -> Result<(), ImageErrorKind> {
        Ok(input::pause(self.cancellation)?)
    }

    /// The size to which the whole picture will be scaled. A preview that is as large is enough.
    pub fn scaled_size(&self, picture: PixelSize) -> Result<PixelSize, ImageErrorKind> {
        Ok(self.plan(picture)?.scaled)
    }

    /// The pixels that have a bearing on the result. The others need not be decoded.
    pub fn region(&self, picture: PixelSize) -> Result<PixelRect, ImageErrorKind> {
        Ok(self.plan(picture)?.needed())
    }

    /// Scales and crops the whole picture as requested.
    pub fn finish(&mut self, pixels: &Bitmap) -> Result<DecodedImage, ImageErrorKind> {
        self.finish_part(pixels, pixels.size().into(), pixels.size())
    }

    /// The same for `pixels` that show only `part` of the picture, or show it at another resolution. The part has to
    /// contain the [region](Self::region).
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

    /// Has a drawing of that width and height, in any unit, drawn at the wanted size, however large that is.
    ///
    /// `draw` gets the size in pixels of the whole drawing, and the part of it to return.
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
