//! Worker threads: the one way in which Rondo queues work for other threads.

pub(crate) mod builder;
pub(crate) mod job;
mod queue;
pub(crate) mod stall;
pub(crate) mod worker_pool;
mod workers;
