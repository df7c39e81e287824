//! How the rows are divided into sections.

use std::ops::Range;

use crate::views::collection::layouts::clamp_height;
use crate::views::collection::rows::Edit;

#[derive(Clone)]
pub(crate) struct Sections {
    row_count: usize,
    /// The first row of each section, never empty. Those past the last row count as `row_count`.
    starts: Vec<usize>,
    header_height: f64,
    /// Whether the program has said that there are no sections. The rows are then one with no header.
    is_undivided: bool,
}

impl Sections {
    pub(crate) fn new() -> Self {
        Self { row_count: 0, starts: vec![0], header_height: 0.0, is_undivided: false }
    }

    pub(crate) fn row_count(&self) -> usize {
        self.row_count
    }

    pub(crate) fn count(&self) -> usize {
        self.starts.len()
    }

    /// The number of those that have headers.
    pub(crate) fn headed(&self) -> usize {
        if self.is_undivided { 0 } else { self.count() }
    }

    pub(crate) fn header_height(&self) -> f64 {
        if self.is_undivided { 0.0 } else { self.header_height }
    }

    pub(crate) fn rows(&self, section: usize) -> Range<usize> {
        let start = |section: usize| self.starts.get(section).map_or(self.row_count, |&row| row.min(self.row_count));
        start(section)..start(section + 1)
    }

    pub(crate) fn of(&self, row: usize) -> usize {
        self.starts.partition_point(|&start| start <= row) - 1
    }

    /// The rows of the section that `row` is in.
    pub(crate) fn around(&self, row: usize) -> Range<usize> {
        self.rows(self.of(row))
    }

    pub(super) fn set_row_count(&mut self, count: usize) {
        self.row_count = count;
    }

    pub(crate) fn set_header_height(&mut self, height: f64) {
        self.header_height = clamp_height(height);
    }

    pub(crate) fn set_sizes(&mut self, sizes: &[usize]) {
        let ends = sizes.iter().scan(0_usize, |end, size| {
            *end = end.saturating_add(*size);
            Some(*end)
        });
        self.is_undivided = sizes.is_empty();
        self.starts = [0].into_iter().chain(ends).take(sizes.len().max(1)).collect();
    }

    /// Inserted rows join the section of the row that they push down, or at the end the last section.
    pub(crate) fn edit(&mut self, edit: &Edit) {
        for start in &mut self.starts {
            *start = edit.boundary((*start).min(self.row_count));
        }
        let (removed, inserted) = edit.steps();
        self.row_count = self.row_count - removed.len() + inserted.len();
    }
}
