//! The public faces of the loop and its items.

pub(crate) mod handle;
pub(crate) mod observer;
pub(crate) mod port;
mod registration;
pub(crate) mod run_loop;
pub(crate) mod source;
pub(crate) mod timer;
