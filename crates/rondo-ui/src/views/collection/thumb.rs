//! Following a scrollbar's thumb through rows whose heights are only being learnt.

use std::rc::Rc;

use super::geometry::Geometry;

/// A point of the content that is tied to a row, and the share of the viewport's height that lies above it.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) row: usize,
    /// The share of the row's height that lies above the point.
    pub(super) within: f64,
    /// A further distance, such as into a header.
    pub(super) offset: f64,
    pub(super) in_viewport: f64,
}

impl Spot {
    /// The point at `offset` in the content. There must be a row.
    pub(super) fn at(geometry: &Geometry, offset: f64, in_viewport: f64) -> Self {
        let row = geometry.row_at(offset);
        let frame = geometry.frame(row);
        let inside = offset.clamp(frame.y, frame.bottom());
        Self { row, within: (inside - frame.y) / frame.height, offset: offset - inside, in_viewport }
    }
}

/// The rows as they were known when the thumb was first moved. Measuring them does not change what a share means.
pub(super) struct ThumbScale {
    pub(super) geometry: Rc<Geometry>,
    /// The hold of the scrollbar and the version of the list that it is for.
    pub(super) epoch: (u64, u64),
}

impl ThumbScale {
    /// That share of the content goes to the same share of the viewport, so both ends are exact.
    pub(super) fn spot(&self, share: f64) -> Spot {
        Spot::at(&self.geometry, share * self.geometry.height(), share)
    }
}
