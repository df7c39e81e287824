//! A set of pixels, kept as a few rectangles.

use crate::pixels::PixelRect;

const MAX_RECTS: usize = 24;
/// Painting and presenting one more rectangle costs about as much as this many pixels.
const RECT_COST: i64 = 2048;

/// Covers at least the rectangles added to it. Its own rectangles may overlap.
#[derive(Clone, Debug, Default)]
pub(crate) struct Region(Vec<PixelRect>);

impl Region {
    pub(crate) fn add(&mut self, mut rect: PixelRect) {
        if rect.is_empty() {
            return;
        }
        loop {
            let waste = |other: &PixelRect| {
                rect.hull(*other).area() - rect.area() - other.area() + rect.intersection(*other).area()
            };
            let nearest = self.0.iter().map(waste).enumerate().min_by_key(|&(_, waste)| waste);
            match nearest {
                Some((index, waste)) if waste <= RECT_COST || self.0.len() == MAX_RECTS => {
                    rect = rect.hull(self.0.swap_remove(index));
                }
                _ => return self.0.push(rect),
            }
        }
    }

    pub(crate) fn rects(&self) -> impl Iterator<Item = PixelRect> {
        self.0.iter().copied()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Extend<PixelRect> for Region {
    fn extend<I: IntoIterator<Item = PixelRect>>(&mut self, rects: I) {
        rects.into_iter().for_each(|rect| self.add(rect));
    }
}

impl FromIterator<PixelRect> for Region {
    fn from_iter<I: IntoIterator<Item = PixelRect>>(rects: I) -> Self {
        let mut region = Self::default();
        region.extend(rects);
        region
    }
}
