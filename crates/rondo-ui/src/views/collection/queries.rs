//! Where rows are, and which lies beside which.

use std::ops::Range;

use super::collection_view::CollectionView;
use super::lookahead::End;
use super::selection::Selection;
use super::state::{Collection, RowMetric};
use crate::geometry::{Axis, Rect};
use crate::tree::View;

/// A way to go from a row, as with an arrow key.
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

impl<C: AsRef<View> + 'static> CollectionView<C> {
    /// The axis along which the rows follow each other.
    pub fn axis(&self) -> Axis {
        self.state.flow()
    }

    /// The frame of `row`'s cell in this view's coordinates, also if it has no cell now, or `None` if there is no such
    /// row. It is an estimate where rows between it and the viewport have not been measured.
    pub fn rect_for_row(&self, row: usize) -> Option<Rect> {
        self.state.rect_for_row(row)
    }

    /// The rows whose [frames](Self::rect_for_row) reach into `rect`, which may lie far outside the viewport.
    pub fn rows_in_rect(&self, rect: Rect) -> Selection {
        self.state.rows_in_rect(rect)
    }

    /// The row to which an arrow key leads from `row`, if there is one.
    pub fn neighbor_of_row(&self, row: usize, direction: Direction) -> Option<usize> {
        self.state.row_toward(row, direction).filter(|&neighbor| neighbor != row)
    }
}

impl Collection {
    pub(super) fn header_height(&self) -> f64 {
        self.geometry.borrow().header_height()
    }

    pub(super) fn section_count(&self) -> usize {
        self.geometry.borrow().headed_sections()
    }

    pub(super) fn section_rows(&self, section: usize) -> Range<usize> {
        self.geometry.borrow().section_rows(section)
    }

    pub(super) fn rect_for_row(&self, row: usize) -> Option<Rect> {
        if row >= self.count() {
            return None;
        }
        let spacing = if let RowMetric::Grid { spacing, .. } = *self.metric.borrow() { spacing } else { 0.0 };
        let width = (self.surround.breadth.get() - spacing).max(0.0) / self.geometry.borrow().columns() as f64;
        let x = spacing / 2.0 + width * (row - self.line(row).start) as f64;
        Some(self.in_view(Rect { x, width, ..self.band(self.span(row)) }).inset(spacing / 2.0, spacing / 2.0))
    }

    pub(super) fn rows_in_rect(&self, rect: Rect) -> Selection {
        let area = self.in_content(rect);
        let reaches =
            |it: Rect| it.x < rect.right() && rect.x < it.right() && it.y < rect.bottom() && rect.y < it.bottom();
        self.rows_in(area.y - 1.0..area.bottom() + 1.0)
            .filter(|&row| self.rect_for_row(row).is_some_and(reaches))
            .collect()
    }

    /// At an edge it is `from` itself, and `None` if the layout has no such direction.
    pub(super) fn row_toward(&self, from: usize, direction: Direction) -> Option<usize> {
        let last = self.count().checked_sub(1).filter(|&last| from <= last)?;
        let (line, is_grid) = (self.line(from), self.geometry.borrow().columns() > 1);
        match direction {
            Direction::Left => is_grid.then(|| from.saturating_sub(1)),
            Direction::Right => is_grid.then(|| (from + 1).min(last)),
            Direction::Up => Some(self.same_column(from, line.start.saturating_sub(1))),
            Direction::Down => Some(self.same_column(from, line.end.min(last))),
        }
    }

    pub(super) fn row_a_page_from(&self, from: usize, towards: End) -> usize {
        let (line, page) = (self.line(from), self.axis().extent().viewport * 0.9);
        self.same_column(
            from,
            match towards {
                End::Start => self.row_at(self.span(from).end - page).min(line.start.saturating_sub(1)),
                End::Finish => self.row_at(self.span(from).start + page).max(line.end.min(self.count() - 1)),
            },
        )
    }

    fn same_column(&self, from: usize, row: usize) -> usize {
        (self.line(row).start + (from - self.line(from).start)).min(self.line(row).end - 1)
    }

    /// Cells are recycled, so the order of the subviews says nothing.
    pub(super) fn sort_by_place(&self, subviews: &mut [View]) {
        let pinned = self.pinned_header();
        let place = |view: &View| (Some(view) != pinned.as_ref(), self.turned(view.frame()));
        subviews.sort_by(|a, b| {
            let ((a_follows, a), (b_follows, b)) = (place(a), place(b));
            a_follows.cmp(&b_follows).then(a.y.total_cmp(&b.y)).then(a.x.total_cmp(&b.x))
        });
    }
}
