//! Where rows and section headers are in the content. A line is one row of a list, or several side by side in a grid.

use std::ops::Range;

use super::edit::Edit;
use super::row_heights::RowHeights;
use crate::geometry::clamp_length;

/// A line is at least a pixel high, so that a viewport holds a bounded number of them.
const LINE_HEIGHTS: Range<f64> = 1.0..1e6;

pub(super) fn clamp_height(height: f64) -> f64 {
    clamp_length(height).clamp(LINE_HEIGHTS.start, LINE_HEIGHTS.end)
}

#[derive(Clone)]
enum Heights {
    Uniform(f64),
    /// Only with one column.
    Varied(RowHeights),
}

#[derive(Clone)]
pub(super) struct Geometry {
    count: usize,
    columns: usize,
    heights: Heights,
    header_height: f64,
    /// Whether the program has said that there are no sections. The rows are then one with no header.
    is_undivided: bool,
    /// The first row of each section, never empty. Those past the last row count as `count`.
    starts: Vec<usize>,
    /// The number of lines before each section, and then of all.
    lines_before: Vec<usize>,
}

impl Geometry {
    pub(super) fn new() -> Self {
        let heights = Heights::Varied(RowHeights::default());
        Self {
            count: 0,
            columns: 1,
            heights,
            header_height: 0.0,
            is_undivided: false,
            starts: vec![0],
            lines_before: vec![0, 0],
        }
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub(super) fn columns(&self) -> usize {
        self.columns
    }

    pub(super) fn header_height(&self) -> f64 {
        if self.is_undivided { 0.0 } else { self.header_height }
    }

    /// The sections that have headers.
    pub(super) fn headed_sections(&self) -> usize {
        if self.is_undivided { 0 } else { self.sections() }
    }

    pub(super) fn sections(&self) -> usize {
        self.starts.len()
    }

    /// Also forgets what was measured.
    pub(super) fn set_count(&mut self, count: usize) {
        self.count = count;
        if let Heights::Varied(heights) = &mut self.heights {
            *heights = RowHeights::new(count);
        }
        self.count_lines();
    }

    pub(super) fn set_uniform(&mut self, columns: usize, line_height: f64) {
        self.heights = Heights::Uniform(clamp_height(line_height));
        if std::mem::replace(&mut self.columns, columns) != columns {
            self.count_lines();
        }
    }

    pub(super) fn set_varied(&mut self) {
        self.heights = Heights::Varied(RowHeights::new(self.count));
    }

    pub(super) fn forget_heights(&mut self) {
        self.set_count(self.count);
    }

    pub(super) fn set_height(&mut self, row: usize, height: f64) {
        if let Heights::Varied(heights) = &mut self.heights {
            heights.set(row, clamp_height(height));
        }
    }

    pub(super) fn set_header_height(&mut self, height: f64) {
        self.header_height = clamp_height(height);
    }

    pub(super) fn set_section_sizes(&mut self, sizes: &[usize]) {
        let ends = sizes.iter().scan(0_usize, |end, size| {
            *end = end.saturating_add(*size);
            Some(*end)
        });
        self.is_undivided = sizes.is_empty();
        self.starts = [0].into_iter().chain(ends).take(sizes.len().max(1)).collect();
        self.count_lines();
    }

    /// Inserted rows join the section of the row that they push down, or at the end the last section.
    pub(super) fn edit(&mut self, edit: &Edit) {
        let (removed, inserted) = edit.steps();
        let remaining = self.count - removed.len();
        for start in &mut self.starts {
            *start = (*start).min(self.count);
            *start -= (*start).clamp(removed.start, removed.end) - removed.start;
            if *start > inserted.start {
                *start += inserted.len();
            }
        }
        self.count = remaining + inserted.len();
        if let Heights::Varied(heights) = &mut self.heights {
            heights.remove(removed);
            heights.insert(inserted);
        }
        self.count_lines();
    }

    pub(super) fn section_rows(&self, section: usize) -> Range<usize> {
        let start = |section: usize| self.starts.get(section).map_or(self.count, |&start| start.min(self.count));
        start(section)..start(section + 1)
    }

    /// The rows on the same line as `row`.
    pub(super) fn line(&self, row: usize) -> Range<usize> {
        let section = self.section_rows(self.section_of(row));
        let start = row - (row - section.start) % self.columns;
        start..(start + self.columns).min(section.end)
    }

    /// The top and the bottom of `row`'s line.
    pub(super) fn span(&self, row: usize) -> Range<f64> {
        let section = self.section_of(row);
        let line = self.lines_before[section] + (row - self.starts[section]) / self.columns;
        let headers = (section + 1) as f64 * self.header_height();
        headers + self.height_of_lines(line)..headers + self.height_of_lines(line + 1)
    }

    /// The top of a section's header. For one past the last section, the height of the content.
    pub(super) fn section_top(&self, section: usize) -> f64 {
        section as f64 * self.header_height() + self.height_of_lines(self.lines_before[section])
    }

    pub(super) fn height(&self) -> f64 {
        self.section_top(self.sections())
    }

    pub(super) fn section_at(&self, offset: f64) -> usize {
        let (mut low, mut high) = (0, self.sections());
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.section_top(middle) <= offset { low = middle } else { high = middle }
        }
        low
    }

    /// The first row of the first line that ends after `offset`, or else of the last line. There must be a row.
    pub(super) fn row_at(&self, offset: f64) -> usize {
        let section = self.section_at(offset);
        let offset = offset - (section + 1) as f64 * self.header_height();
        let line = match &self.heights {
            Heights::Uniform(height) => (offset / height) as usize,
            Heights::Varied(heights) => heights.row_at(offset),
        };
        let rows = self.section_rows(section);
        let row =
            rows.start.saturating_add(line.saturating_sub(self.lines_before[section]).saturating_mul(self.columns));
        self.line(row.min(rows.end).min(self.count - 1)).start
    }

    fn section_of(&self, row: usize) -> usize {
        self.starts.partition_point(|&start| start <= row) - 1
    }

    fn height_of_lines(&self, lines: usize) -> f64 {
        match &self.heights {
            Heights::Uniform(height) => lines as f64 * height,
            Heights::Varied(heights) => heights.offset_of(lines),
        }
    }

    fn count_lines(&mut self) {
        self.lines_before.truncate(1);
        for section in 0..self.sections() {
            self.lines_before
                .push(self.lines_before[section] + self.section_rows(section).len().div_ceil(self.columns));
        }
    }
}
