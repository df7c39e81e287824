//! Row indices: sets of them, edits to them, and how they follow their items. Nothing here knows of views.

mod edit;
mod keys;
mod reorder;
mod row_map;
mod row_set;
mod selection;
mod selection_state;

pub(super) use edit::{Edit, RowsChanged, check};
pub use edit::{MAX_ROWS, RowError};
pub(super) use keys::{KeyHash, PendingReload, relocate};
pub use reorder::Reorder;
pub(super) use row_map::{RowMap, Run};
pub use selection::{Selection, SelectionMode};
pub(super) use selection_state::{Cursor, Press, SelectionState};
