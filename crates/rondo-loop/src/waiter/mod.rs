//! Sleeping until a descriptor is ready or a date has come. Nothing here knows what a loop holds.

pub(crate) mod calloop_waiter;
pub(crate) mod interface;
mod probe;
pub(crate) mod reactor;
