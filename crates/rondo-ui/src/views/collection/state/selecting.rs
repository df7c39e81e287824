//! Changing the selection, keeping it and the cells with their items' keys, and telling the program.

use std::cell::RefCell;

use rondo_loop::RunLoop;

use super::collection::{Anchor, Collection, RowAlignment};
use crate::event::Modifiers;
use crate::tree::View;
use crate::views::collection::rows::{
    Cursor, PendingReload, RowsChanged, Selection, SelectionMode, SelectionState, relocate,
};
use crate::views::scroll::Animation;

/// A reload says afterwards that the rows have changed, so keys must be taken when rows are selected. This limit keeps
/// that quick.
const MAX_KEYS: usize = 1_000_000;
/// If a reload takes the cursor's row away, the cursor stays beside the nearest of so many rows on either side.
const NEARBY_KEYS: usize = 32;

impl Collection {
    /// Returns whether the selected rows changed.
    pub(crate) fn select(&self, rows: Selection, cursor: Option<Cursor>) -> bool {
        self.selected.borrow_mut().cursor = cursor;
        let changed = self.selected.borrow_mut().set_rows(&rows);
        self.take_selection_keys().and_then(|()| self.take_nearby_keys()).ok();
        changed
    }

    /// Takes the keys now, while the indices still agree with the user's data.
    pub(crate) fn take_selection_keys(&self) -> Result<(), RowsChanged> {
        self.take_keys(&self.selected)
    }

    pub(crate) fn take_keys(&self, selected: &RefCell<SelectionState>) -> Result<(), RowsChanged> {
        let Some(key_of) = self.key_reader() else { return Ok(()) };
        let rows = selected.borrow_mut().rows();
        let keys = (rows.len() <= MAX_KEYS).then(|| rows.rows().map(key_of).collect()).transpose()?;
        selected.borrow_mut().set_keys(keys);
        Ok(())
    }

    pub(super) fn take_nearby_keys(&self) -> Result<(), RowsChanged> {
        let Some(key_of) = self.key_reader() else { return Ok(()) };
        let (cursor, pivot) = (self.selected.borrow().cursor.map(Cursor::row), self.selected.borrow().pivot);
        let around = cursor.map_or(0..0, |row| row.saturating_sub(NEARBY_KEYS)..(row + NEARBY_KEYS).min(self.count()));
        let nearby_keys = around.chain(pivot).map(|row| Ok((key_of(row)?, row))).collect::<Result<_, _>>()?;
        self.selected.borrow_mut().nearby_keys = nearby_keys;
        Ok(())
    }

    /// After a reload, finds the items that have cells, are selected or are being dragged.
    pub(crate) fn follow_keys(&self) -> Result<(), RowsChanged> {
        let Some(key_of) = self.key_reader() else { return Ok(()) };
        if let Some(pending_reload) = self.pending_reload.take() {
            let mut known = self.selected.borrow_mut().keyed_rows(pending_reload.rows());
            known.extend(self.dragged.borrow_mut().keyed_rows(pending_reload.rows()));
            let cells = self.cells.placed().into_iter().filter(|(row, _)| pending_reload.rows().contains(row));
            known.extend(cells.filter_map(|(_, holder)| holder.key.get().zip(holder.item())));
            let found = relocate(known, pending_reload.rows(), self.count(), &key_of);
            match found.inspect_err(|RowsChanged| self.note_reload(PendingReload::All))? {
                Some(map) => self.follow(map),
                None if pending_reload == PendingReload::All => self.keep_indices(),
                None => {}
            }
            if pending_reload == PendingReload::All {
                self.restore_anchor();
            }
            self.take_nearby_keys()?;
        }
        if self.has_new_keys.take() {
            self.take_all_keys().inspect_err(|RowsChanged| self.has_new_keys.set(true))?;
        } else if self.selected.borrow().lacks_keys() {
            self.take_selection_keys()?;
        }
        Ok(())
    }

    fn take_all_keys(&self) -> Result<(), RowsChanged> {
        let Some(key_of) = self.key_reader() else { return Ok(()) };
        for (_, holder) in self.cells.placed() {
            holder.key.set(holder.item().map(&key_of).transpose()?);
        }
        self.take_keys(&self.dragged)?;
        self.take_selection_keys().and_then(|()| self.take_nearby_keys())
    }

    /// Anchors at the first row that was in sight and is left, or else shows the start.
    fn restore_anchor(&self) {
        let visible_before_reload = self.visible_before_reload.borrow();
        let Some(visible_before_reload) =
            visible_before_reload.as_ref().filter(|visible_before_reload| !visible_before_reload.is_empty())
        else {
            return;
        };
        let left =
            visible_before_reload.iter().find_map(|(holder, top)| Some(Anchor { row: holder.item()?, top: *top }));
        let start = Anchor { row: 0, top: self.physics().position() + self.header_height() };
        self.anchor.set(left.or((self.count() > 0).then_some(start)));
    }

    /// Selects as a click on `row`, or a move to it, with `modifiers` held does.
    pub(crate) fn choose(&self, row: usize, modifiers: Modifiers) {
        let (multiple, mut selected) =
            (self.selection_mode.get() == SelectionMode::Multiple, self.selected.borrow_mut());
        let rows = match selected.pivot {
            Some(pivot) if multiple && modifiers.contains(Modifiers::SHIFT) => {
                (pivot.min(row)..pivot.max(row) + 1).into()
            }
            _ => {
                selected.pivot = Some(row);
                let toggles = multiple && modifiers.contains(Modifiers::COMMAND);
                if toggles { selected.rows().toggled(&(row..row + 1).into()) } else { (row..row + 1).into() }
            }
        };
        drop(selected);
        self.select_for_user(rows, Some(Cursor::On(row)));
    }

    /// Shows `row` and, if rows can be selected, chooses it.
    pub(crate) fn go_to(&self, view: &View, row: usize, modifiers: Modifiers) {
        self.request_scroll_to(row, RowAlignment::Nearest, Animation::Immediate);
        view.set_needs_layout();
        if self.selection_mode.get() != SelectionMode::None {
            self.choose(row, modifiers);
        }
    }

    /// Selects `row` for its context menu, which is meant for all of a selection that holds it.
    pub(crate) fn choose_for_menu(&self, view: &View, row: usize) {
        if self.selection_mode.get() != SelectionMode::None && !self.selection().contains(row) {
            self.choose(row, Modifiers::NONE);
            view.set_needs_layout();
        }
    }

    pub(crate) fn clear_for_user(&self, view: &View) {
        if !self.requires_selection.get() {
            self.selected.borrow_mut().pivot = None;
            self.select_for_user(Selection::default(), None);
            view.set_needs_layout();
        }
    }

    pub(crate) fn takes_clicks(&self) -> bool {
        self.selection_mode.get() != SelectionMode::None || self.handlers.on_activate.get().is_some()
    }

    /// Returns whether the program has a handler for that.
    pub(crate) fn activate(&self, row: usize) -> bool {
        self.handlers.on_activate.get().inspect(|handler| handler(row)).is_some()
    }

    pub(crate) fn select_for_user(&self, rows: Selection, cursor: Option<Cursor>) {
        let is_allowed = !(rows.is_empty() && self.requires_selection.get());
        if is_allowed && self.select(rows, cursor) {
            self.selected.borrow_mut().is_unreported = true;
            self.report_selection_soon();
        }
    }

    pub(crate) fn selection(&self) -> Selection {
        self.follow_keys().ok();
        self.selected.borrow_mut().rows()
    }

    /// Looks from the loop whether the selection has changed, also in a list that is not laid out, and reports it once.
    pub(super) fn report_selection_soon(&self) {
        let Some(view) = self.view().filter(|_| !self.is_report_scheduled.replace(true)) else { return };
        RunLoop::current().post(move || {
            view.bring_up_to_date();
            let Some(this) = view.behavior::<Self>() else { return };
            this.is_report_scheduled.set(false);
            let selection = this.selection();
            let has_changed = std::mem::take(&mut this.selected.borrow_mut().is_unreported);
            if let Some(handler) = this.handlers.on_selection_change.get().filter(|_| has_changed) {
                handler(selection);
            }
        });
    }
}
