//! The views that show rows: recycling them, marking them as selected, and animating them after an edit.

mod cell_types;
mod edit_animator;
mod pool;
mod row_view;

pub(super) use edit_animator::EditAnimator;
pub(super) use pool::{CellHolder, CellOwner, CellStatus, Cells};
pub use row_view::CellState;
pub(super) use row_view::{RowLook, RowView};
