//! Rows that a layout has placed, and what is made of its answers.

use std::ops::Range;
use std::rc::Rc;

use crate::geometry::Rect;
use crate::views::collection::layouts::{Direction, Neighbor, Placement, clamp_frame, clamp_offset, even_rows_in};

/// An edit runs no layout, so a batch outlives it as an estimate: its rows change, and its placement does not.
#[derive(Clone)]
pub(crate) struct Batch {
    pub(crate) rows: Range<usize>,
    pub(crate) ends_section: bool,
    pub(super) is_stale: bool,
    placement: Rc<dyn Placement>,
    placed_rows: usize,
    placed_length: f64,
}

impl Batch {
    pub(crate) fn new(rows: Range<usize>, ends_section: bool, placement: Box<dyn Placement>) -> Self {
        let (placed_rows, placed_length) = (rows.len(), clamp_offset(placement.length()).max(1.0));
        Self { rows, ends_section, is_stale: false, placement: placement.into(), placed_rows, placed_length }
    }

    pub(crate) fn length(&self) -> f64 {
        self.placed_length + (self.rows.len() as f64 - self.placed_rows as f64) * self.mean()
    }

    /// Measured from the batch's top.
    pub(crate) fn frame(&self, row: usize) -> Rect {
        let item = row - self.rows.start;
        let placed = item.min(self.placed_rows - 1);
        let frame = clamp_frame(self.placement.frame(placed));
        Rect { y: frame.y.min(self.placed_length) + (item - placed) as f64 * self.mean(), ..frame }
    }

    pub(super) fn add_rows_in(&self, area: Rect, found: &mut Vec<Range<usize>>) {
        let row = |item: usize| self.rows.start + item.min(self.placed_rows).min(self.rows.len());
        found.extend(self.placement.items_in(area).ranges().iter().map(|items| row(items.start)..row(items.end)));
        let beyond = area.y - self.placed_length..area.bottom() - self.placed_length;
        found.push(even_rows_in(row(usize::MAX)..self.rows.end, self.mean(), beyond));
    }

    /// Its [`Neighbor::Item`] is a row.
    pub(crate) fn neighbor(&self, row: usize, direction: Direction) -> Neighbor {
        match self.placement.neighbor((row - self.rows.start).min(self.placed_rows - 1), direction) {
            Neighbor::Item(item) if item < self.rows.len() => Neighbor::Item(self.rows.start + item),
            Neighbor::Item(_) => Neighbor::Item(row),
            neighbor => neighbor,
        }
    }

    fn mean(&self) -> f64 {
        self.placed_length / self.placed_rows as f64
    }
}
