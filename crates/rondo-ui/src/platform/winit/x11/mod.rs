//! Frames on X11. The server makes the moves, and is sent only what is painted.
//!
//! They go over a connection of their own, whose replies do not wake the loop.

mod format;
mod link;
mod shared_memory;
mod surface;
mod wire;

pub(super) use self::surface::X11Frames;
