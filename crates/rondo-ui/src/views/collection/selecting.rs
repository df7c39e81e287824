//! Changing the selection, keeping it and the cells with their items' keys, and telling the program.

use std::cell::RefCell;

use rondo_loop::RunLoop;

use super::edit::RowsChanged;
use super::keys::{Doubt, relocate};
use super::marks::{Cursor, Marks};
use super::selection::{Selection, SelectionMode};
use super::state::{Anchor, Collection, RowAlignment};
use crate::event::Modifiers;
use crate::tree::View;
use crate::views::scroll::Animation;

/// A reload says afterwards that the rows have changed, so keys must be taken when rows are selected. This limit keeps
/// that quick.
const MAX_KEYS: usize = 1_000_000;
/// If a reload takes the cursor's row away, the cursor stays beside the nearest of so many rows on either side.
const LANDMARKS: usize = 32;

impl Collection {
    /// Returns whether the selected rows changed.
    pub(super) fn select(&self, rows: Selection, cursor: Option<Cursor>) -> bool {
        self.marks.borrow_mut().cursor = cursor;
        let changed = self.marks.borrow_mut().set_rows(rows);
        self.take_selection_keys().and_then(|()| self.take_landmarks()).ok();
        changed
    }

    /// Takes the keys now, while the indices still agree with the user's data.
    pub(super) fn take_selection_keys(&self) -> Result<(), RowsChanged> {
        self.take_keys(&self.marks)
    }

    pub(super) fn take_keys(&self, marks: &RefCell<Marks>) -> Result<(), RowsChanged> {
        let Some(key_of) = self.key_reader() else { return Ok(()) };
        let rows = marks.borrow_mut().rows().clone();
        let keys = (rows.len() <= MAX_KEYS).then(|| rows.rows().map(key_of).collect()).transpose()?;
        marks.borrow_mut().set_keys(keys);
        Ok(())
    }

    pub(super) fn take_landmarks(&self) -> Result<(), RowsChanged> {
        let Some(key_of) = self.key_reader() else { return Ok(()) };
        let (cursor, pivot) = (self.marks.borrow().cursor.map(Cursor::row), self.marks.borrow().pivot);
        let around = cursor.map_or(0..0, |row| row.saturating_sub(LANDMARKS)..(row + LANDMARKS).min(self.count()));
        let landmarks = around.chain(pivot).map(|row| Ok((key_of(row)?, row))).collect::<Result<_, _>>()?;
        self.marks.borrow_mut().landmarks = landmarks;
        Ok(())
    }

    /// After a reload, finds the items that have cells or marks again.
    pub(super) fn follow_keys(&self) -> Result<(), RowsChanged> {
        let Some(key_of) = self.key_reader() else { return Ok(()) };
        if let Some(doubt) = self.doubt.take() {
            let mut known = self.marks.borrow_mut().keyed_rows(doubt.rows());
            known.extend(self.dragged.borrow_mut().keyed_rows(doubt.rows()));
            let cells = self.cells.placed().into_iter().filter(|(row, _)| doubt.rows().contains(row));
            known.extend(cells.filter_map(|(_, holder)| holder.key.get().zip(holder.item())));
            let found = relocate(known, doubt.rows(), self.count(), &key_of);
            match found.inspect_err(|RowsChanged| self.doubt(Doubt::All))? {
                Some(map) => self.follow(map),
                None if doubt == Doubt::All => self.keep_indices(),
                None => {}
            }
            if doubt == Doubt::All {
                self.find_place();
            }
            self.take_landmarks()?;
        }
        if self.has_new_keys.take() {
            self.take_all_keys().inspect_err(|RowsChanged| self.has_new_keys.set(true))?;
        } else if self.marks.borrow().lacks_keys() {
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
        self.take_selection_keys().and_then(|()| self.take_landmarks())
    }

    /// Anchors at the first row that was in sight and is left, or else shows the start.
    fn find_place(&self) {
        let places = self.places.borrow();
        let Some(places) = places.as_ref().filter(|places| !places.is_empty()) else { return };
        let left = places.iter().find_map(|(holder, top)| Some(Anchor { row: holder.item()?, top: *top }));
        let start = Anchor { row: 0, top: self.axis().position() + self.header_height() };
        self.anchor.set(left.or((self.count() > 0).then_some(start)));
    }

    /// Selects as a click on `row`, or a move to it, with `modifiers` held does.
    pub(super) fn choose(&self, row: usize, modifiers: Modifiers) {
        let (multiple, mut marks) = (self.selection_mode.get() == SelectionMode::Multiple, self.marks.borrow_mut());
        let rows = match marks.pivot {
            Some(pivot) if multiple && modifiers.contains(Modifiers::SHIFT) => {
                (pivot.min(row)..pivot.max(row) + 1).into()
            }
            _ => {
                marks.pivot = Some(row);
                let toggles = multiple && modifiers.contains(Modifiers::COMMAND);
                if toggles { marks.rows().toggled(&(row..row + 1).into()) } else { (row..row + 1).into() }
            }
        };
        drop(marks);
        self.select_for_user(rows, Some(Cursor::On(row)));
    }

    /// Shows `row` and, if rows can be selected, chooses it.
    pub(super) fn go_to(&self, view: &View, row: usize, modifiers: Modifiers) {
        self.aim_at(row, RowAlignment::Nearest, Animation::Immediate);
        view.set_needs_layout();
        if self.selection_mode.get() != SelectionMode::None {
            self.choose(row, modifiers);
        }
    }

    /// Selects `row` for its context menu, which is meant for all of a selection that holds it.
    pub(super) fn choose_for_menu(&self, view: &View, row: usize) {
        if self.selection_mode.get() != SelectionMode::None && !self.selection().contains(row) {
            self.choose(row, Modifiers::NONE);
            view.set_needs_layout();
        }
    }

    pub(super) fn clear_for_user(&self, view: &View) {
        self.marks.borrow_mut().pivot = None;
        self.select_for_user(Selection::default(), None);
        view.set_needs_layout();
    }

    pub(super) fn takes_clicks(&self) -> bool {
        self.selection_mode.get() != SelectionMode::None || self.handlers.on_activate.get().is_some()
    }

    /// Returns whether the program has a handler for that.
    pub(super) fn activate(&self, row: usize) -> bool {
        self.handlers.on_activate.get().inspect(|handler| handler(row)).is_some()
    }

    pub(super) fn select_for_user(&self, rows: Selection, cursor: Option<Cursor>) {
        if self.select(rows, cursor) {
            self.marks.borrow_mut().is_unreported = true;
            self.review_selection_soon();
        }
    }

    pub(super) fn selection(&self) -> Selection {
        self.follow_keys().ok();
        self.marks.borrow_mut().rows().clone()
    }

    /// Looks from the loop whether the selection has changed, also in a list that is not laid out, and reports it once.
    pub(super) fn review_selection_soon(&self) {
        let Some(view) = self.view().filter(|_| !self.awaits_review.replace(true)) else { return };
        RunLoop::current().post(move || {
            view.bring_up_to_date();
            let Some(this) = view.behavior::<Self>() else { return };
            this.awaits_review.set(false);
            let selection = this.selection();
            let is_news = std::mem::take(&mut this.marks.borrow_mut().is_unreported);
            if let Some(handler) = this.handlers.on_selection_change.get().filter(|_| is_news) {
                handler(selection);
            }
        });
    }
}
