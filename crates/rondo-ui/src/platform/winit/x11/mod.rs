//! What we ask of X11 ourselves: frames, and news of the window manager.
//!
//! The server makes a frame's moves, and is sent only what is painted. Frames go over a connection of their own, whose replies do not wake the loop.

mod format;
mod link;
mod manager;
mod shared_memory;
mod surface;
mod wire;

pub(super) use self::manager::{WindowManager, window_id};
pub(super) use self::surface::X11Frames;
