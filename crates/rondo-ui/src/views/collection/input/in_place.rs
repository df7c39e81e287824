//! Editing a row's text in its cell.

use std::rc::Rc;

use accesskit::Role;

use crate::tree::View;
use crate::views::collection::cells::CellHolder;
use crate::views::collection::state::{Collection, RowAlignment};
use crate::views::scroll::Animation;

impl Collection {
    /// Scrolls to `row` at once, and returns its cell.
    pub(crate) fn reveal_cell(&self, view: &View, row: usize) -> Option<Rc<CellHolder>> {
        self.request_scroll_to(row, RowAlignment::Nearest, Animation::Immediate);
        view.set_needs_layout();
        view.window()?.layout_if_needed();
        self.cells.get(row)
    }

    /// Returns whether its cell has something to edit.
    pub(crate) fn edit_in_place(&self, view: &View, row: usize) -> bool {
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
pub(crate) fn is_typing_in_cell(view: &View) -> bool {
    let is_password = |field: &View| field.description().is_some_and(|it| it.role() == Role::PasswordInput);
    view.focused_view().is_some_and(|it| it != *view && (it.text_input_area().is_some() || is_password(&it)))
}
