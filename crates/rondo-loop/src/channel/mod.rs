//! Typed messages between threads.

pub(crate) mod ends;
pub(crate) mod port;
