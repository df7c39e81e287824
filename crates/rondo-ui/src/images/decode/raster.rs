//! Decoded pixels, and the steps that make a bitmap of them.

use std::ops::Range;

use fast_image_resize::images::Image;
use fast_image_resize::{PixelType, ResizeOptions, Resizer};
use image::{DynamicImage, RgbaImage};

use super::color::{self, Channels, Conversion};
use super::plan::Plan;
use crate::bitmap::Bitmap;
use crate::geometry::PixelSize;
use crate::images::error::ImageErrorKind;

/// Four bytes a pixel, in the picture's own colours and orientation. Rows past [`Plan::rows_needed`] may be left off.
pub(super) struct Raster {
    pub(super) size: PixelSize,
    pub(super) bytes: Vec<u8>,
    pub(super) channels: Channels,
    pub(super) icc_profile: Option<Vec<u8>>,
    /// How many of the picture's pixels, each way, one of these stands for.
    pub(super) reduction: u32,
}

impl Raster {
    pub(super) fn from_bitmap(bitmap: &Bitmap) -> Self {
        let bytes = bitmap.pixels().iter().flat_map(|argb| argb.rotate_left(8).to_be_bytes()).collect();
        Self { size: bitmap.size(), bytes, channels: Channels::PremultipliedRgba, icc_profile: None, reduction: 1 }
    }

    pub(super) fn into_bitmap(mut self, plan: &Plan) -> Result<Bitmap, ImageErrorKind> {
        if self.channels == Channels::StraightRgba {
            // Otherwise the colour of invisible pixels would bleed into their neighbours.
            color::premultiply(self.bytes.as_chunks_mut().0);
            self.channels = Channels::PremultipliedRgba;
        }
        let (channels, icc_profile) = (self.channels, self.icc_profile.take());
        let mut bytes = self.scale(plan)?;
        color::to_srgb(bytes.as_chunks_mut().0, channels, icc_profile.and_then(Conversion::cached).as_ref());

        let stored = RgbaImage::from_raw(plan.output.width, plan.output.height, bytes);
        let mut upright = DynamicImage::from(stored.expect("scaling yields the planned size"));
        upright.apply_orientation(plan.orientation);
        // The filter overshoots at edges, and a premultiplied colour must not exceed its alpha.
        let pack = |&[r, g, b, a]: &[u8; 4]| u32::from_be_bytes([a, r.min(a), g.min(a), b.min(a)]);
        let pixels = upright.as_bytes().as_chunks().0.iter().map(pack).collect();
        Ok(Bitmap::new(PixelSize::new(upright.width(), upright.height()), pixels))
    }

    fn scale(self, plan: &Plan) -> Result<Vec<u8>, ImageErrorKind> {
        // A reduced raster's last row and column may stand for less than a full share of the picture.
        let locate = |span: &Range<f64>, picture: u32, raster: u32| {
            let extent = f64::from(picture) / f64::from(self.reduction);
            let start = span.start * extent;
            let length = (span.end * extent).min(f64::from(raster)) - start;
            (start, if start + length > f64::from(raster) { length.next_down() } else { length })
        };
        let (left, width) = locate(&plan.across, plan.picture.width, self.size.width);
        let (top, height) = locate(&plan.down, plan.picture.height, self.size.height);
        let options = ResizeOptions::new().crop(left, top, width, height).use_alpha(false);

        let source = Image::from_vec_u8(self.size.width, self.size.height, self.bytes, PixelType::U8x4)
            .map_err(ImageErrorKind::damaged)?;
        let mut scaled = Image::new(plan.output.width, plan.output.height, PixelType::U8x4);
        Resizer::new().resize(&source, &mut scaled, &options).map_err(ImageErrorKind::damaged)?;
        Ok(scaled.into_vec())
    }
}

/// A zeroed buffer for pixels of so many bytes, which [`widen`] will not have to move.
pub(super) fn room_to_widen(size: PixelSize, bytes_per_pixel: usize) -> Vec<u8> {
    let mut bytes = vec![0; size.area() * 4];
    bytes.truncate(size.area() * bytes_per_pixel);
    bytes
}

/// Gives each pixel of one (grey), two (grey and alpha) or three bytes four, within the same allocation.
pub(super) fn widen(bytes: &mut Vec<u8>, bytes_per_pixel: usize) {
    fn spread<const N: usize>(bytes: &mut Vec<u8>, widen: impl Fn([u8; N]) -> [u8; 4]) {
        let count = bytes.len() / N;
        bytes.reserve_exact(count * 4 - bytes.len());
        bytes.resize(count * 4, 0);
        for index in (0..count).rev() {
            bytes.as_chunks_mut().0[index] = widen(bytes.as_chunks().0[index]);
        }
    }
    match bytes_per_pixel {
        1 => spread(bytes, |[grey]| [grey, grey, grey, 255]),
        2 => spread(bytes, |[grey, alpha]| [grey, grey, grey, alpha]),
        3 => spread(bytes, |[red, green, blue]| [red, green, blue, 255]),
        _ => {}
    }
}
