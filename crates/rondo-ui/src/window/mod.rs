//! Windows: the commit that turns their views into frames, and the routing of their input.

mod desktop;
mod handle;
mod presenter;
mod router;

pub(crate) use desktop::Desktop;
pub use handle::Window;
