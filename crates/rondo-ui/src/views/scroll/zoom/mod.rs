//! How much a scroll view magnifies its content, and what stays still meanwhile.

mod area;
mod limits;
mod state;

pub(super) use area::ZoomArea;
pub(super) use limits::Limits;
pub(super) use state::Zoom;
