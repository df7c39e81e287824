//! Drag and drop between the views of a window.

mod delegate;
mod handlers;
mod image;
mod mark;
mod payload;
mod search;
mod session;
mod source;
mod target;

pub use delegate::{DragDelegate, DragRenewal, DropDelegate, DropProposal};
pub use mark::DropMark;
pub use payload::{Drag, DragOperation, DragOutcome, DropInfo};
pub(crate) use target::DropHandlers;
pub use target::DropTarget;
