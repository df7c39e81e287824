//! Rows and columns.

mod arrangement;
mod flex;
mod limits;
mod view;

pub use arrangement::{Align, Arrangement, Justify, Sizing};
pub use limits::SizeLimits;
pub use view::Stack;
