//! Vocabulary, time and waiting. Nothing here knows what a loop holds.

pub(crate) mod activity;
pub(crate) mod budget;
pub(crate) mod calloop_waiter;
pub(crate) mod callout;
pub(crate) mod clock;
pub(crate) mod error;
pub(crate) mod mode;
mod probe;
pub(crate) mod reactor;
pub(crate) mod run;
pub(crate) mod sync;
pub(crate) mod waiter;
