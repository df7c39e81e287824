//! The loop itself: its state, its turns and its waiting.

pub(crate) mod callouts;
pub(crate) mod descriptors;
pub(crate) mod dump;
pub(crate) mod hosted;
pub(crate) mod monitor;
pub(crate) mod state;
pub(crate) mod turn;
mod waiting;
mod watcher_thread;
