//! A bitmap's colour at any point, by bilinear interpolation.

use std::sync::Arc;

use rondo_images::Bitmap;

use crate::color::mix;
use crate::geometry::Point;
use crate::pixels::PixelRect;

pub(in crate::paint) struct Sampler {
    pub(in crate::paint) bitmap: Arc<Bitmap>,
    /// No pixel outside this is read, so that the neighbours in a sheet of sprites do not bleed in. It is not empty.
    pub(in crate::paint) part: PixelRect,
}

impl Sampler {
    #[inline]
    pub(super) fn color(&self, at: Point) -> u32 {
        let tap = |at: f64, start: i32, end: i32| {
            let last = i64::from(end - 1);
            let fixed = ((at * 256.0 - 127.5) as i64).clamp(i64::from(start) << 8, last << 8);
            ((fixed >> 8) as usize, ((fixed >> 8) + 1).min(last) as usize, (fixed & 0xFF) as u32)
        };
        let (left, right, across) = tap(at.x, self.part.left, self.part.right);
        let (above, below, down) = tap(at.y, self.part.top, self.part.bottom);
        let level = |row: &[u32]| mix(row[left], row[right], across);
        mix(level(self.bitmap.row(above)), level(self.bitmap.row(below)), down)
    }
}
