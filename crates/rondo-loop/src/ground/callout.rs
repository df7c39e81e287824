//! What the loop knows about a callback when it calls it.

use std::fmt;
use std::panic::Location;

use super::activity::Activity;

/// Whether sent work keeps the loop from sleeping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Urgency {
    /// It waits for a turn that something else causes, as in CFRunLoop.
    Quiet,
    Waking,
}

/// The place where a callback was registered.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Label(&'static Location<'static>);

impl Label {
    #[inline]
    #[track_caller]
    pub(crate) const fn caller() -> Self {
        Self(Location::caller())
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The kinds of callback.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Callout {
    Block,
    Timer,
    Source,
    /// A source's schedule or cancel hook.
    Hook,
    Port,
    Observer(Activity),
    /// A slicer's task, inside the observer or timer that runs it.
    Task,
    /// One poll of a future.
    Future,
    /// The drops of a release pool.
    Release,
}

impl fmt::Display for Callout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Block => "block",
            Self::Timer => "timer",
            Self::Source => "source",
            Self::Hook => "source hook",
            Self::Port => "port",
            Self::Task => "task",
            Self::Future => "future",
            Self::Release => "release",
            Self::Observer(activity) => return write!(f, "observer of {activity:?}"),
        })
    }
}
