//! The batches that have been placed, one below the other. The rows between them count as their mean.

use std::ops::Range;

use super::batch::Batch;
use super::row_heights::FIRST_ESTIMATE;
use super::sections::Sections;
use crate::geometry::Rect;
use crate::views::collection::layouts::even_rows_in;
use crate::views::collection::rows::Edit;

/// The estimate is a whole number of these parts of a pixel, so that sums never drift.
const UNITS: f64 = 1024.0;

/// The rows and the length of some batches.
#[derive(Clone, Copy, Default)]
struct Totals {
    rows: usize,
    length: f64,
}

#[derive(Clone)]
pub(crate) struct Batches {
    /// About how many rows a batch has, or `None` if it has a whole section.
    size: Option<usize>,
    row_count: usize,
    /// In the order of their rows.
    placed: Vec<Batch>,
    /// Of the batches before each, and then of all.
    before: Vec<Totals>,
    estimate: f64,
    /// Batches hold a user's values, which must not drop while the list is borrowed.
    pub(super) discarded: Vec<Batch>,
}

impl Batches {
    pub(crate) fn new(size: Option<usize>, row_count: usize) -> Self {
        let before = vec![Totals::default()];
        Self { size, row_count, placed: Vec::new(), before, estimate: FIRST_ESTIMATE, discarded: Vec::new() }
    }

    pub(crate) fn is_lazy(&self) -> bool {
        self.size.is_some()
    }

    /// The length of all before `row`, or before the batch that it is in.
    pub(super) fn offset_of(&self, row: usize) -> f64 {
        let index = self.index_from(row);
        self.offset(index, self.placed.get(index).map_or(row, |batch| batch.rows.start.min(row)))
    }

    pub(crate) fn at(&self, row: usize) -> Option<&Batch> {
        self.placed.get(self.index_from(row)).filter(|batch| batch.rows.contains(&row))
    }

    pub(crate) fn frame(&self, row: usize, breadth: f64) -> Rect {
        let frame = self.at(row).map_or(Rect::new(0.0, 0.0, breadth, self.estimate), |batch| batch.frame(row));
        Rect { y: self.offset_of(row) + frame.y, ..frame }
    }

    pub(crate) fn rows_in(&self, area: Rect) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for index in self.index_at(area.y)..=self.placed.len() {
            let gap = self.gap_before(index);
            let [start, top] = [gap.start, gap.end].map(|row| self.offset(index, row));
            found.push(even_rows_in(gap, self.estimate, area.y - start..area.bottom() - start));
            let Some(batch) = self.placed.get(index).filter(|_| top < area.bottom()) else { break };
            batch.add_rows_in(Rect { y: area.y - top, ..area }, &mut found);
        }
        found
    }

    /// For an offset that no frame covers: the row as far through its batch as the offset is.
    pub(super) fn row_about(&self, offset: f64) -> usize {
        let index = self.index_at(offset);
        self.placed.get(index).map_or(self.row_count, |batch| {
            let share = (offset - self.offset(index, batch.rows.start)) / batch.length();
            batch.rows.start + ((share * batch.rows.len() as f64) as usize).min(batch.rows.len() - 1)
        })
    }

    /// The first of `rows` that has no batch, or a stale one.
    pub(crate) fn first_unplaced(&self, rows: Range<usize>) -> Option<usize> {
        let mut row = rows.start;
        for batch in &self.placed[self.index_from(row)..] {
            if row >= rows.end || batch.rows.start > row || batch.is_stale {
                break;
            }
            row = batch.rows.end;
        }
        (row < rows.end).then_some(row)
    }

    /// The rows to place together with `row`, which is in `section`. Batches keep their boundaries where they can, so
    /// that an edit moves no frames in any other.
    pub(crate) fn rows_to_place(&self, row: usize, section: Range<usize>) -> Range<usize> {
        let Some(size) = self.size else { return section };
        let piece = |row: usize| {
            self.at(row).map(|batch| batch.rows.clone()).unwrap_or_else(|| {
                let gap = self.gap_before(self.index_from(row));
                let gap = gap.start.max(section.start)..gap.end.min(section.end);
                // The last piece takes what is left over.
                let last = (gap.len() / size).max(1) - 1;
                let number = ((row - gap.start) / size).min(last);
                gap.start + number * size..if number == last { gap.end } else { gap.start + (number + 1) * size }
            })
        };
        match piece(row) {
            rows if rows.len() >= size / 4 || rows == section => rows,
            rows if rows.end < section.end => rows.start..piece(rows.end).end,
            rows => piece(rows.start - 1).start..rows.end,
        }
    }

    /// `batches` must be in order, and take the place of those that they overlap.
    pub(crate) fn install(&mut self, batches: Vec<Batch>) {
        let is_replaced = |old: &mut Batch| {
            let next = batches.get(batches.partition_point(|new| new.rows.end <= old.rows.start));
            next.is_some_and(|new| new.rows.start < old.rows.end)
        };
        self.discarded.extend(self.placed.extract_if(.., is_replaced));
        self.placed.extend(batches);
        self.placed.sort_by_key(|batch| batch.rows.start);
        self.add_up();
    }

    pub(crate) fn invalidate(&mut self, rows: Range<usize>) {
        let first = self.index_from(rows.start);
        let touched =
            self.placed[first..].iter_mut().take_while(|batch| !rows.is_empty() && batch.rows.start < rows.end);
        touched.for_each(|batch| batch.is_stale = true);
    }

    /// Whole sections stay as estimates, since they are all placed again before anything shows.
    pub(crate) fn forget(&mut self, sections: &Sections) {
        if self.is_lazy() {
            self.discarded.append(&mut self.placed);
        }
        self.invalidate(0..usize::MAX);
        self.fit(sections);
    }

    /// Inserted rows join a batch as they do a section. `sections` have had the edit already.
    pub(crate) fn edit(&mut self, edit: &Edit, sections: &Sections) {
        let (removed, inserted) = edit.steps();
        self.invalidate(removed);
        for batch in &mut self.placed {
            let is_last = batch.rows.end == self.row_count;
            let end = if is_last { sections.row_count() } else { edit.boundary(batch.rows.end) };
            batch.rows = edit.boundary(batch.rows.start)..end;
            batch.is_stale |= batch.rows.start < inserted.end && inserted.start < end && !inserted.is_empty();
        }
        self.fit(sections);
    }

    /// Discards the batches that `sections` no longer allow.
    pub(super) fn fit(&mut self, sections: &Sections) {
        let size = self.size;
        self.row_count = sections.row_count();
        self.discarded.extend(self.placed.extract_if(.., |batch| {
            let (rows, section) = (&batch.rows, sections.around(batch.rows.start));
            batch.is_stale |= batch.ends_section != (rows.end == section.end);
            rows.is_empty() || size.map_or(*rows != section, |size| rows.end > section.end || rows.len() > 3 * size)
        }));
        self.add_up();
    }

    fn add_up(&mut self) {
        let mut totals = Totals::default();
        self.before.truncate(1);
        self.before.extend(self.placed.iter().map(|batch| {
            totals = Totals { rows: totals.rows + batch.rows.len(), length: totals.length + batch.length() };
            totals
        }));
        if totals.rows > 0 {
            self.estimate = (totals.length / totals.rows as f64 * UNITS).round().max(1.0) / UNITS;
        }
    }

    /// The first batch that ends after `row`.
    fn index_from(&self, row: usize) -> usize {
        self.placed.partition_point(|batch| batch.rows.end <= row)
    }

    /// The first batch that ends after `offset`.
    fn index_at(&self, offset: f64) -> usize {
        let (mut low, mut high) = (0, self.placed.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.offset(middle + 1, self.placed[middle].rows.end) <= offset {
                low = middle + 1
            } else {
                high = middle
            }
        }
        low
    }

    fn gap_before(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |previous| self.placed[previous].rows.end);
        start..self.placed.get(index).map_or(self.row_count, |batch| batch.rows.start)
    }

    /// Of a `row` in the gap before the batch at `index`, or at that gap's end.
    fn offset(&self, index: usize, row: usize) -> f64 {
        self.before[index].length + (row - self.before[index].rows) as f64 * self.estimate
    }
}
