//! What is shown in front of a window's content, and where.

mod anchor;
mod layer;
mod padded;

pub use anchor::{Anchor, AnchorAlignment, Edge};
pub(crate) use layer::lay_out_window;
pub use layer::{Layer, LayerStyle};
pub(crate) use padded::Padded;
