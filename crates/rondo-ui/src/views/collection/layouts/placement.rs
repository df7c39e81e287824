//! A layout's answer for some rows, and the bounds that every answer is held to.

use std::ops::Range;

use crate::geometry::{Rect, clamp_coordinate, clamp_length};
use crate::views::collection::rows::Selection;

/// A row is at least a pixel high, so that a viewport holds a bounded number of lines.
const HEIGHTS: Range<f64> = 1.0..1e6;
/// Room for the most rows of the greatest height.
const MAX_OFFSET: f64 = 4e15;

/// The direction of an arrow key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Towards the top.
    Up,
    /// Towards the bottom.
    Down,
    /// Towards the left edge.
    Left,
    /// Towards the right edge.
    Right,
}

/// Where an arrow key leads from an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Neighbor {
    /// To the nearest frame that way, also in another batch or section.
    Nearest,
    /// To the row before, wherever it lies.
    Previous,
    /// To the row after, wherever it lies.
    Next,
    /// To this item of the same placement.
    Item(usize),
    /// Nowhere. The list does not handle the key, as with Left and Right in a single column.
    None,
}

impl Neighbor {
    pub(in crate::views::collection) fn in_column(direction: Direction) -> Self {
        match direction {
            Direction::Up => Self::Previous,
            Direction::Down => Self::Next,
            Direction::Left | Direction::Right => Self::None,
        }
    }

    pub(super) fn in_lines(direction: Direction) -> Self {
        match direction {
            Direction::Left => Self::Previous,
            Direction::Right => Self::Next,
            Direction::Up | Direction::Down => Self::Nearest,
        }
    }
}

/// A layout's answer: where the rows of one [`RowBatch`](crate::RowBatch) lie.
///
/// Most layouts return a [`FramePlacement`](crate::FramePlacement) or a [`UniformPlacement`](crate::UniformPlacement).
/// Implement this trait yourself if you can compute frames without storing them.
///
/// A placement calls its rows *items*, and numbers them from 0 at the batch's first row. Its coordinates start at the
/// batch's top left corner, so it stays valid when rows above it are inserted or removed.
///
/// The view also calls a placement during edits, when your data may have changed or be borrowed. A placement should
/// therefore own what it needs.
///
/// The view ignores items that do not exist, clamps heights to between 1 and a million, and treats NaN as zero.
pub trait Placement {
    /// Returns the distance from the top of the batch to the bottom of its lowest frame.
    fn length(&self) -> f64;

    /// Returns the frame of `item`, including half the layout's [spacing](crate::CollectionLayout::spacing) on each
    /// side.
    fn frame(&self, item: usize) -> Rect;

    /// Returns the items whose frames overlap `area`, which can extend beyond the placement.
    fn items_in(&self, area: Rect) -> Selection;

    /// Returns where an arrow key leads from `item`. By default that is the nearest frame in that direction.
    fn neighbor(&self, item: usize, direction: Direction) -> Neighbor {
        let _ = (item, direction);
        Neighbor::Nearest
    }
}

pub(in crate::views::collection) fn clamp_height(height: f64) -> f64 {
    clamp_length(height).clamp(HEIGHTS.start, HEIGHTS.end)
}

pub(in crate::views::collection) fn clamp_offset(offset: f64) -> f64 {
    if offset.is_nan() { 0.0 } else { offset.clamp(0.0, MAX_OFFSET) }
}

pub(in crate::views::collection) fn clamp_frame(frame: Rect) -> Rect {
    Rect::new(clamp_coordinate(frame.x), clamp_offset(frame.y), clamp_length(frame.width), clamp_height(frame.height))
}

/// Rectangles that only touch do not.
pub(in crate::views::collection) fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
}

/// Those of `rows` that reach into `span`, if they follow each other from zero and are `each` so long.
pub(in crate::views::collection) fn even_rows_in(rows: Range<usize>, each: f64, span: Range<f64>) -> Range<usize> {
    let [first, end] = [(span.start / each).floor(), (span.end / each).ceil()];
    rows.start + (first as usize).min(rows.len())..rows.start + (end as usize).min(rows.len())
}
