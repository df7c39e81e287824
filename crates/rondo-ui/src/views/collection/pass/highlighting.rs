//! Showing on each cell whether its row is selected or hovered.

use crate::tree::View;
use crate::views::collection::cells::{CellState, CellStatus, RowLook, RowView};
use crate::views::collection::geometry::ROUNDING;
use crate::views::collection::rows::SelectionMode;
use crate::views::collection::state::Collection;

/// As a multiple of the theme's corner radius.
const GRID_CORNER: f64 = 10.0 / 6.0;

impl Collection {
    /// It follows each layout.
    pub(crate) fn highlight_rows(&self, view: &View) {
        // Where only the program selects, the keys have nothing to do with it.
        let has_accent = self.selection_mode.get() == SelectionMode::None
            || self.selected.borrow().may_have_rows() && view.gets_keys();
        // Rows that light up as they pass would be painted twice more each.
        let hovered = view.hovered_subview().filter(|_| !view.is_tracking());
        let full_width = view.bounds().width - 2.0 * self.geometry().side_margin;
        let is_spaced = self.geometry().spacing > 0.0;
        let themed = || if is_spaced { (GRID_CORNER * view.theme().corner_radius()).round() } else { 0.0 };
        let (corner_radius, check) = (self.corner_radius.get().unwrap_or_else(themed), self.change_guard());
        for (row, holder) in self.cells.placed() {
            let Some(row_view) = holder.view.behavior::<RowView>() else { continue };
            let is_selected = self.selected.borrow_mut().contains(row);
            let is_hovered = hovered.as_ref() == Some(&holder.view);
            let state = CellState { is_selected, is_emphasized: is_selected && has_accent, is_hovered };
            let is_tinted = is_hovered && !is_selected && self.takes_clicks();
            let is_selected_tile = is_selected && holder.view.frame().width < full_width - 1.0;
            let may_join = is_selected && !is_selected_tile && corner_radius > 0.0;
            let joins = [row.wrapping_sub(1), row].map(|upper| may_join && self.are_selected_together(upper));
            row_view.show(&holder.view, RowLook { state, is_tinted, is_selected_tile, corner_radius, joins });
            if let Some(handler) = self.cells.on_state.get()
                && self.cells.status(row) == CellStatus::Current
                && row_view.reported.replace(Some(state)) != Some(state)
            {
                handler(holder.any_cell(), state);
                if check().is_err() {
                    return;
                }
            }
        }
    }

    /// Whether `upper` and the next row are both selected, and the second lies right below the first.
    fn are_selected_together(&self, upper: usize) -> bool {
        let frame = |row| Some(self.cells.get(row).filter(|_| self.selected.borrow_mut().contains(row))?.view.frame());
        frame(upper).zip(frame(upper.wrapping_add(1))).is_some_and(|(upper, lower)| {
            (upper.x, upper.width) == (lower.x, lower.width) && (upper.bottom() - lower.y).abs() < ROUNDING
        })
    }
}
