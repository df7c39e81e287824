//! The state of one list, and the operations that edit it, select in it and query it.

mod collection;
mod coordinates;
mod editing;
mod lookahead;
mod placing;
mod queries;
mod revealing;
mod selecting;
mod wide_content;

pub use collection::RowAlignment;
pub(super) use collection::{Anchor, Collection, MAX_CELLS, ScrollTarget};
pub(super) use coordinates::{ContentPoint, across};
pub(super) use lookahead::End;
