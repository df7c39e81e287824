//! Signalled sources: CFRunLoop's version 0.

use std::fmt;
use std::rc::Rc;

use super::registration::{Registration, item_verbs};
use super::signaller::Signaller;
use crate::store::items::{Hooks, Kind};
use crate::vocabulary::callout::{Name, Urgency};
use crate::vocabulary::mode::{Mode, Modes};

/// A callback that runs in the first half of a turn after it has been signalled. Dropping the handle invalidates it.
///
/// A turn that calls a source does not wait, so a source that is always signalled suppresses
/// [`BEFORE_WAITING`](crate::Activity::BEFORE_WAITING). A [`Port`](crate::Port) does not.
#[derive(Debug)]
#[must_use = "dropping a source invalidates it; keep it or call `detach`"]
pub struct Source(Registration);

item_verbs!(Source, SourceBuilder);

impl Source {
    /// Begins describing a source.
    #[expect(clippy::new_ret_no_self, reason = "every item is described first and then started")]
    pub fn new() -> SourceBuilder {
        SourceBuilder { modes: Modes::COMMON, name: None, order: 0, hooks: Hooks::default() }
    }

    /// Asks for one call. Repeats merge, and no run in one of the source's modes sleeps until it has been made.
    #[inline]
    pub fn signal(&self) {
        self.0.signal(Urgency::Waking);
    }

    /// Like [`signal`](Self::signal), but the loop may sleep first, as after `CFRunLoopSourceSignal`.
    pub fn signal_without_waking(&self) {
        self.0.signal(Urgency::Quiet);
    }

    /// A way to [`signal`](Self::signal) it from any thread.
    pub fn signaller(&self) -> Signaller {
        self.0.signaller()
    }
}

/// A [`Source`] that has not started.
#[must_use = "a source does nothing until it is started"]
pub struct SourceBuilder {
    modes: Modes,
    pub(crate) name: Name,
    order: i32,
    hooks: Hooks,
}

impl SourceBuilder {
    /// Signalled sources are called by ascending order, and then by who was signalled first. The default is 0.
    pub fn order(mut self, order: i32) -> Self {
        self.order = order;
        self
    }

    /// Calls `hook` on this thread, at once, for each mode that the source joins.
    pub fn on_schedule(mut self, hook: impl Fn(Mode) + 'static) -> Self {
        self.hooks.schedule = Some(Rc::new(hook));
        self
    }

    /// Calls `hook` on this thread, at once, for each mode that the source leaves, by invalidation too.
    pub fn on_cancel(mut self, hook: impl Fn(Mode) + 'static) -> Self {
        self.hooks.cancel = Some(Rc::new(hook));
        self
    }

    /// Adds the source to this thread's loop, until the handle is dropped.
    ///
    /// `callback` runs on this thread, in the source's modes, just after the signal is cleared. A nested run can
    /// re-enter it.
    #[track_caller]
    pub fn start(self, callback: impl Fn() + 'static) -> Source {
        Source(Registration::new(Kind::Source, self.order, self.modes, self.name, self.hooks, move |_| callback()))
    }
}

impl fmt::Debug for SourceBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SourceBuilder").field("modes", &self.modes).field("order", &self.order).finish_non_exhaustive()
    }
}
