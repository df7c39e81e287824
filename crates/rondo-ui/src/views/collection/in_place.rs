//! Editing a row's text in its cell.

use std::rc::Rc;

use accesskit::Role;

use super::cells::Holder;
use super::collection_view::CollectionView;
use super::edit::{RowError, check};
use super::state::{Collection, RowAlignment};
use crate::tree::View;
use crate::views::scroll::Animation;

impl<C: AsRef<View> + 'static> CollectionView<C> {
    /// Brings `row` into sight and [begins editing](View::begin_editing) in its cell, as F2 does. The row may just have
    /// been inserted. It happens from the loop, so like an edit it calls none of your code now.
    ///
    /// # Errors
    /// If there is no such row.
    pub fn edit_row(&self, row: usize) -> Result<(), RowError> {
        check(&(row..row.saturating_add(1)), self.row_count())?;
        self.change(|state| state.aim_at(row, RowAlignment::Nearest, Animation::Immediate));
        self.state.marks.borrow_mut().row_to_edit = Some(row);
        self.post_for_item(|view| {
            let Some(list) = view.behavior::<Collection>().filter(|list| list.follow_keys().is_ok()) else { return };
            let row = list.marks.borrow_mut().row_to_edit.take();
            row.inspect(|&row| _ = list.edit_in_place(view, row));
        });
        Ok(())
    }
}

impl Collection {
    /// Scrolls to `row` at once, and returns its cell.
    pub(super) fn reveal_cell(&self, view: &View, row: usize) -> Option<Rc<Holder>> {
        self.aim_at(row, RowAlignment::Nearest, Animation::Immediate);
        view.set_needs_layout();
        view.window()?.layout_if_needed();
        self.cells.get(row)
    }

    /// Returns whether its cell has something to edit.
    pub(super) fn edit_in_place(&self, view: &View, row: usize) -> bool {
        self.reveal_cell(view, row).is_some_and(|holder| {
            // The editor gives the focus back to where it took it from.
            if !holder.view.contains_focus() {
                view.focus();
            }
            holder.view.begin_editing()
        })
    }
}

/// Whether the focus is in a view inside the list `view` that takes text.
pub(super) fn is_typing_in_cell(view: &View) -> bool {
    let is_password = |field: &View| field.description().is_some_and(|it| it.role() == Role::PasswordInput);
    view.focused_view().is_some_and(|it| it != *view && (it.text_input_area().is_some() || is_password(&it)))
}
