//! Coverage of pixels by a shape.

use crate::geometry::PixelSize;

/// Spare bytes after the last row, so that a vector can be read from any pixel.
pub(crate) const PADDING: usize = 7;

/// One byte per pixel, row by row: 0 is outside the shape and 255 inside.
#[derive(Debug)]
pub(crate) struct Mask {
    pub(crate) size: PixelSize,
    pub(crate) coverage: Vec<u8>,
}

impl Mask {
    pub(crate) fn new(size: PixelSize, mut coverage: Vec<u8>) -> Self {
        coverage.reserve_exact(PADDING);
        coverage.extend([0; PADDING]);
        Self { size, coverage }
    }

    pub(crate) fn row(&self, y: usize) -> &[u8] {
        &self.coverage[y * self.size.width as usize..][..self.size.width as usize]
    }
}
