//! Sleeping until a descriptor is ready or a date has come. Nothing here knows what a loop holds.

pub(crate) mod calloop_waiter;
pub(crate) mod descriptor;
#[cfg(windows)]
mod fine_timer;
pub(crate) mod interface;
pub(crate) mod reactor;
mod watch_set;
