//! The loop itself: its state, its turns and its waiting.

pub(crate) mod callouts;
mod descriptors;
pub(crate) mod dump;
pub(crate) mod hosted;
mod membership;
pub(crate) mod monitor;
pub(crate) mod state;
mod teardown;
pub(crate) mod turn;
mod waiting;
mod watcher_thread;
