//! Showing on each cell whether its row is selected or hovered.

use super::cells::Standing;
use super::collection_view::CollectionView;
use super::row_view::{CellState, RowLook, RowView};
use super::selection::SelectionMode;
use super::state::Collection;
use crate::tree::View;

impl<C: AsRef<View> + 'static> CollectionView<C> {
    /// Calls `handler` with a cell and its state after the cell was filled, and whenever its row is selected, hovered or
    /// no longer so. Like the fill callback it runs during layout, and so cannot start a run.
    pub fn on_cell_state(&self, handler: impl Fn(&C, CellState) + 'static) {
        self.state.cells.set_state_handler(handler);
        self.set_needs_layout();
    }
}

impl Collection {
    /// It follows each layout.
    pub(super) fn highlight_rows(&self, view: &View) {
        // Where only the program selects, the keys have nothing to do with it.
        let has_accent =
            self.selection_mode.get() == SelectionMode::None || self.marks.borrow().may_have_rows() && view.gets_keys();
        // Rows that light up as they pass would be painted twice more each.
        let hovered = view.hovered_subview().filter(|_| !view.is_tracking());
        let check = self.guard();
        for (row, holder) in self.cells.placed() {
            let Some(row_view) = holder.view.behavior::<RowView>() else { continue };
            let is_selected = self.marks.borrow_mut().rows().contains(row);
            let is_hovered = hovered.as_ref() == Some(&holder.view);
            let state = CellState { is_selected, is_emphasized: is_selected && has_accent, is_hovered };
            let is_tinted = is_hovered && !is_selected && self.takes_clicks();
            let is_selected_tile = is_selected && holder.view.frame().width < view.bounds().width - 1.0;
            row_view.show(&holder.view, RowLook { state, is_tinted, is_selected_tile });
            if let Some(handler) = self.cells.on_state.get()
                && self.cells.standing(row) == Standing::Current
                && row_view.told.replace(Some(state)) != Some(state)
            {
                handler(holder.any_cell(), state);
                if check().is_err() {
                    return;
                }
            }
        }
    }
}
