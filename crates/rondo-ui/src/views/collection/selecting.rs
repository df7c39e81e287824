//! Changing the selection.

use std::collections::HashSet;

use super::selection::{Selection, SelectionMode};
use super::state::Collection;
use crate::event::Modifiers;

/// A reload says afterwards that the rows have changed, so keys must be taken when rows are selected. This limit keeps
/// that quick.
const MAX_KEYS: usize = 1_000_000;

impl Collection {
    /// Returns whether the selected rows changed.
    pub(super) fn select(&self, rows: Selection, cursor: Option<usize>) -> bool {
        self.choice.cursor.set(cursor);
        let changed = self.choice.rows.replace(rows) != *self.choice.rows.borrow();
        self.remember_keys();
        changed
    }

    /// Takes the keys now, while the indices still agree with the user's data.
    pub(super) fn remember_keys(&self) {
        if let Some(key_of) = self.handlers.key_of.get() {
            let rows = self.choice.rows.borrow().clone();
            let mut keys = HashSet::new();
            if self.can_keep_keys() {
                keys.reserve(rows.len());
                keys.extend(rows.rows().map(&*key_of));
            }
            self.choice.keys.replace(keys);
            self.choice.cursor_key.set(self.choice.cursor.get().map(&*key_of));
        }
    }

    pub(super) fn can_keep_keys(&self) -> bool {
        self.choice.rows.borrow().len() <= MAX_KEYS
    }

    /// Whether the selection was too large for its keys to be taken.
    pub(super) fn lacks_keys(&self) -> bool {
        self.handlers.key_of.get().is_some()
            && self.choice.keys.borrow().is_empty()
            && !self.choice.rows.borrow().is_empty()
    }

    /// Before a reload, clears a selection that it might turn into one of other rows.
    pub(super) fn clear_unless_followed(&self) {
        if self.lacks_keys() {
            self.choice.rows.take();
            self.handlers.on_selection_change.post();
        }
    }

    /// Selects as a click on `row`, or a move to it, with `modifiers` held does.
    pub(super) fn choose(&self, row: usize, modifiers: Modifiers) {
        let multiple = self.choice.mode.get() == SelectionMode::Multiple;
        let rows = match self.choice.pivot.get() {
            Some(pivot) if multiple && modifiers.contains(Modifiers::SHIFT) => {
                (pivot.min(row)..pivot.max(row) + 1).into()
            }
            _ => {
                self.choice.pivot.set(Some(row));
                let toggles = multiple && modifiers.contains(Modifiers::COMMAND);
                if toggles { self.choice.rows.borrow().toggled(row) } else { (row..row + 1).into() }
            }
        };
        self.select_for_user(rows, Some(row));
    }

    pub(super) fn select_for_user(&self, rows: Selection, cursor: Option<usize>) {
        if self.select(rows, cursor) {
            self.handlers.on_selection_change.post();
        }
    }
}
