//! Coverage of pixels by a shape.

use crate::geometry::PixelSize;

/// One byte per pixel, row by row: 0 is outside the shape and 255 inside.
#[derive(Debug)]
pub(crate) struct Mask {
    pub(crate) size: PixelSize,
    pub(crate) coverage: Vec<u8>,
}

impl Mask {
    pub(crate) fn row(&self, y: usize) -> &[u8] {
        &self.coverage[y * self.size.width as usize..][..self.size.width as usize]
    }
}
