//! A list to a screen reader: only the rows that have cells, each with its place among all the rows.

use accesskit::{Action, Role};

use super::marks::Cursor;
use super::selection::SelectionMode;
use super::state::Collection;
use crate::accessibility::Description;
use crate::tree::View;

impl Collection {
    pub(super) fn describe_list(&self) -> Description {
        let mode = self.selection_mode.get();
        let mut list = self.scroller.describe(if mode == SelectionMode::None { Role::List } else { Role::ListBox });
        list.set_size_of_set(self.count());
        if mode == SelectionMode::Multiple {
            list.set_multiselectable();
        }
        list
    }

    pub(super) fn describe_cell(&self, holder: &View) -> Option<Description> {
        let (row, _) = self.cells.find(|view| view == holder)?;
        let selects = self.selection_mode.get() != SelectionMode::None;
        let mut item = Description::new(if selects { Role::ListBoxOption } else { Role::ListItem });
        let parts = holder.unhidden_tree().skip(1).filter_map(|view| Some(view.description()?.name()?.to_owned()));
        item.set_label(parts.collect::<Vec<_>>().join(", "));
        item.set_position_in_set(row);
        if selects {
            item.set_selected(self.marks.borrow_mut().rows().contains(row));
        }
        if selects || self.handlers.on_activate.get().is_some() {
            item.add_action(Action::Click);
        }
        if self.handlers.on_row_menu.get().is_some() {
            item.add_action(Action::ShowContextMenu);
        }
        if self.marks.borrow().cursor == Some(Cursor::On(row)) {
            item.set_current();
        }
        Some(item)
    }
}
