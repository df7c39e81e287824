//! What a layout is, and those that come ready-made. Nothing here knows of cells, scrolling or sections.

mod frame_placement;
mod grid;
mod justified;
mod list;
mod placement;
mod protocol;
mod uniform_placement;

pub use frame_placement::FramePlacement;
pub use grid::GridLayout;
pub use justified::JustifiedLayout;
pub use list::ListLayout;
pub use placement::{Direction, Neighbor, Placement};
pub(super) use placement::{clamp_frame, clamp_height, clamp_offset, even_rows_in, overlap};
pub use protocol::{Batching, CollectionLayout, RowBatch};
pub use uniform_placement::UniformPlacement;
