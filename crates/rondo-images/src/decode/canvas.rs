//! The picture on which the frames of a GIF, WebP or PNG are drawn, each over what the earlier ones left.

use std::ops::Range;

use bytemuck::cast_slice;

use super::decoding::Decoding;
use super::layout::Layout;
use super::orientation::Orientation;
use super::output::DecodedImage;
use super::plan::{Plan, area};
use super::raster::Decoded;
use super::reducer::Reducer;
use crate::error::ImageErrorKind;
use crate::pixel_rect::PixelRect;
use crate::pixel_size::PixelSize;

/// Also the background: like browsers, we ignore the colour that a file suggests for it.
pub(super) const TRANSPARENT: u32 = 0;
/// For the canvas, and for what a frame has to put back.
const BYTES_PER_PIXEL: u64 = 8;

/// What becomes of a frame's rectangle before the next frame is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Disposal {
    Keep,
    Clear,
    Restore,
}

#[derive(Clone, Copy)]
pub(super) enum Blend {
    Replace,
    Over,
}

pub(super) struct Canvas {
    size: PixelSize,
    orientation: Orientation,
    icc_profile: Option<Vec<u8>>,
    /// As in a raster: premultiplied, and in the picture's own colours.
    pixels: Vec<u32>,
    /// The present frame, cut to the canvas.
    frame: PixelRect,
    disposal: Disposal,
    /// What lay under a frame that is to be restored.
    covered: Vec<u32>,
    reserved: u64,
}

impl Canvas {
    /// Reserves its memory together with the decoder's `working` bytes.
    pub(super) fn new(
        size: PixelSize,
        (orientation, icc_profile): (Orientation, Option<Vec<u8>>),
        working: u64,
        decoding: &mut Decoding<'_>,
    ) -> Result<Self, ImageErrorKind> {
        let reserved = working.saturating_add(area(size).saturating_mul(BYTES_PER_PIXEL));
        decoding.reserve(size, reserved)?;
        let (pixels, frame) = (vec![TRANSPARENT; size.area()], PixelRect::new(0, 0, 0, 0));
        Ok(Self {
            size,
            orientation,
            icc_profile,
            pixels,
            frame,
            disposal: Disposal::Keep,
            covered: Vec::new(),
            reserved,
        })
    }

    pub(super) fn size(&self) -> PixelSize {
        self.size
    }

    /// Disposes of the present frame, and makes way for one that covers `frame`.
    pub(super) fn begin_frame(&mut self, frame: PixelRect, disposal: Disposal) {
        for y in 0..self.frame.height {
            let (row, width) = (self.row(y), self.frame.width as usize);
            match self.disposal {
                Disposal::Keep => break,
                Disposal::Clear => self.pixels[row].fill(TRANSPARENT),
                Disposal::Restore => self.pixels[row].copy_from_slice(&self.covered[y as usize * width..][..width]),
            }
        }
        let (x, y) = (frame.x.min(self.size.width), frame.y.min(self.size.height));
        self.frame = PixelRect::new(x, y, frame.width.min(self.size.width - x), frame.height.min(self.size.height - y));
        self.disposal = disposal;
        self.covered.clear();
        if disposal == Disposal::Restore {
            for y in 0..self.frame.height {
                let row = self.row(y);
                self.covered.extend_from_slice(&self.pixels[row]);
            }
        }
    }

    /// The part of the frame's row `y` that lies on the canvas.
    pub(super) fn row_mut(&mut self, y: u32) -> &mut [u32] {
        let row = if y < self.frame.height { self.row(y) } else { 0..0 };
        &mut self.pixels[row]
    }

    /// Draws the frame from its rows of samples.
    pub(super) fn draw<'a>(&mut self, rows: impl Iterator<Item = &'a [u8]>, layout: Layout, blend: Blend) {
        let mut widened = vec![TRANSPARENT; self.frame.width as usize];
        for (y, samples) in (0..self.frame.height).zip(rows) {
            match blend {
                Blend::Over if layout.has_straight_alpha() => {
                    layout.widen(samples, &mut widened);
                    self.row_mut(y).iter_mut().zip(&widened).for_each(|(below, &above)| *below = over(above, *below));
                }
                _ => layout.widen(samples, self.row_mut(y)),
            }
        }
    }

    /// Takes the same steps as a still picture, so that the first frame looks like it.
    pub(super) fn picture(&self, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        let plan = Plan::new(self.size, self.orientation, decoding.target)?;
        let mut reducer = Reducer::new(&plan, Layout::Raster, self.reserved, decoding.reserve)?;
        let rows = self.pixels.chunks_exact(self.size.width as usize).take(reducer.rows_needed());
        rows.for_each(|row| reducer.push(cast_slice(row)));
        decoding.scale(Decoded { raster: reducer.finish(), plan, icc_profile: self.icc_profile.clone() })
    }

    fn row(&self, y: u32) -> Range<usize> {
        let start = (self.frame.y + y) as usize * self.size.width as usize + self.frame.x as usize;
        start..start + self.frame.width as usize
    }
}

fn over(above: u32, below: u32) -> u32 {
    let (above, below) = (above.to_ne_bytes(), below.to_ne_bytes());
    let through = u16::from(255 - above[3]);
    let mix = |channel: usize| above[channel].saturating_add(((u16::from(below[channel]) * through + 127) / 255) as u8);
    u32::from_ne_bytes(std::array::from_fn(mix))
}
