//! Decoded pixels, and their scaling.

use std::ops::Range;

use bytemuck::cast_slice_mut;
use fast_image_resize::images::TypedImage;
use fast_image_resize::pixels::U8x4;
use fast_image_resize::{ResizeOptions, Resizer};

use super::color::Channels;
use super::output::Output;
use super::plan::Plan;
use crate::bitmap::Bitmap;
use crate::error::ImageErrorKind;

/// What a format's module makes of a file.
pub(super) struct Decoded {
    pub(super) raster: Raster,
    pub(super) plan: Plan,
    pub(super) icc_profile: Option<Vec<u8>>,
}

impl Decoded {
    pub(super) fn scale(self) -> Result<Output, ImageErrorKind> {
        let Self { raster, plan, icc_profile } = self;
        Ok(Output { channels: raster.channels, pixels: raster.scale(&plan)?, plan, icc_profile })
    }
}

/// Pixels in the picture's own colours and orientation. What lies outside [`Plan::needed`] may be left off.
pub(super) struct Raster {
    pub(super) width: u32,
    /// The bytes of each are the channels, in the order in which they lie in memory.
    pub(super) pixels: Vec<u32>,
    pub(super) channels: Channels,
    /// How many of the picture's pixels, each way, one of these stands for.
    pub(super) reduction: u32,
    /// How many columns and rows of these are left off at the left and at the top.
    pub(super) origin: (u32, u32),
}

impl Raster {
    pub(super) fn from_bitmap(bitmap: &Bitmap) -> Self {
        let pixels = bitmap.pixels().iter().map(|argb| argb.rotate_left(8).to_be()).collect();
        Self::whole(bitmap.size().width, pixels, Channels::PremultipliedRgba)
    }

    /// Every pixel of the picture.
    pub(super) fn whole(width: u32, pixels: Vec<u32>, channels: Channels) -> Self {
        Self { width, pixels, channels, reduction: 1, origin: (0, 0) }
    }

    fn scale(mut self, plan: &Plan) -> Result<Vec<u32>, ImageErrorKind> {
        if plan.output == plan.picture && plan.scaled == plan.picture {
            return Ok(self.pixels);
        }
        // A reduced raster's last row and column may stand for less than a full share of the picture.
        let locate = |span: &Range<f64>, picture: u32, origin: u32, raster: u32| {
            let extent = f64::from(picture) / f64::from(self.reduction);
            let start = (span.start * extent - f64::from(origin)).max(0.0);
            let length = (span.end * extent - f64::from(origin)).min(f64::from(raster)) - start;
            (start, if start + length > f64::from(raster) { length.next_down() } else { length })
        };
        let rows = (self.pixels.len() / self.width as usize) as u32;
        let (left, width) = locate(&plan.across, plan.picture.width, self.origin.0, self.width);
        let (top, height) = locate(&plan.down, plan.picture.height, self.origin.1, rows);
        let options = ResizeOptions::new().crop(left, top, width, height).use_alpha(false);

        let mut pixels = vec![0; plan.output.area()];
        // This is the type of the resizer's own buffers. With any other, all of its kernels are compiled twice.
        let image = |width, height, pixels| {
            TypedImage::<U8x4>::from_buffer(width, height, cast_slice_mut(pixels)).map_err(ImageErrorKind::damaged)
        };
        let source = image(self.width, rows, &mut self.pixels[..])?;
        let mut scaled = image(plan.output.width, plan.output.height, &mut pixels[..])?;
        Resizer::new().resize_typed(&source, &mut scaled, &options).map_err(ImageErrorKind::damaged)?;
        Ok(pixels)
    }
}
