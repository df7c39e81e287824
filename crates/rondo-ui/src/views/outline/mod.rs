//! A tree of nodes, shown as the rows of a list.

mod children;
mod dragging;
mod edits;
mod error;
mod expanding;
mod input;
mod outline_view;
mod row;
mod sequences;
mod shape;
mod state;
mod tree;

pub use children::{Children, MAX_NODES};
pub use dragging::NodeDrop;
pub use error::OutlineError;
pub use outline_view::OutlineView;
pub use row::OutlineRow;
