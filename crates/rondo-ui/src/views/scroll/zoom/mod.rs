//! How much a scroll view magnifies its content, and what stays still meanwhile.

mod limits;
mod stage;
mod state;

pub(super) use limits::Limits;
pub(super) use stage::Stage;
pub(super) use state::Zoom;
