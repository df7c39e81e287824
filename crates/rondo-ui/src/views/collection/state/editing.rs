//! Changing the rows. An edit only moves indices; no user code runs until layout.

use std::ops::Range;

use super::collection::{Anchor, Collection, MAX_CELLS, ScrollTarget, VisibleCell};
use super::lookahead::End;
use crate::views::collection::cells::CellStatus;
use crate::views::collection::geometry::Sections;
use crate::views::collection::rows::{Edit, MAX_ROWS, PendingReload, RowError, RowMap, Run, Selection};

const ALL: Range<usize> = 0..usize::MAX;

impl Collection {
    pub(crate) fn edit(&self, edit: &Edit) -> Result<(), RowError> {
        let count = self.count();
        edit.check(count)?;
        self.edit_animator.note_edit();
        let (map, (removed, inserted)) = (edit.map(count), edit.steps());
        let anchor = self.anchor.get().and_then(|anchor| self.surviving_anchor(anchor, removed.clone()));
        self.change_geometry(|geometry| geometry.edit(edit));
        self.anchor.set(anchor.and_then(|anchor| Some(Anchor { row: map.get(anchor.row)?, ..anchor })));
        self.target
            .set(self.target.get().and_then(|target| Some(ScrollTarget { row: map.get(target.row)?, ..target })));
        if !inserted.is_empty() {
            self.lookahead.reported(End::Start).update(|reported| reported && inserted.start > 0);
            self.lookahead.reported(End::Finish).update(|reported| reported && inserted.start < count - removed.len());
        }
        let announced = map.within(self.lookahead.announced.take()).last();
        self.lookahead.announced.replace(announced.map(Run::destination).unwrap_or_default());
        match self.pending_reload.take() {
            Some(PendingReload::All) => self.note_reload(PendingReload::All),
            pending_reload => {
                self.pending_reload.replace(
                    pending_reload.and_then(|pending_reload| map.hull(pending_reload.rows())).map(PendingReload::Rows),
                );
                self.follow(map);
            }
        }
        self.report_selection_soon_if_any();
        Ok(())
    }

    /// If the anchor's row is `leaving`, a neighbour takes over, and stays put if it is visible.
    fn surviving_anchor(&self, anchor: Anchor, leaving: Range<usize>) -> Option<Anchor> {
        let bottom = self.physics().position() + self.physics().extent().viewport;
        let (row, top) = match leaving.end < self.count() {
            _ if !leaving.contains(&anchor.row) => (anchor.row, anchor.top),
            true => (leaving.end, Some(self.span(leaving.end).start).filter(|&top| top < bottom).unwrap_or(anchor.top)),
            false => leaving.start.checked_sub(1).map(|row| (row, self.span(row).start))?,
        };
        Some(Anchor { row, top })
    }

    /// Forgets the items, the selection and the place. Cells stay where they are, for the new items.
    pub(crate) fn reset(&self, count: usize) {
        self.edit_animator.stop();
        self.anchor.take();
        self.selected.take();
        self.dragged.take();
        self.visible_before_reload.take();
        self.pending_reload.take();
        self.cell_to_show.take();
        self.scroller.cancel_request();
        self.cells.outdate(ALL, CellStatus::ItemGone);
        self.scroller.update_physics(self.flow(), |axis| {
            axis.jump_to(if self.sticks_to_bottom.get() { f64::INFINITY } else { f64::NEG_INFINITY });
        });
        if count == self.count() {
            self.lookahead.note_same_count(self.view().map_or(0, |view| view.user_press_count()));
        }
        self.recount(count);
        self.keep_indices();
    }

    pub(crate) fn reload(&self, count: usize, status: CellStatus) {
        self.edit_animator.note_edit();
        self.report_selection_soon_if_any();
        self.cells.outdate(ALL, status);
        if self.handlers.key_of.get().is_none() {
            self.recount(count);
            return self.keep_indices();
        }
        if self.anchor.get().is_some() && self.visible_before_reload.borrow().is_none() {
            self.visible_before_reload.replace(Some(self.visible_cells()));
        }
        // What has no key would come to stand for other items.
        for (row, _) in self.cells.placed().iter().filter(|(_, holder)| holder.key.get().is_none()) {
            self.cells.outdate(*row..row + 1, CellStatus::ItemGone);
        }
        if self.dragged.borrow().lacks_keys() {
            self.dragged.take();
        }
        if self.selected.borrow().lacks_keys() {
            let mut selected = self.selected.borrow_mut();
            selected.is_unreported |= selected.set_rows(&Selection::default());
        }
        self.recount(count);
        self.note_reload(PendingReload::All);
    }

    pub(crate) fn reload_rows(&self, rows: Range<usize>) {
        self.edit_animator.note_edit();
        self.cells.outdate(rows.clone(), CellStatus::Reloaded);
        self.change_geometry(|geometry| geometry.invalidate(rows.clone()));
        if self.handlers.key_of.get().is_some()
            && !self.selected.borrow().lacks_keys()
            && !self.dragged.borrow().lacks_keys()
        {
            self.note_reload(PendingReload::Rows(rows));
            self.report_selection_soon_if_any();
        }
    }

    fn recount(&self, count: usize) {
        if count > MAX_ROWS {
            log::warn!("{count} rows were clamped: {}", RowError::TooMany);
        }
        let count = count.min(MAX_ROWS);
        // A handler that found no more rows, and reloads all the same, must not be asked again for ever.
        if count != self.count() {
            self.lookahead.forget_ends();
        }
        self.change_geometry(|geometry| geometry.set_count(count));
        let last = count.checked_sub(1);
        self.anchor
            .set(self.anchor.get().zip(last).map(|(anchor, last)| Anchor { row: anchor.row.min(last), ..anchor }));
        self.reload_headers();
        self.target.take();
        self.lookahead.announced.take();
    }

    fn report_selection_soon_if_any(&self) {
        if self.selected.borrow().may_have_rows() {
            self.report_selection_soon();
        }
    }

    /// The row being read makes way, so that the header at the top does not come to cover it.
    pub(crate) fn change_sections(&self, change: impl FnOnce(&mut Sections)) {
        let old = self.header_height();
        self.change_geometry(|geometry| geometry.change_sections(change));
        let grown = self.header_height() - old;
        self.anchor.set(self.anchor.get().map(|anchor| Anchor { top: anchor.top + grown, ..anchor }));
        self.reload_headers();
    }

    fn reload_headers(&self) {
        if let Some(headers) = self.headers.get() {
            headers.outdate(ALL, CellStatus::Reloaded);
            headers.follow(&RowMap::new([Run::new(0..self.geometry().sections().headed(), 0)]));
        }
    }

    fn visible_cells(&self) -> Vec<VisibleCell> {
        let (axis, anchor) = (self.physics(), self.anchor.get().map_or(0, |anchor| anchor.row));
        let visible = self.range_in(axis.position()..axis.position() + axis.extent().viewport);
        let rows = (anchor..visible.end).take(MAX_CELLS).chain((visible.start..anchor).rev().take(MAX_CELLS));
        let keyed = |row| self.cells.get(row).filter(|holder| holder.key.get().is_some());
        rows.filter_map(|row| Some((keyed(row)?, self.span(row).start))).collect()
    }
}
