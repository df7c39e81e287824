//! Where rows are, and which lies beside which.

use std::ops::Range;

use super::collection::{Collection, MAX_CELLS};
use super::lookahead::End;
use crate::geometry::{Axis, Rect};
use crate::tree::View;
use crate::views::collection::geometry::ROUNDING;
use crate::views::collection::layouts::{Direction, Neighbor, overlap};
use crate::views::collection::rows::{RowsChanged, Selection};

/// The share of the viewport by which a page key moves.
const PAGE: f64 = 0.9;

impl Collection {
    pub(crate) fn header_height(&self) -> f64 {
        self.geometry.borrow().sections().header_height()
    }

    pub(crate) fn section_count(&self) -> usize {
        self.geometry.borrow().sections().headed()
    }

    pub(crate) fn section_rows(&self, section: usize) -> Range<usize> {
        self.geometry.borrow().sections().rows(section)
    }

    /// The part of the view that neither the pinned header nor a section's header covers.
    pub(crate) fn uncovered_area(&self, view_bounds: Rect) -> Rect {
        let header = if self.section_count() > 0 { self.header_height() } else { 0.0 };
        self.oriented(self.oriented(self.row_area(view_bounds)).split_top(header).1)
    }

    pub(crate) fn rect_for_row(&self, row: usize) -> Option<Rect> {
        let margin = self.geometry.borrow().spacing / 2.0;
        (row < self.count()).then(|| self.in_view(self.area(row)).inset(margin, margin))
    }

    pub(crate) fn rows_in_rect(&self, rect: Rect) -> Selection {
        let (geometry, area) = (self.geometry(), self.in_content(rect));
        // A frame reaches into what is left of the area if its cell reaches into all of it.
        let [width, height] = [area.width, area.height].map(|length| (length - geometry.spacing).max(ROUNDING));
        let [dx, dy] = [area.width, area.height].map(|length| length.min(geometry.spacing) / 2.0);
        let (x, y) = (area.x + dx, area.y + dy - self.origin());
        if !(x.is_finite() && y.is_finite() && rect.width >= 0.0 && rect.height >= 0.0) {
            return Selection::default();
        }
        let rows = geometry.rows_in(Rect::new(x, y, width, height));
        if area.width.min(area.height) >= geometry.spacing {
            return rows;
        }
        // So thin an area can lie between the cells.
        let reaches = |row: usize| self.rect_for_row(row).is_some_and(|frame| overlap(frame, rect));
        let is_long_run = |rows: &Range<usize>| rows.len() > MAX_CELLS;
        let (long, short): (Vec<_>, Vec<_>) = rows.ranges().iter().cloned().partition(is_long_run);
        let short = short.into_iter().flatten().filter(|&row| reaches(row)).map(|row| row..row + 1);
        Selection::from_ranges(short.chain(long))
    }

    /// At an edge it is `from` itself, and `None` if the layout has no such direction.
    pub(crate) fn row_toward(&self, from: usize, direction: Direction) -> Option<usize> {
        self.prepare_query(from).ok().filter(|()| from < self.count())?;
        let (direction, check) = (self.oriented_direction(direction), self.change_guard());
        let row = match (self.geometry().neighbor(from, direction), direction) {
            (Neighbor::None, _) => return None,
            (Neighbor::Item(row), _) => row,
            (Neighbor::Previous, _) => from.saturating_sub(1),
            (Neighbor::Next, _) => from + 1,
            (Neighbor::Nearest, Direction::Up) => self.nearest_along(from, -1.0).unwrap_or(from),
            (Neighbor::Nearest, Direction::Down) => self.nearest_along(from, 1.0).unwrap_or(from),
            (Neighbor::Nearest, Direction::Left) => self.nearest_across(from, -1.0).unwrap_or(from),
            (Neighbor::Nearest, Direction::Right) => self.nearest_across(from, 1.0).unwrap_or(from),
        };
        check().ok().map(|()| row.min(self.count() - 1))
    }

    /// The row in line with `from` that is nearly a viewport away, and at least its neighbour.
    pub(crate) fn row_a_page_from(&self, from: usize, towards: End) -> usize {
        let page = PAGE * self.physics().extent().viewport;
        self.prepare_query(from)
            .and_then(|()| self.place_rows_in(self.span(from).start - page..self.span(from).end + page))
            .ok();
        let start = self.area(from);
        let (position, direction) = match towards {
            End::Start => (start.bottom() - page, Direction::Up),
            End::Finish => (start.y + page, Direction::Down),
        };
        let near = self.area(self.row_at(position));
        let position = position.max(near.y).min(near.bottom() - 3.0 * ROUNDING);
        let in_line = least(self.rows_in(position..position + 3.0 * ROUNDING).rows().take(MAX_CELLS), |row| {
            [distance_across(start, self.area(row)), 0.0]
        });
        let is_beyond = |row: &usize| match towards {
            End::Start => self.area(*row).bottom() <= start.y + ROUNDING,
            End::Finish => self.area(*row).y >= start.bottom() - ROUNDING,
        };
        in_line.filter(is_beyond).or_else(|| self.row_toward(from, self.oriented_direction(direction))).unwrap_or(from)
    }

    /// Cells are recycled, so the order of the subviews says nothing.
    pub(crate) fn sort_by_place(&self, subviews: &mut [View]) {
        let pinned = self.pinned_header();
        let place = |view: &View| (Some(view) != pinned.as_ref(), self.oriented(view.frame()));
        subviews.sort_by(|a, b| {
            let ((a_follows, a), (b_follows, b)) = (place(a), place(b));
            a_follows.cmp(&b_follows).then(a.y.total_cmp(&b.y)).then(a.x.total_cmp(&b.x))
        });
    }

    /// Catches up with the edits since the last layout, so that `row` has its place.
    pub(crate) fn prepare_query(&self, row: usize) -> Result<(), RowsChanged> {
        self.follow_keys()?;
        self.place_after_change()?;
        self.place_row(row.min(self.count()))
    }

    fn oriented_direction(&self, direction: Direction) -> Direction {
        match direction {
            _ if self.flow() == Axis::Vertical => direction,
            Direction::Up => Direction::Left,
            Direction::Down => Direction::Right,
            Direction::Left => Direction::Up,
            Direction::Right => Direction::Down,
        }
    }

    /// Looks down (`sign` 1) or up (-1). The rows that begin before any of them ends form the next line, and of those
    /// it takes the one most in line with `from`.
    fn nearest_along(&self, from: usize, sign: f64) -> Option<usize> {
        let mut reach = self.area(from).height;
        loop {
            let window = |start: Rect| {
                if sign > 0.0 { start.y..start.bottom() + reach } else { start.y - reach..start.bottom() }
            };
            self.place_rows_in(window(self.area(from))).ok()?;
            let start = self.area(from);
            let gap = |area: Rect| if sign > 0.0 { area.y - start.bottom() } else { start.y - area.bottom() };
            let rows = self.rows_in(window(start));
            let mut rows = rows.rows();
            let nearest_first = std::iter::from_fn(|| if sign > 0.0 { rows.next() } else { rows.next_back() });
            let areas = nearest_first.take(MAX_CELLS).map(|row| (row, self.area(row)));
            let beyond: Vec<_> = areas.filter(|&(_, area)| gap(area) > -ROUNDING).collect();
            let line_end = beyond.iter().map(|&(_, area)| gap(area) + area.height).fold(f64::INFINITY, f64::min);
            if line_end <= reach || reach > self.geometry().height() {
                let line = beyond.into_iter().filter(|&(_, area)| gap(area) < line_end - ROUNDING);
                return least(line, |(_, area)| [distance_across(start, area), gap(area)]).map(|(row, _)| row);
            }
            reach = 2.0 * reach.max(1.0);
        }
    }

    /// Looks right (`sign` 1) or left (-1), among the rows that are level with some part of `from`.
    fn nearest_across(&self, from: usize, sign: f64) -> Option<usize> {
        let start = self.area(from);
        let gap = |area: Rect| if sign > 0.0 { area.x - start.right() } else { start.x - area.right() };
        let level = self.rows_in(start.y..start.bottom());
        let areas = level.rows().take(MAX_CELLS).filter(|&row| row != from).map(|row| (row, self.area(row)));
        let beyond = areas.filter(|&(_, area)| gap(area) > -ROUNDING);
        least(beyond, |(_, area)| [gap(area).round(), (area.center().y - start.center().y).abs()]).map(|(row, _)| row)
    }
}

/// How far the middle of `from` lies beside `to`.
fn distance_across(from: Rect, to: Rect) -> f64 {
    (to.x - from.center().x).max(from.center().x - to.right()).max(0.0)
}

fn least<T: Copy>(candidates: impl Iterator<Item = T>, rank: impl Fn(T) -> [f64; 2]) -> Option<T> {
    candidates.min_by(|&a, &b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal))
}
