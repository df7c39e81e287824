//! Finding out where a loop's time goes.

pub(crate) mod hangs;
pub(crate) mod trace;
pub(crate) mod watchdog;

use crate::api::run_loop::RunLoop;
use crate::vocabulary::callout::{Callout, Label};

/// Calls `body` at once, and shows it under `name` in a [`Trace`](crate::Trace) and in a
/// [`Watchdog`](crate::Watchdog)'s reports.
///
/// Use it to name a part of a callback, or a posted block, which has no builder to take a label.
///
/// ```
/// # use rondo_loop::{RunLoop, labelled};
/// # fn save() {}
/// RunLoop::current().post(|| labelled("save", save));
/// ```
pub fn labelled<R>(name: &str, body: impl FnOnce() -> R) -> R {
    RunLoop::current().0.call_out(Callout::Section, || Label::Name(name.into()), body)
}
