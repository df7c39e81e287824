//! Panes with dividers between them.

mod divider;
mod lengths;
mod panes;
mod positions;
mod split_view;

pub use positions::{SplitError, SplitPositions};
pub use split_view::SplitView;
