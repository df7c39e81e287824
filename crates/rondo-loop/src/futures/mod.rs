//! Futures on the loop.

mod block_on;
mod context;
pub(crate) mod descriptors;
mod executor;
mod flush;
pub(crate) mod spawn;
pub(crate) mod time;
