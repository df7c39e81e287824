//! Tables: a list whose rows keep cells only for the columns in sight, under a header.

mod cell;
mod column;
mod column_state;
mod columns;
mod fitting;
mod header;
mod header_drag;
mod header_menu;
mod row;
mod state;
mod table_view;
mod title;

pub use column::Column;
pub use column_state::{ColumnError, ColumnState, SavedColumn, Sort, SortDirection};
pub use row::TableRow;
pub use state::GridLines;
pub use table_view::TableView;
