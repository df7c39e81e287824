//! Following a scrollbar's thumb through rows whose heights are only being learnt.

use std::rc::Rc;

use super::content::Geometry;

/// A point of the content that is tied to a row, and the share of the viewport's height that lies above it.
#[derive(Clone, Copy)]
pub(crate) struct ScrollPoint {
    pub(crate) row: usize,
    /// The share of the row's height that lies above the point.
    pub(crate) within: f64,
    /// A further distance, such as into a header.
    pub(crate) offset: f64,
    pub(crate) in_viewport: f64,
}

impl ScrollPoint {
    /// The point at `offset` in the content. There must be a row.
    pub(crate) fn at(geometry: &Geometry, offset: f64, in_viewport: f64) -> Self {
        let row = geometry.row_at(offset);
        let frame = geometry.frame(row);
        let inside = offset.clamp(frame.y, frame.bottom());
        Self { row, within: (inside - frame.y) / frame.height, offset: offset - inside, in_viewport }
    }
}

/// The rows as they were known when the thumb was first moved. Measuring them does not change what a share means.
pub(crate) struct ThumbScale {
    pub(crate) geometry: Rc<Geometry>,
    /// The hold of the scrollbar and the version of the list that it is for.
    pub(crate) epoch: (u64, u64),
}

impl ThumbScale {
    /// That share of the content goes to the same share of the viewport, so both ends are exact.
    pub(crate) fn scroll_point(&self, share: f64) -> ScrollPoint {
        ScrollPoint::at(&self.geometry, share * self.geometry.height(), share)
    }
}
