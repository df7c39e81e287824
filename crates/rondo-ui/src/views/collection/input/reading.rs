//! Reading a list that does not select. Scrolling tells a screen reader nothing, so for one the keys go from row to
//! row.

use super::in_place::is_typing_in_cell;
use crate::event::{Key, KeyEvent, Modifiers};
use crate::tree::View;
use crate::views::collection::rows::Cursor;
use crate::views::collection::state::Collection;

impl Collection {
    pub(super) fn is_read_by_rows(&self) -> bool {
        self.count() > 0 && self.view().is_some_and(|view| view.has_screen_reader())
    }

    /// Returns whether it took the key.
    pub(super) fn read_rows(&self, view: &View, key: &KeyEvent) -> bool {
        if !self.is_read_by_rows() || key.modifiers != Modifiers::NONE || is_typing_in_cell(view) {
            return false;
        }
        let cursor = self.selected.borrow().cursor;
        if let (Key::Enter, Some(Cursor::On(row))) = (key.key, cursor) {
            return self.cells.find(View::contains_focus).is_none() && self.activate(row);
        }
        let Some(row) = self.row_after(key.key, cursor) else { return false };
        self.select(self.selection(), Some(Cursor::On(row)));
        self.go_to(view, row, Modifiers::NONE);
        true
    }
}
