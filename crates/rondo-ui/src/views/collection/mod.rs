//! Lists and grids, on one core that keeps cells only for the rows in and near the viewport.

mod accessibility;
mod cells;
mod collection_view;
mod edit;
mod editing;
mod geometry;
mod grid_view;
mod input;
mod keys;
mod layout;
mod list_view;
mod lookahead;
mod marks;
mod queries;
mod revealing;
mod row_heights;
mod row_map;
mod row_menu;
mod selecting;
mod selection;
mod state;
mod surround;
mod thumb;
mod viewport;

pub use collection_view::CollectionView;
pub use edit::{MAX_ROWS, RowError};
pub use grid_view::GridView;
pub use list_view::ListView;
pub use queries::Direction;
pub use selection::{Selection, SelectionMode};
pub use state::RowAlignment;
