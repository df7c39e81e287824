//! Asking the layout for the rows that need places.

use std::ops::Range;

use super::collection::{Anchor, Collection};
use crate::tree::View;
use crate::views::collection::geometry::{Batch, Geometry};
use crate::views::collection::layouts::RowBatch;
use crate::views::collection::rows::RowsChanged;

/// A layout that gives its batches no length would otherwise be asked for every row.
const MAX_BATCHES_AT_ONCE: usize = 256;

impl Collection {
    pub(crate) fn show_anchor_first(&self) {
        let top = self.physics().position() + self.header_height();
        self.anchor.set(self.anchor.get().map(|anchor| Anchor { top, ..anchor }));
    }

    /// Gives the layout the content's breadth.
    pub(crate) fn fit_breadth(&self) {
        let breadth = (self.wide_content.breadth.get() - 2.0 * self.geometry().left_inset()).max(1.0);
        if self.geometry().breadth() != Some(breadth) {
            self.change_geometry(|geometry| geometry.set_breadth(breadth));
        }
    }

    /// After a change, places every section, or else the rows being read, from which the rest are estimated.
    pub(crate) fn place_after_change(&self) -> Result<(), RowsChanged> {
        let geometry = self.geometry();
        if !geometry.needs_placing || geometry.breadth().is_none() || self.is_placing.get() {
            return Ok(());
        }
        let mut wanted = Vec::new();
        if let Some(batches) = geometry.batches().filter(|batches| !batches.is_lazy()) {
            let after = |wanted: &[Range<usize>]| wanted.last().map_or(0, |rows| rows.end)..geometry.count();
            while let Some(row) = batches.first_unplaced(after(&wanted)) {
                wanted.push(geometry.sections().around(row));
            }
        }
        drop(geometry);
        self.place_batches(wanted)?;
        self.place_row(self.anchor.get().map_or(0, |anchor| anchor.row))?;
        self.change_geometry(|geometry| geometry.needs_placing = false);
        Ok(())
    }

    /// Makes sure that the batch of `row` is placed.
    pub(crate) fn place_row(&self, row: usize) -> Result<(), RowsChanged> {
        self.place_first_of(row..(row + 1).min(self.count())).map(drop)
    }

    /// Does the same for all that reach into `positions`. Each one moves the others, but not the anchor.
    pub(crate) fn place_rows_in(&self, positions: Range<f64>) -> Result<(), RowsChanged> {
        if self.places_lazily() {
            self.anchor.get().map_or(Ok(()), |anchor| self.place_row(anchor.row))?;
            for _ in 0..MAX_BATCHES_AT_ONCE {
                if !self.place_first_of(self.range_in(positions.clone()))? {
                    break;
                }
            }
        }
        Ok(())
    }

    pub(crate) fn places_lazily(&self) -> bool {
        self.geometry().batches().is_some_and(|batches| batches.is_lazy())
    }

    /// Learns the length of `row`, whose filled cell is `cell`, if the layout goes row by row.
    pub(crate) fn measure(&self, row: usize, cell: &View) -> Result<(), RowsChanged> {
        let (geometry, check) = (self.geometry(), self.change_guard());
        if geometry.batches().is_some() {
            return Ok(());
        }
        let (batch, spacing) = (self.batch(&geometry, row..row + 1), geometry.spacing);
        let measure = || self.fitting_length(cell, (batch.breadth - spacing).max(0.0)) + spacing;
        let length = geometry.layout.place(&RowBatch { measure: Some(&measure), rows: batch.rows(), ..batch }).length();
        drop(geometry);
        check()?;
        self.change_geometry(|geometry| geometry.set_height(row, length));
        Ok(())
    }

    /// Returns whether any of `rows` had no place.
    fn place_first_of(&self, rows: Range<usize>) -> Result<bool, RowsChanged> {
        let geometry = self.geometry();
        let wanted = geometry.batches().filter(|_| geometry.breadth().is_some()).and_then(|batches| {
            let row = batches.first_unplaced(rows)?;
            Some(batches.rows_to_place(row, geometry.sections().around(row)))
        });
        drop(geometry);
        wanted.map_or(Ok(false), |rows| self.place_batches(vec![rows]).map(|()| true))
    }

    fn place_batches(&self, wanted: Vec<Range<usize>>) -> Result<(), RowsChanged> {
        // The layout may ask the view where a row is, which must not ask the layout in turn.
        if wanted.is_empty() || self.is_placing.replace(true) {
            return Ok(());
        }
        let (geometry, check) = (self.geometry(), self.change_guard());
        let place = |rows| {
            let batch = self.batch(&geometry, rows);
            let placed = Batch::new(batch.rows(), batch.ends_section, geometry.layout.place(&batch));
            check().map(|()| placed)
        };
        let placed: Result<Vec<_>, _> = wanted.into_iter().map(place).collect();
        self.is_placing.set(false);
        drop(geometry);
        let placed = placed?;
        self.change_geometry(|geometry| geometry.change_batches(|batches, _| batches.install(placed)));
        check()
    }

    fn batch(&self, geometry: &Geometry, rows: Range<usize>) -> RowBatch<'static> {
        let ends_section = rows.end == geometry.sections().around(rows.start).end;
        RowBatch {
            rows,
            breadth: geometry.breadth().unwrap_or_default(),
            axis: self.flow(),
            ends_section,
            measure: None,
        }
    }
}
