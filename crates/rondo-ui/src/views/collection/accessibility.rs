//! A list to a screen reader: only the rows that have cells, each with its place among all the rows.

use accesskit::{Action, Role, Toggled};

use super::rows::{Cursor, SelectionMode};
use super::state::Collection;
use crate::accessibility::Description;
use crate::callback::Slot;
use crate::tree::{Interaction, View};

type RowDescriber = dyn Fn(usize, &mut Description);

#[derive(Default)]
pub(super) struct Describers {
    pub(super) list: Slot<dyn Fn(&mut Description)>,
    pub(super) row: Slot<RowDescriber>,
}

impl Interaction for Describers {
    fn describe(&self, _: &View, description: &mut Description) {
        self.list.get().inspect(|describe| describe(description));
    }
}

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
        let parts = holder.unhidden_tree().skip(1).filter_map(|view| part_of_row(&view.description()?));
        item.set_label(parts.collect::<Vec<_>>().join(", "));
        item.set_position_in_set(row);
        if selects {
            item.set_selected(self.selected.borrow_mut().contains(row));
        }
        if selects || self.handlers.on_activate.get().is_some() {
            item.add_action(Action::Click);
        }
        if self.handlers.on_row_menu.get().is_some() {
            item.add_action(Action::ShowContextMenu);
        }
        if self.selected.borrow().cursor == Some(Cursor::On(row)) {
            item.set_current();
        }
        // After a reload that no layout has followed, the row may be past the end of the program's data.
        if let Some(describe) = self.view().and_then(|view| view.interaction::<Describers>()?.row.get())
            && self.pending_reload.borrow().is_none()
        {
            describe(row, &mut item);
        }
        Some(item)
    }
}

/// A checkbox's name alone, such as "Done", would say the opposite of one that is not checked.
fn part_of_row(part: &Description) -> Option<String> {
    let name = part.name()?;
    Some(match part.toggled() {
        Some(Toggled::False) => format!("{name} not checked"),
        _ => name.into(),
    })
}
