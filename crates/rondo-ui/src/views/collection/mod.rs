//! Lists and grids, on one core that keeps cells only for the rows in and near the viewport.

mod accessibility;
mod aiming;
mod animating;
mod arranging;
mod batch;
mod batches;
mod cell_types;
mod cells;
mod collection_view;
mod cursor;
mod dragging;
mod dropping;
mod edit;
mod editing;
mod gaps;
mod geometry;
mod grid_view;
mod highlighting;
mod in_place;
mod input;
mod keys;
mod layout;
mod layouts;
mod list_view;
mod lookahead;
mod marks;
mod motion;
mod pointing;
mod prefetching;
mod queries;
mod reading;
mod reorder;
mod revealing;
mod row_heights;
mod row_map;
mod row_menu;
mod row_view;
mod rubber_band;
mod sections;
mod selecting;
mod selection;
mod state;
mod surround;
mod thumb;
mod type_ahead;
mod viewport;

pub use collection_view::CollectionView;
pub use dropping::RowDrop;
pub use edit::{MAX_ROWS, RowError};
pub use grid_view::GridView;
pub use layouts::{
    Batching, CollectionLayout, Direction, FramePlacement, GridLayout, JustifiedLayout, ListLayout, Neighbor,
    Placement, RowBatch, UniformPlacement,
};
pub use list_view::ListView;
pub use reorder::Reorder;
pub use row_view::CellState;
pub use selection::{Selection, SelectionMode};
pub use state::RowAlignment;
