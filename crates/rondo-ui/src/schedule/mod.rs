//! Which mode the main loop runs in, and when frames are committed.

mod frame_clock;
mod mode_stack;

pub(crate) use frame_clock::FrameClock;
pub(crate) use mode_stack::{ModeGuard, ModeStack};
