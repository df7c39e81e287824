//! Selecting, opening and editing rows.

use std::rc::Rc;

use super::any_collection_view::AnyCollectionView;
use crate::event::Modifiers;
use crate::views::collection::rows::{Cursor, RowError, Selection, SelectionMode, check};
use crate::views::collection::state::{Collection, RowAlignment};
use crate::views::scroll::Animation;

/// Selection.
impl AnyCollectionView {
    /// Sets how many rows the user can select, and clears the selection. The default is [`SelectionMode::None`].
    ///
    /// Setting the same mode keeps the selection while the cell around this view is
    /// [filled again for the same item](crate::View::refill).
    pub fn set_selection_mode(&self, mode: SelectionMode) {
        if self.state.selection_mode.replace(mode) != mode || self.refill().is_none() {
            self.change(|state| state.selected.take());
        }
    }

    /// Sets whether the user is kept from deselecting the last selected row, as in a sidebar. By default a click on
    /// empty space clears the selection.
    ///
    /// This selects nothing by itself. Your code can still clear the selection, and so does removing the selected rows.
    pub fn set_requires_selection(&self, is_required: bool) {
        self.state.requires_selection.set(is_required);
    }

    /// Returns the selected rows. After a reload this may call the [key function](Self::set_row_keys).
    pub fn selection(&self) -> Selection {
        self.state.selection()
    }

    /// Selects `rows` and no others, whatever the selection mode. It neither scrolls nor calls the
    /// [`on_selection_change`](Self::on_selection_change) handler.
    ///
    /// If the list has [keys](Self::set_row_keys), this calls the key function, so hold no mutable borrow of your data.
    ///
    /// # Errors
    /// If any of the rows does not exist.
    pub fn set_selection(&self, rows: impl Into<Selection>) -> Result<(), RowError> {
        let rows = rows.into();
        self.state.follow_keys().ok();
        rows.ranges().last().map_or(Ok(()), |last| check(last, self.row_count()))?;
        self.state.selected.borrow_mut().pivot = rows.first();
        let cursor = rows.rows().next_back().map(Cursor::On);
        self.change(|state| state.select(rows, cursor));
        Ok(())
    }

    /// Adds `row` to the selection, whatever the selection mode, and makes it the [current row](Self::current_row). It
    /// does not call the [`on_selection_change`](Self::on_selection_change) handler.
    ///
    /// # Errors
    /// If there is no such row.
    pub fn select_also(&self, row: usize) -> Result<(), RowError> {
        let selection = self.selection();
        self.check_row(row)?;
        self.state.selected.borrow_mut().pivot = Some(row);
        self.change(|state| state.select(selection.union(&(row..row + 1).into()), Some(Cursor::On(row))));
        Ok(())
    }

    /// Moves to `row` as an arrow key would. The view scrolls to the row. If it has a selection mode, it also selects
    /// that row alone and calls the [`on_selection_change`](Self::on_selection_change) handler.
    ///
    /// # Errors
    /// If there is no such row.
    pub fn choose_row(&self, row: usize) -> Result<(), RowError> {
        self.state.follow_keys().ok();
        self.check_row(row)?;
        self.state.go_to(self, row, Modifiers::NONE);
        Ok(())
    }

    /// Returns the row that the arrow keys move from, which is the one that was selected last.
    pub fn current_row(&self) -> Option<usize> {
        self.state.follow_keys().ok()?;
        self.state.selected.borrow().current_row()
    }

    /// Calls `handler` with the selection after the user has changed it, or after an edit or a reload has removed
    /// selected rows. It runs from the loop, in the common modes, once for any number of changes in between.
    ///
    /// It is not called for [`set_selection`](Self::set_selection) or [`set_rows`](crate::CollectionView::set_rows), or when selected
    /// rows only get other indices.
    pub fn on_selection_change(&self, handler: impl Fn(Selection) + 'static) {
        self.state.handlers.on_selection_change.set(Rc::new(handler));
    }

    /// Calls `handler` with the row that the user opens with a double click or Enter. In a view with no selection mode,
    /// a single click opens a row. The handler runs during that event, and may start a nested run.
    pub fn on_activate(&self, handler: impl Fn(usize) + 'static) {
        self.state.handlers.on_activate.set(Rc::new(handler));
    }

    /// Scrolls to `row` and [begins editing](crate::View::begin_editing) in its cell, as F2 does. The row may just have been
    /// inserted. Editing begins later, from the loop, so this method calls none of your code.
    ///
    /// # Errors
    /// If there is no such row.
    pub fn edit_row(&self, row: usize) -> Result<(), RowError> {
        self.scroll_to_row(row, RowAlignment::Nearest, Animation::Immediate)?;
        self.state.selected.borrow_mut().row_to_edit = Some(row);
        self.post_for_item(|view| {
            let Some(list) = view.behavior::<Collection>().filter(|list| list.follow_keys().is_ok()) else { return };
            let row = list.selected.borrow_mut().row_to_edit.take();
            row.inspect(|&row| _ = list.edit_in_place(view, row));
        });
        Ok(())
    }
}
