//! What the loop knows about a callback when it calls it.

use std::fmt;
use std::panic::Location;
use std::sync::Arc;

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
pub(crate) struct Place(&'static Location<'static>);

impl Place {
    #[inline]
    #[track_caller]
    pub(crate) const fn caller() -> Self {
        Self(Location::caller())
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The name that a builder's `label` gave, if any.
pub(crate) type Name = Option<Arc<str>>;

/// What dumps, traces and the watchdog call a callback.
#[derive(Clone, Debug)]
pub(crate) enum Label {
    Place(Place),
    Name(Arc<str>),
}

impl Label {
    pub(crate) fn new(name: Name, place: Place) -> Self {
        name.map_or(Self::Place(place), Self::Name)
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(place) => place.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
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
    /// Code that was given a name with `labelled`.
    Section,
}

impl Callout {
    pub(crate) fn kind(self) -> &'static str {
        match self {
            Self::Block => "block",
            Self::Timer => "timer",
            Self::Source => "source",
            Self::Hook => "hook",
            Self::Port => "port",
            Self::Observer(_) => "observer",
            Self::Task => "task",
            Self::Future => "future",
            Self::Release => "release",
            Self::Section => "section",
        }
    }
}
