//! Changing the rows. An edit only moves indices; no user code runs until layout.

use std::collections::HashMap;

use super::cells::Identity;
use super::edit::{Edit, MAX_ROWS, RowError};
use super::selection::Selection;
use super::state::{Anchor, Collection, Target};
use crate::views::scroll::Axis;

impl Collection {
    pub(super) fn edit(&self, edit: &Edit) -> Result<(), RowError> {
        let count = self.count();
        edit.check(count)?;
        let (removed, inserted) = edit.steps();
        let anchor = self.anchor.get().and_then(|anchor| self.surviving_anchor(anchor, edit));
        self.geometry.borrow_mut().edit(edit);
        self.anchor.set(anchor);
        self.cells.reindex(|row, _| edit.map(row));
        self.target.set(self.target.get().and_then(|target| Some(Target { row: edit.map(target.row)?, ..target })));
        let choice = &self.choice;
        choice.rows.replace_with(|rows| rows.edited(edit));
        for row in [&choice.cursor, &choice.pivot, &choice.pressed] {
            row.set(row.get().and_then(|row| edit.map(row)));
        }
        if !inserted.is_empty() {
            self.lookahead.told_start.update(|told| told && inserted.start > 0);
            self.lookahead.told_end.update(|told| told && inserted.start < count - removed.len());
        }
        self.lookahead.announced.replace_with(|rows| edit.map_range(rows.clone()).pop().unwrap_or_default());
        self.version.update(|version| version + 1);
        Ok(())
    }

    /// The anchor after `edit`. If its row leaves, a neighbour takes over, and stays put if it is visible.
    fn surviving_anchor(&self, anchor: Anchor, edit: &Edit) -> Option<Anchor> {
        let (leaving, _) = edit.steps();
        let bottom = self.axis().position() + self.axis().extent().viewport;
        let (row, top) = match leaving.end < self.count() {
            _ if !leaving.contains(&anchor.row) => (anchor.row, anchor.top),
            true => (leaving.end, Some(self.span(leaving.end).start).filter(|&top| top < bottom).unwrap_or(anchor.top)),
            false => leaving.start.checked_sub(1).map(|row| (row, self.span(row).start))?,
        };
        Some(Anchor { row: edit.map(row)?, top })
    }

    /// Forgets the rows, the selection and the place.
    pub(super) fn reset(&self, count: usize) {
        self.anchor.set(None);
        self.choice.rows.take();
        self.choice.keys.take();
        self.choice.cursor_key.take();
        self.choice.cursor.take();
        self.choice.pivot.take();
        self.choice.pressed.take();
        self.lost_places.take();
        self.lookahead.forget_ends();
        self.scroller.cancel_request();
        self.cells.reindex(|_, _| None);
        self.scroller.update(Axis::Vertical, |axis| {
            axis.jump_to(if self.sticks_to_bottom.get() { f64::INFINITY } else { f64::NEG_INFINITY });
        });
        self.reload(count);
    }

    /// Keeps the selection and the place by index for now; with keys, `follow_keys` corrects them.
    pub(super) fn reload(&self, count: usize) {
        if count > MAX_ROWS {
            log::warn!("{count} rows were clamped: {}", RowError::TooMany);
        }
        let count = count.min(MAX_ROWS);
        if self.handlers.key_of.get().is_some() && self.anchor.get().is_some() && self.lost_places.borrow().is_none() {
            self.lost_places.replace(Some(self.visible_places()));
        }
        // A handler that found no more rows, and reloads all the same, must not be asked again for ever.
        if count != self.count() {
            self.lookahead.forget_ends();
        }
        self.clear_unless_followed();
        self.geometry.borrow_mut().set_count(count);
        let last = count.checked_sub(1);
        self.anchor
            .set(self.anchor.get().zip(last).map(|(anchor, last)| Anchor { row: anchor.row.min(last), ..anchor }));
        self.cells.reindex(|row, _| (row < count).then_some(row));
        self.cells.invalidate(0..count);
        self.invalidate_headers();
        self.target.take();
        let choice = &self.choice;
        choice.rows.replace_with(|rows| rows.truncated(count));
        choice.keys_are_ahead.set(true);
        for row in [&choice.cursor, &choice.pivot] {
            row.set(row.get().filter(|&row| row < count));
        }
        self.lookahead.announced.take();
        self.version.update(|version| version + 1);
    }

    /// The row being read makes way, so that the header at the top does not come to cover it.
    pub(super) fn set_header_height(&self, height: f64) {
        let mut geometry = self.geometry.borrow_mut();
        let old = geometry.header_height();
        geometry.set_header_height(height);
        let grown = geometry.header_height() - old;
        self.anchor.set(self.anchor.get().map(|anchor| Anchor { top: anchor.top + grown, ..anchor }));
    }

    pub(super) fn invalidate_headers(&self) {
        if let Some(headers) = self.headers.get() {
            headers.invalidate(0..usize::MAX);
        }
    }

    fn visible_places(&self) -> Vec<(Identity, f64)> {
        let (axis, anchor) = (self.axis(), self.anchor.get().map_or(0, |anchor| anchor.row));
        let visible = self.rows_in(axis.position()..axis.position() + axis.extent().viewport);
        let rows = (anchor..visible.end).chain((visible.start..anchor).rev());
        rows.filter_map(|row| Some((self.cells.get(row)?.key.get()?, self.span(row).start))).collect()
    }

    /// Makes the keys and the indices agree again after the rows have changed.
    pub(super) fn follow_keys(&self) {
        self.find_keys();
        if self.lacks_keys() && !self.choice.keys_are_ahead.get() && self.can_keep_keys() {
            self.remember_keys();
        }
    }

    /// After a reload, finds the selected rows and the row being read again, in one pass over the keys.
    fn find_keys(&self) {
        let Some(key_of) = self.handlers.key_of.get().filter(|_| self.choice.keys_are_ahead.take()) else { return };
        let places = self.lost_places.borrow().clone();
        let (selected_keys, cursor_key) = (self.choice.keys.borrow().clone(), self.choice.cursor_key.get());
        let ranks: HashMap<_, _> =
            places.iter().flatten().enumerate().map(|(rank, &(key, top))| (key, (rank, top))).collect();
        if selected_keys.is_empty() && cursor_key.is_none() && ranks.is_empty() {
            return;
        }
        let (version, mut selected, mut cursor, mut best) = (self.version.get(), Vec::new(), None, None);
        for (row, key) in (0..self.count()).map(|row| (row, key_of(row))) {
            if self.version.get() != version {
                return;
            }
            selected.extend(selected_keys.contains(&key).then_some(row));
            cursor = cursor.or((cursor_key == Some(key)).then_some(row));
            if let Some(&(rank, top)) = ranks.get(&key).filter(|(rank, _)| best.is_none_or(|(best, _)| *rank < best)) {
                best = Some((rank, Anchor { row, top }));
            }
        }
        if !selected_keys.is_empty() {
            self.choice.rows.replace(Selection::from_iter(selected));
        }
        self.choice.cursor.set(cursor);
        self.choice.pivot.set(cursor);
        if !ranks.is_empty() {
            // With none of the visible rows left, the list shows its start.
            let start = Anchor { row: 0, top: self.axis().position() + self.geometry.borrow().header_height() };
            self.anchor.set(best.map(|(_, anchor)| anchor).or((self.count() > 0).then_some(start)));
        }
    }
}
