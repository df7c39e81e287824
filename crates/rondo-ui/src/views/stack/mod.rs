//! Rows and columns.

mod flex;
mod view;

pub use flex::{Align, Justify, Sizing};
pub use view::Stack;
