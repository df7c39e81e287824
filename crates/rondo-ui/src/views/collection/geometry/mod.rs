//! Where rows and section headers lie in the content, from the layout's answers and from estimates.

mod batch;
mod batches;
mod content;
mod row_heights;
mod sections;
mod thumb;

pub(super) use batch::Batch;
pub(super) use content::{Geometry, ROUNDING};
pub(super) use sections::Sections;
pub(super) use thumb::{ScrollPoint, ThumbScale};
