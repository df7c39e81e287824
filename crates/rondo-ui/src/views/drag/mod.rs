//! Drag and drop between the views of a window.

mod cargo;
mod delegate;
mod handlers;
mod image;
mod mark;
mod search;
mod session;
mod source;
mod target;

pub use cargo::{Drag, DragOperation, DragOutcome, DropInfo};
pub use delegate::{DragDelegate, DragRenewal, DropDelegate, DropProposal};
pub use mark::DropMark;
pub use target::DropTarget;
pub(crate) use target::Takers;
