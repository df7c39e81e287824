//! The editing of text, which fields, text views and selectable labels all use.

mod edits;
mod history;
mod motions;
mod state;

pub use motions::Motion;
pub use state::{Granularity, TextEditor};
