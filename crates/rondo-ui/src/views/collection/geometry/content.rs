//! Where rows and section headers are in the content, as far as the layout has said.
//!
//! The layout places rows as if there were no headers. This module adds the headers' heights to its answers.

use std::ops::Range;
use std::rc::Rc;

use super::batch::Batch;
use super::batches::Batches;
use super::row_heights::RowHeights;
use super::sections::Sections;
use crate::geometry::{MAX_LENGTH, Rect, clamp_length};
use crate::views::collection::layouts::{Batching, CollectionLayout, Direction, Neighbor, clamp_height};
use crate::views::collection::rows::{Edit, Selection};

/// Positions that differ by less than this differ only by rounding.
pub(crate) const ROUNDING: f64 = 0.01;

#[derive(Clone)]
enum Placed {
    Rows(RowHeights),
    Batches(Batches),
}

#[derive(Clone)]
pub(crate) struct Geometry {
    pub(crate) layout: Rc<dyn CollectionLayout>,
    pub(crate) spacing: f64,
    /// The room that the app has asked for on each side of the rows.
    pub(crate) side_margin: f64,
    sections: Sections,
    /// The room for frames, from the first layout on.
    breadth: Option<f64>,
    placed: Placed,
    /// Whether the rows or their sizes have changed since the layout was last consulted.
    pub(crate) needs_placing: bool,
}

impl Geometry {
    /// Calls the layout.
    pub(crate) fn new(layout: Rc<dyn CollectionLayout>) -> Self {
        let placed = match layout.batching() {
            Batching::BySection => Placed::Batches(Batches::new(None, 0)),
            Batching::About(size) => Placed::Batches(Batches::new(Some(size.clamp(16, 1 << 16)), 0)),
            Batching::ByRow => Placed::Rows(RowHeights::default()),
        };
        let spacing = clamp_length(layout.spacing());
        Self {
            layout,
            spacing,
            side_margin: 0.0,
            sections: Sections::new(),
            breadth: None,
            placed,
            needs_placing: true,
        }
    }

    /// Takes over the rows, the sections and the size of the view from the geometry of another layout.
    pub(crate) fn take_over_from(&mut self, old: &Self) {
        (self.sections, self.side_margin) = (old.sections.clone(), old.side_margin);
        self.breadth = old.breadth.map(|breadth| (breadth + old.spacing - self.spacing).max(1.0));
        self.forget();
    }

    pub(crate) fn sections(&self) -> &Sections {
        &self.sections
    }

    pub(crate) fn count(&self) -> usize {
        self.sections.row_count()
    }

    pub(crate) fn breadth(&self) -> Option<f64> {
        self.breadth
    }

    /// `None` if each row is placed by itself.
    pub(crate) fn batches(&self) -> Option<&Batches> {
        if let Placed::Batches(batches) = &self.placed { Some(batches) } else { None }
    }

    pub(crate) fn change_batches<R: Default>(&mut self, change: impl FnOnce(&mut Batches, &Sections) -> R) -> R {
        if let Placed::Batches(batches) = &mut self.placed { change(batches, &self.sections) } else { R::default() }
    }

    pub(crate) fn take_discarded(&mut self) -> Vec<Batch> {
        self.change_batches(|batches, _| std::mem::take(&mut batches.discarded))
    }

    /// Rows that are measured one by one keep their heights, as estimates.
    pub(crate) fn set_breadth(&mut self, breadth: f64) {
        (self.breadth, self.needs_placing) = (Some(breadth), true);
        self.change_batches(Batches::forget);
    }

    pub(crate) fn set_count(&mut self, count: usize) {
        self.sections.set_row_count(count);
        self.forget();
    }

    /// Forgets all that was measured or placed.
    pub(crate) fn forget(&mut self) {
        self.needs_placing = true;
        match &mut self.placed {
            Placed::Rows(heights) => *heights = RowHeights::new(self.sections.row_count()),
            Placed::Batches(batches) => batches.forget(&self.sections),
        }
    }

    pub(crate) fn invalidate(&mut self, rows: Range<usize>) {
        self.needs_placing = true;
        self.change_batches(|batches, _| batches.invalidate(rows));
    }

    pub(crate) fn set_height(&mut self, row: usize, height: f64) {
        if let Placed::Rows(heights) = &mut self.placed {
            heights.set(row, clamp_height(height));
        }
    }

    pub(crate) fn change_sections(&mut self, change: impl FnOnce(&mut Sections)) {
        change(&mut self.sections);
        self.needs_placing = true;
        self.change_batches(Batches::fit);
    }

    pub(crate) fn edit(&mut self, edit: &Edit) {
        self.sections.edit(edit);
        self.needs_placing = true;
        match &mut self.placed {
            Placed::Rows(heights) => {
                let (removed, inserted) = edit.steps();
                heights.remove(removed);
                heights.insert(inserted);
            }
            Placed::Batches(batches) => batches.edit(edit, &self.sections),
        }
    }

    /// With the spacing around its cell.
    pub(crate) fn frame(&self, row: usize) -> Rect {
        let breadth = self.breadth.unwrap_or_default();
        let frame = match &self.placed {
            Placed::Rows(heights) => {
                let top = heights.offset_of(row);
                Rect::new(0.0, top, breadth, heights.offset_of(row + 1) - top)
            }
            Placed::Batches(batches) => batches.frame(row, breadth),
        };
        Rect { x: frame.x + self.left_inset(), y: frame.y + self.headers(self.sections.of(row) + 1), ..frame }
    }

    /// Its [`Neighbor::Item`] is a row.
    pub(crate) fn neighbor(&self, row: usize, direction: Direction) -> Neighbor {
        let batch = self.batches().and_then(|batches| batches.at(row));
        batch.map_or(Neighbor::in_column(direction), |batch| batch.neighbor(row, direction))
    }

    /// The top of a section's header. For one past the last section, the height of the content.
    pub(crate) fn section_top(&self, section: usize) -> f64 {
        self.headers(section) + self.offset_without_headers(self.sections.rows(section).start)
    }

    pub(crate) fn height(&self) -> f64 {
        self.section_top(self.sections.count())
    }

    pub(crate) fn section_at(&self, offset: f64) -> usize {
        let (mut low, mut high) = (0, self.sections.count());
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.section_top(middle) <= offset { low = middle } else { high = middle }
        }
        low
    }

    /// The rows whose frames reach into `area`.
    pub(crate) fn rows_in(&self, area: Rect) -> Selection {
        let (top, bottom, x) =
            (self.without_headers(area.y), self.without_headers(area.bottom()), area.x - self.left_inset());
        let is_in_content = top < bottom && x < self.breadth.unwrap_or(MAX_LENGTH) && x + area.width > 0.0;
        match &self.placed {
            _ if !is_in_content => Selection::default(),
            Placed::Rows(heights) => {
                let (first, last) = (heights.row_at(top), heights.row_at(bottom));
                (first..(last + usize::from(heights.offset_of(last) < bottom)).min(self.count())).into()
            }
            Placed::Batches(batches) => {
                Selection::from_ranges(batches.rows_in(Rect::new(x, top, area.width, bottom - top)))
            }
        }
    }

    /// The first row that covers `offset`, or else one near it: after a header the next, and after the end the last.
    pub(crate) fn row_at(&self, offset: f64) -> usize {
        let offset = self.without_headers(offset);
        let row = match &self.placed {
            Placed::Rows(heights) => heights.row_at(offset),
            Placed::Batches(batches) => {
                let line = Rect::new(0.0, offset + ROUNDING / 4.0, MAX_LENGTH, ROUNDING / 4.0);
                Selection::from_ranges(batches.rows_in(line)).first().unwrap_or_else(|| batches.row_about(offset))
            }
        };
        row.min(self.count().saturating_sub(1))
    }

    /// From the edge of the content to that of the layout's frames. It is the same on the right.
    pub(crate) fn left_inset(&self) -> f64 {
        self.side_margin + self.spacing / 2.0
    }

    fn headers(&self, count: usize) -> f64 {
        count as f64 * self.sections.header_height()
    }

    fn offset_without_headers(&self, row: usize) -> f64 {
        match &self.placed {
            Placed::Rows(heights) => heights.offset_of(row),
            Placed::Batches(batches) => batches.offset_of(row),
        }
    }

    /// Converts an offset in the content to the layout's coordinates, where a header takes no room.
    fn without_headers(&self, offset: f64) -> f64 {
        let section = self.section_at(offset);
        let rows = self.sections.rows(section);
        (offset - self.headers(section + 1))
            .max(self.offset_without_headers(rows.start))
            .min(self.offset_without_headers(rows.end))
    }
}
