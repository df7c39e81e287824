//! A list to a screen reader: only the rows that have cells, each with its place among all the rows.

use accesskit::{Action, Role};

use super::cells::Cells;
use super::selection::SelectionMode;
use super::state::{Collection, RowAlignment};
use crate::accessibility::Description;
use crate::geometry::Rect;
use crate::view::View;
use crate::views::scroll::Animation;

impl Collection {
    pub(super) fn describe_list(&self) -> Description {
        let mode = self.choice.mode.get();
        let mut list = self.scroller.describe(if mode == SelectionMode::None { Role::List } else { Role::ListBox });
        list.set_size_of_set(self.count());
        if mode == SelectionMode::Multiple {
            list.set_multiselectable();
        }
        list
    }

    pub(super) fn describe_cell(&self, holder: &View) -> Option<Description> {
        let row = index_of(&self.cells, |view| view == holder)?;
        let selects = self.choice.mode.get() != SelectionMode::None;
        let mut item = Description::new(if selects { Role::ListBoxOption } else { Role::ListItem });
        let parts = holder.unhidden_tree().skip(1).filter_map(|view| Some(view.description()?.name()?.to_owned()));
        item.set_label(parts.collect::<Vec<_>>().join(", "));
        item.set_position_in_set(row);
        if selects {
            item.set_selected(self.choice.rows.borrow().contains(row));
        }
        if selects || self.handlers.on_activate.get().is_some() {
            item.add_action(Action::Click);
        }
        if self.choice.cursor.get() == Some(row) {
            item.set_current();
        }
        Some(item)
    }

    pub(super) fn show_cell_at(&self, view: &View, rect: Rect) {
        if let Some(row) = index_of(&self.cells, |holder| holder.frame().contains(rect.center())) {
            self.aim_at(row, RowAlignment::Nearest, Animation::Immediate);
            view.set_needs_layout();
        }
    }
}

/// Cells are recycled, so the order of the subviews says nothing.
pub(super) fn sort_by_place(subviews: &mut [View]) {
    subviews.sort_by(|a, b| a.frame().y.total_cmp(&b.frame().y).then(a.frame().x.total_cmp(&b.frame().x)));
}

fn index_of(cells: &Cells, is_it: impl Fn(&View) -> bool) -> Option<usize> {
    cells.all().into_iter().find(|(_, holder)| is_it(&holder.view)).map(|(index, _)| index)
}
