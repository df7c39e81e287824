//! Equal frames in lines, found by arithmetic.

use super::placement::{Direction, Neighbor, Placement, clamp_height, even_rows_in};
use super::protocol::RowBatch;
use crate::geometry::Rect;
use crate::views::collection::rows::Selection;

/// A [`Placement`] of equal frames that run from left to right and then down. It stores nothing for each row.
#[derive(Clone, Copy, Debug)]
pub struct UniformPlacement {
    count: usize,
    columns: usize,
    width: f64,
    height: f64,
}

impl UniformPlacement {
    /// Divides the breadth of `batch` into `columns`, at least one, and gives each line `height`.
    pub fn new(batch: &RowBatch<'_>, columns: usize, height: f64) -> Self {
        let columns = columns.max(1);
        Self { count: batch.rows.len(), columns, width: batch.breadth / columns as f64, height: clamp_height(height) }
    }

    fn lines(&self) -> usize {
        self.count.div_ceil(self.columns)
    }
}

impl Placement for UniformPlacement {
    fn length(&self) -> f64 {
        self.lines() as f64 * self.height
    }

    fn frame(&self, item: usize) -> Rect {
        let (line, column) = (item / self.columns, item % self.columns);
        Rect::new(column as f64 * self.width, line as f64 * self.height, self.width, self.height)
    }

    fn items_in(&self, area: Rect) -> Selection {
        let lines = even_rows_in(0..self.lines(), self.height, area.y..area.bottom());
        let columns = even_rows_in(0..self.columns, self.width, area.x..area.right());
        let item = |line: usize, column: usize| (line * self.columns).saturating_add(column).min(self.count);
        if columns.len() == self.columns {
            return (item(lines.start, 0)..item(lines.end, 0)).into();
        }
        let lines = if columns.is_empty() { 0..0 } else { lines };
        Selection::from_ranges(lines.map(|line| item(line, columns.start)..item(line, columns.end)))
    }

    fn neighbor(&self, _: usize, direction: Direction) -> Neighbor {
        if self.columns == 1 { Neighbor::in_column(direction) } else { Neighbor::in_lines(direction) }
    }
}
