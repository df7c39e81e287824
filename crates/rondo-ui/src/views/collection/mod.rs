//! Lists and grids, on one core that keeps cells only for the rows in and near the viewport.
//!
//! Each of these modules imports only from those above it:
//!
//! | Module | Job |
//! |---|---|
//! | `rows` | Sets of row indices, edits, and following items by key |
//! | `layouts` | What a layout is, and the ready-made ones |
//! | `geometry` | Where rows and section headers lie in the content |
//! | `cells` | Recycling cells, and animating them |
//! | `state` | The state of one list, and the operations on it |
//! | `pass`, `input`, `accessibility` | Laying out, handling events, and describing rows |
//! | `behavior` | Connects those three to the view tree |
//! | `handles` | The public types and their methods |
//! | `interactions` | Optional input: drags, drops, row menus and typing to jump |

mod accessibility;
mod behavior;
mod cells;
mod geometry;
mod handles;
mod input;
mod interactions;
mod layouts;
mod pass;
mod rows;
mod state;

pub use cells::CellState;
pub use handles::{AnyCollectionView, CollectionView, GridView, ListView};
pub use interactions::RowDrop;
pub use layouts::{
    Batching, CollectionLayout, Direction, FramePlacement, GridLayout, JustifiedLayout, ListLayout, Neighbor,
    Placement, RowBatch, UniformPlacement,
};
pub use rows::{MAX_ROWS, Reorder, RowError, Selection, SelectionMode};
pub use state::RowAlignment;
