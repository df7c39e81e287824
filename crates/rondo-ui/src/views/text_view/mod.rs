//! Text of many lines, to read or to edit.

mod behavior;
mod handle;
mod lines;
mod scrolling;
mod state;

pub use handle::TextView;
pub use state::SubmitKey;
