//! The context menus of rows.

use std::rc::Rc;

use accesskit::Action;

use crate::accessibility::Description;
use crate::event::{Event, Response};
use crate::tree::{Interaction, View};
use crate::views::collection::cells::CellHolder;
use crate::views::collection::handles::AnyCollectionView;
use crate::views::collection::rows::Cursor;
use crate::views::collection::state::Collection;
use crate::views::menu::{ContextMenu, Menu, Renewal};

#[derive(Default)]
struct RowMenu;

impl AnyCollectionView {
    /// Gives each row a context menu. `build` is called with the row each time that the user asks for its menu.
    ///
    /// If the view has a selection mode, a row that is not selected is selected first. The Menu key opens the menu of
    /// the current row. Empty space shows the list's [own menu](View::set_context_menu).
    ///
    /// The menu's handlers may capture the row. If the item moves while the menu is open, `build` is called again and
    /// the user's choice goes to the command with the same title. If the item is removed, the menu closes.
    pub fn on_row_menu(&self, build: impl Fn(usize) -> Menu + 'static) {
        self.behavior::<Collection>().inspect(|list| list.handlers.on_row_menu.set(Rc::new(build)));
        self.interaction_or_default::<RowMenu>();
        // Rows come first.
        if let Some(own) = self.interaction::<ContextMenu>() {
            self.add_interaction(own);
        }
    }
}

impl Collection {
    /// The row of the focus or else the cursor, once it is in sight.
    fn current_cell(&self, view: &View) -> Option<(usize, Rc<CellHolder>)> {
        self.follow_keys().ok()?;
        let focused = self.cells.find(View::contains_focus).map(|(row, _)| Cursor::On(row));
        let Some(Cursor::On(row)) = focused.or(self.selected.borrow().cursor) else { return None };
        Some((row, self.reveal_cell(view, row)?))
    }
}

impl Interaction for RowMenu {
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let (Event::ContextMenu(request), Some(list)) = (event, view.behavior::<Collection>()) else {
            return Response::Ignored;
        };
        let cell = request.position.map_or_else(|| list.current_cell(view), |position| list.cell_under(position));
        let Some(((row, holder), build)) = cell.zip(list.handlers.on_row_menu.get()) else { return Response::Ignored };
        list.choose_for_menu(view, row);
        let position = request.position.and_then(|position| view.convert_point(position, &holder.view));
        let (cell, first_build, weak) = (Rc::downgrade(&holder), Rc::downgrade(&build), view.downgrade());
        build(row).open_for(&holder.view, position, move || {
            let now = cell.upgrade().filter(|holder| holder.view.bring_up_to_date()).and_then(|holder| holder.item());
            match now.zip(weak.upgrade().and_then(|view| view.behavior::<Collection>()?.handlers.on_row_menu.get())) {
                Some((now, build)) if now == row && first_build.ptr_eq(&Rc::downgrade(&build)) => Renewal::Unchanged,
                Some((now, build)) => Renewal::Rebuilt(build(now)),
                None => Renewal::Gone,
            }
        })
    }

    fn describe(&self, _: &View, description: &mut Description) {
        description.add_action(Action::ShowContextMenu);
    }
}
