//! Where rows and section headers are in the content, as far as the layout has said.
//!
//! The layout's answers form one run without headers. This puts the headers in between.

use std::ops::Range;
use std::rc::Rc;

use super::batch::Batch;
use super::batches::Batches;
use super::edit::Edit;
use super::layouts::{Batching, CollectionLayout, Direction, Neighbor, clamp_height};
use super::row_heights::RowHeights;
use super::sections::Sections;
use super::selection::Selection;
use crate::geometry::{MAX_LENGTH, Rect, clamp_length};

/// Positions that differ by less than this differ only by rounding.
pub(super) const ROUNDING: f64 = 0.01;

#[derive(Clone)]
enum Run {
    Rows(RowHeights),
    Batches(Batches),
}

#[derive(Clone)]
pub(super) struct Geometry {
    pub(super) layout: Rc<dyn CollectionLayout>,
    pub(super) spacing: f64,
    sections: Sections,
    /// The room for frames, from the first layout on.
    breadth: Option<f64>,
    run: Run,
    /// Whether the rows or their sizes have changed since the layout was last consulted.
    pub(super) is_unsettled: bool,
}

impl Geometry {
    /// Calls the layout.
    pub(super) fn new(layout: Rc<dyn CollectionLayout>) -> Self {
        let run = match layout.batching() {
            Batching::BySection => Run::Batches(Batches::new(None, 0)),
            Batching::About(size) => Run::Batches(Batches::new(Some(size.clamp(16, 1 << 16)), 0)),
            Batching::ByRow => Run::Rows(RowHeights::default()),
        };
        let spacing = clamp_length(layout.spacing());
        Self { layout, spacing, sections: Sections::new(), breadth: None, run, is_unsettled: true }
    }

    /// Takes over the rows, the sections and the size of the view from the geometry of another layout.
    pub(super) fn succeed(&mut self, old: &Self) {
        self.sections = old.sections.clone();
        self.breadth = old.breadth.map(|breadth| (breadth + old.spacing - self.spacing).max(1.0));
        self.forget();
    }

    pub(super) fn sections(&self) -> &Sections {
        &self.sections
    }

    pub(super) fn count(&self) -> usize {
        self.sections.row_count()
    }

    pub(super) fn breadth(&self) -> Option<f64> {
        self.breadth
    }

    /// `None` if each row is placed by itself.
    pub(super) fn batches(&self) -> Option<&Batches> {
        if let Run::Batches(batches) = &self.run { Some(batches) } else { None }
    }

    pub(super) fn change_batches<R: Default>(&mut self, change: impl FnOnce(&mut Batches, &Sections) -> R) -> R {
        if let Run::Batches(batches) = &mut self.run { change(batches, &self.sections) } else { R::default() }
    }

    pub(super) fn take_discarded(&mut self) -> Vec<Batch> {
        self.change_batches(|batches, _| std::mem::take(&mut batches.discarded))
    }

    /// Rows that are measured one by one keep their heights, as estimates.
    pub(super) fn set_breadth(&mut self, breadth: f64) {
        (self.breadth, self.is_unsettled) = (Some(breadth), true);
        self.change_batches(Batches::forget);
    }

    pub(super) fn set_count(&mut self, count: usize) {
        self.sections.set_row_count(count);
        self.forget();
    }

    /// Forgets all that was measured or placed.
    pub(super) fn forget(&mut self) {
        self.is_unsettled = true;
        match &mut self.run {
            Run::Rows(heights) => *heights = RowHeights::new(self.sections.row_count()),
            Run::Batches(batches) => batches.forget(&self.sections),
        }
    }

    pub(super) fn invalidate(&mut self, rows: Range<usize>) {
        self.is_unsettled = true;
        self.change_batches(|batches, _| batches.invalidate(rows));
    }

    pub(super) fn set_height(&mut self, row: usize, height: f64) {
        if let Run::Rows(heights) = &mut self.run {
            heights.set(row, clamp_height(height));
        }
    }

    pub(super) fn change_sections(&mut self, change: impl FnOnce(&mut Sections)) {
        change(&mut self.sections);
        self.is_unsettled = true;
        self.change_batches(Batches::fit);
    }

    pub(super) fn edit(&mut self, edit: &Edit) {
        self.sections.edit(edit);
        self.is_unsettled = true;
        match &mut self.run {
            Run::Rows(heights) => {
                let (removed, inserted) = edit.steps();
                heights.remove(removed);
                heights.insert(inserted);
            }
            Run::Batches(batches) => batches.edit(edit, &self.sections),
        }
    }

    /// With the spacing around its cell.
    pub(super) fn frame(&self, row: usize) -> Rect {
        let breadth = self.breadth.unwrap_or_default();
        let frame = match &self.run {
            Run::Rows(heights) => {
                let top = heights.offset_of(row);
                Rect::new(0.0, top, breadth, heights.offset_of(row + 1) - top)
            }
            Run::Batches(batches) => batches.frame(row, breadth),
        };
        Rect { x: frame.x + self.spacing / 2.0, y: frame.y + self.headers(self.sections.of(row) + 1), ..frame }
    }

    /// Its [`Neighbor::Item`] is a row.
    pub(super) fn neighbor(&self, row: usize, direction: Direction) -> Neighbor {
        let batch = self.batches().and_then(|batches| batches.at(row));
        batch.map_or(Neighbor::in_column(direction), |batch| batch.neighbor(row, direction))
    }

    /// The top of a section's header. For one past the last section, the height of the content.
    pub(super) fn section_top(&self, section: usize) -> f64 {
        self.headers(section) + self.run_offset(self.sections.rows(section).start)
    }

    pub(super) fn height(&self) -> f64 {
        self.section_top(self.sections.count())
    }

    pub(super) fn section_at(&self, offset: f64) -> usize {
        let (mut low, mut high) = (0, self.sections.count());
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.section_top(middle) <= offset { low = middle } else { high = middle }
        }
        low
    }

    /// The rows whose frames reach into `area`.
    pub(super) fn rows_in(&self, area: Rect) -> Selection {
        let (top, bottom, x) = (self.in_run(area.y), self.in_run(area.bottom()), area.x - self.spacing / 2.0);
        let is_in_content = top < bottom && x < self.breadth.unwrap_or(MAX_LENGTH) && x + area.width > 0.0;
        match &self.run {
            _ if !is_in_content => Selection::default(),
            Run::Rows(heights) => {
                let (first, last) = (heights.row_at(top), heights.row_at(bottom));
                (first..(last + usize::from(heights.offset_of(last) < bottom)).min(self.count())).into()
            }
            Run::Batches(batches) => {
                Selection::from_ranges(batches.rows_in(Rect::new(x, top, area.width, bottom - top)))
            }
        }
    }

    /// The first row that covers `offset`, or else one near it: after a header the next, and after the end the last.
    pub(super) fn row_at(&self, offset: f64) -> usize {
        let offset = self.in_run(offset);
        let row = match &self.run {
            Run::Rows(heights) => heights.row_at(offset),
            Run::Batches(batches) => {
                let line = Rect::new(0.0, offset + ROUNDING / 4.0, MAX_LENGTH, ROUNDING / 4.0);
                Selection::from_ranges(batches.rows_in(line)).first().unwrap_or_else(|| batches.row_about(offset))
            }
        };
        row.min(self.count().saturating_sub(1))
    }

    fn headers(&self, count: usize) -> f64 {
        count as f64 * self.sections.header_height()
    }

    fn run_offset(&self, row: usize) -> f64 {
        match &self.run {
            Run::Rows(heights) => heights.offset_of(row),
            Run::Batches(batches) => batches.offset_of(row),
        }
    }

    /// From an offset in the content to one in the run, where a header takes no room.
    fn in_run(&self, offset: f64) -> f64 {
        let section = self.section_at(offset);
        let rows = self.sections.rows(section);
        (offset - self.headers(section + 1)).max(self.run_offset(rows.start)).min(self.run_offset(rows.end))
    }
}
