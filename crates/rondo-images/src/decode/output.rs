//! Pixels of the wanted size, and the steps that make a bitmap of them.

use bytemuck::cast_slice_mut;
use fearless_simd::{Level, dispatch};

use super::color::{self, Channels, Conversion};
use super::plan::Plan;
use crate::bitmap::{Bitmap, Motion};
use crate::pixel_size::PixelSize;

/// A decoder's result: the picture at the requested size. The methods of [`Decoding`](crate::Decoding) create it.
#[derive(Debug)]
pub struct DecodedImage {
    pub(crate) bitmap: Bitmap,
    /// The size, upright, of the picture that it was made from.
    pub(crate) source_size: PixelSize,
}

impl DecodedImage {
    pub(super) fn new(bitmap: Bitmap, source_size: PixelSize) -> Self {
        Self { bitmap, source_size }
    }

    /// Sets whether the file has [frames](crate::ImageDecoder::frames) to play. By default it has none.
    #[must_use]
    pub fn animated(self, is_animated: bool) -> Self {
        self.bitmap.set_motion(if is_animated { Motion::Animated } else { Motion::Still });
        self
    }

    /// Records the size of the real picture, for a result that was made from a preview or a part of it.
    pub(super) fn standing_for(self, source_size: PixelSize) -> Self {
        Self { source_size, ..self }
    }
}

impl From<Output> for DecodedImage {
    fn from(output: Output) -> Self {
        let source_size = output.plan.orientation.turned(output.plan.picture);
        Self::new(output.into_bitmap(), source_size)
    }
}

/// The pixels of [`Plan::output`], still in the picture's own colours and orientation.
pub(super) struct Output {
    /// The bytes of each are the channels, in the order in which they lie in memory.
    pub(super) pixels: Vec<u32>,
    pub(super) channels: Channels,
    pub(super) plan: Plan,
    pub(super) icc_profile: Option<Vec<u8>>,
}

impl Output {
    pub(super) fn into_bitmap(self) -> Bitmap {
        let Self { mut pixels, channels, plan, icc_profile } = self;
        color::to_srgb(cast_slice_mut(&mut pixels), channels, icc_profile.and_then(Conversion::cached).as_ref());
        dispatch!(Level::new(), _ => for pixel in &mut pixels {
            // The filter overshoots at edges, and a premultiplied colour must not exceed its alpha.
            let [red, green, blue, alpha] = pixel.to_ne_bytes().map(u32::from);
            *pixel = alpha << 24 | red.min(alpha) << 16 | green.min(alpha) << 8 | blue.min(alpha);
        });
        let upright = plan.orientation.apply(pixels, plan.output.width as usize);
        Bitmap::new(plan.orientation.turned(plan.output), upright)
    }
}
