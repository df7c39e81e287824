//! The row that the keys move from, for views that add keys of their own.

use super::collection_view::CollectionView;
use super::edit::{RowError, check};
use super::marks::Cursor;
use super::selection::Selection;
use crate::event::Modifiers;
use crate::tree::View;

impl<C: AsRef<View> + 'static> CollectionView<C> {
    /// The row that the arrow keys move from: the last one that the user chose.
    pub fn current_row(&self) -> Option<usize> {
        self.state.follow_keys().ok()?;
        if let Some(Cursor::On(row)) = self.state.marks.borrow().cursor { Some(row) } else { None }
    }

    /// Goes to `row` as an arrow key does: it alone is selected, it is scrolled to, and the handler hears of it.
    ///
    /// # Errors
    /// If there is no such row.
    pub fn choose_row(&self, row: usize) -> Result<(), RowError> {
        self.state.follow_keys().ok();
        check(&(row..row.saturating_add(1)), self.row_count())?;
        self.state.go_to(self, row, Modifiers::NONE);
        Ok(())
    }

    /// Adds `row` to the selection and makes it the [current](Self::current_row) one, whatever the mode, without calling
    /// the handler.
    ///
    /// # Errors
    /// If there is no such row.
    pub fn select_also(&self, row: usize) -> Result<(), RowError> {
        let (selection, added) = (self.selection(), row..row.saturating_add(1));
        check(&added, self.row_count())?;
        let rows = Selection::from_ranges(selection.ranges().iter().cloned().chain([added]));
        self.state.marks.borrow_mut().pivot = Some(row);
        self.change(|state| state.select(rows, Some(Cursor::On(row))));
        Ok(())
    }
}
