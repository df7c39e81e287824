//! A list to a screen reader: only the rows that have cells, each with its place among all the rows.

use std::rc::Rc;

use accesskit::{Action, Role, Toggled};

use super::collection_view::CollectionView;
use super::marks::Cursor;
use super::selection::SelectionMode;
use super::state::Collection;
use crate::accessibility::Description;
use crate::callback::Slot;
use crate::tree::{Interaction, View};

type RowDescriber = dyn Fn(usize, &mut Description);

#[derive(Default)]
struct Describers {
    list: Slot<dyn Fn(&mut Description)>,
    row: Slot<RowDescriber>,
}

impl Interaction for Describers {
    fn describe(&self, _: &View, description: &mut Description) {
        self.list.get().inspect(|describe| describe(description));
    }
}

impl<C: AsRef<View> + 'static> CollectionView<C> {
    /// Lets `describe` change what this view is to a screen reader, such as its role. It is called as
    /// [`Behavior::describe`](crate::Behavior::describe) is.
    pub fn on_describe(&self, describe: impl Fn(&mut Description) + 'static) {
        self.interaction_or_default::<Describers>().list.set(Rc::new(describe));
        self.set_needs_display();
    }

    /// The same for each row that has a cell. Its description already has a role, the text of its cell as a label, its
    /// place among all rows, and whether it is selected.
    pub fn on_describe_row(&self, describe: impl Fn(usize, &mut Description) + 'static) {
        self.interaction_or_default::<Describers>().row.set(Rc::new(describe));
        self.set_needs_display();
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
        // After a reload that no layout has followed, the row may be past the end of the program's data.
        if let Some(describe) = self.view().and_then(|view| view.interaction::<Describers>()?.row.get())
            && self.doubt.borrow().is_none()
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
