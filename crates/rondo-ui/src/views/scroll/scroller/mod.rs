//! The scrolling of one view, which scroll views, lists and users' own views share.

mod edges;
mod gesture;
mod input;
mod layout;
mod requests;
mod scrollbar;
mod state;

pub use edges::EdgeScroll;
pub(crate) use input::DRAG_THRESHOLD;
pub use state::Scroller;
pub(crate) use state::ThumbMove;
