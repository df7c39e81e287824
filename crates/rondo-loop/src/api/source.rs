//! Signalled sources: CFRunLoop's version 0.

use std::fmt;
use std::rc::Rc;

use super::registration::{Registration, item_verbs};
use super::signaller::Signaller;
use crate::store::items::{Hooks, Kind};
use crate::vocabulary::callout::{Name, Urgency};
use crate::vocabulary::mode::{Mode, Modes};

/// A callback that the loop calls after you [`signal`](Self::signal) it. Dropping the handle removes it.
///
/// Several signals are answered by one call, so a source suits work that many changes ask for, but that should be done
/// once.
///
/// ```
/// use rondo_loop::{RunLoop, Source};
///
/// let save = Source::new().start(|| {
///     println!("saving once");
///     RunLoop::current().stop();
/// });
/// save.signal();
/// save.signal();
/// RunLoop::current().run();
/// ```
///
/// Sources are called in the first half of a turn, and such a turn does not wait. So a source that is always signalled
/// keeps [`BEFORE_WAITING`](crate::Activity::BEFORE_WAITING) observers from being called. A [`Port`](crate::Port) does
/// not have that effect.
#[derive(Debug)]
#[must_use = "dropping a source invalidates it; keep it or call `detach`"]
pub struct Source(Registration);

item_verbs!(Source, SourceBuilder);

impl Source {
    /// Returns a builder for a source. Finish it with [`start`](SourceBuilder::start).
    #[expect(clippy::new_ret_no_self, reason = "every item is described first and then started")]
    pub fn new() -> SourceBuilder {
        SourceBuilder { modes: Modes::COMMON, name: None, order: 0, hooks: Hooks::default() }
    }

    /// Has the loop call the source once, before it next sleeps in one of the source's modes. Further signals before
    /// that call change nothing.
    #[inline]
    pub fn signal(&self) {
        self.0.signal(Urgency::Waking);
    }

    /// Like [`signal`](Self::signal), but the loop may sleep first, as after `CFRunLoopSourceSignal`.
    pub fn signal_without_waking(&self) {
        self.0.signal(Urgency::Quiet);
    }

    /// Returns a value that can [`signal`](Self::signal) this source from any thread.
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
    /// Sets the source's place among those that are called in one turn. Lower orders go first, and equal orders go by
    /// who was signalled first. The default is 0.
    pub fn order(mut self, order: i32) -> Self {
        self.order = order;
        self
    }

    /// Calls `hook` whenever the source joins a mode, inside the call that adds it.
    pub fn on_schedule(mut self, hook: impl Fn(Mode) + 'static) -> Self {
        self.hooks.schedule = Some(Rc::new(hook));
        self
    }

    /// Calls `hook` whenever the source leaves a mode, inside the call that removes or invalidates it.
    pub fn on_cancel(mut self, hook: impl Fn(Mode) + 'static) -> Self {
        self.hooks.cancel = Some(Rc::new(hook));
        self
    }

    /// Adds the source to this thread's loop, until the handle is dropped.
    ///
    /// `callback` runs on this thread, in the source's modes. The signal is cleared just before, so the callback may
    /// signal the source again. If it does and then starts a nested run, that run calls it again.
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
