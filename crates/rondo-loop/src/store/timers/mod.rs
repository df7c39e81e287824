//! A loop's timers.

mod firing;
mod joins;
mod lanes;
mod nodes;
mod queue;
mod table;

pub(crate) use firing::Firing;
pub(crate) use nodes::{Reusable, TimerCallback, TimerKey};
pub(crate) use table::{DueList, TimerSummary, TimerTable};
