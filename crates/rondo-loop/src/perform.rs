//! Closures that run once, later, and can be cancelled singly or by key: Foundation's `performSelector` family.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::rc::{Rc, Weak};
use std::time::Duration;

use crate::api::registration::builder_verbs;
use crate::api::run_loop::RunLoop;
use crate::api::source::Source;
use crate::api::timer::Timer;
use crate::vocabulary::callout::{Callout, Label, Name, Place};
use crate::vocabulary::mode::Modes;

/// A closure that will run once, later, unless it is cancelled. Dropping the handle cancels it.
///
/// ```
/// use rondo_loop::{Perform, PerformKey, RunLoop};
/// use std::time::Duration;
///
/// // Search only once the typing has paused.
/// let search = PerformKey::new();
/// for text in ["r", "ru", "run"] {
///     search.cancel_all();
///     Perform::after(Duration::from_millis(5)).key(&search).start(move || assert_eq!(text, "run")).detach();
/// }
/// RunLoop::current().run();
/// ```
#[derive(Debug)]
#[must_use = "dropping a perform cancels it; keep it or call `detach`"]
pub struct Perform(Weak<Pending>);

impl Perform {
    /// Calls `action` at once and returns its result. Traces and the watchdog see it as a callback of this thread's
    /// loop.
    #[track_caller]
    pub fn now<R>(action: impl FnOnce() -> R) -> R {
        let place = Place::caller();
        RunLoop::current().0.call_out(Callout::Block, || Label::Place(place), action)
    }

    /// Returns a builder for a closure that runs after `delay`, as a one-shot [`Timer`] does. Even with no delay, it
    /// runs from the loop and not inside `start`.
    pub fn after(delay: Duration) -> PerformBuilder {
        PerformBuilder { when: When::After(delay), modes: Modes::COMMON, name: None, key: None }
    }

    /// Returns a builder for a closure that runs in the next turn, as a signalled [`Source`] does. Lower orders go
    /// first, and equal orders go oldest first.
    pub fn ordered(order: i32) -> PerformBuilder {
        PerformBuilder { when: When::Ordered(order), modes: Modes::COMMON, name: None, key: None }
    }

    /// Drops the closure, unless it has begun.
    pub fn cancel(&self) {
        self.0.upgrade().inspect(|pending| pending.withdraw());
    }

    /// Returns whether the closure has neither begun nor been cancelled.
    pub fn is_pending(&self) -> bool {
        self.0.upgrade().is_some_and(|pending| pending.trigger.borrow().is_some())
    }

    /// Gives up the handle and lets the closure run. Its key can still cancel it.
    pub fn detach(mut self) {
        self.0 = Weak::new();
    }
}

impl Drop for Perform {
    fn drop(&mut self) {
        self.cancel();
    }
}

#[derive(Clone, Copy, Debug)]
enum When {
    After(Duration),
    Ordered(i32),
}

/// A [`Perform`] that has not started.
#[derive(Debug)]
#[must_use = "a perform does nothing until it is started"]
pub struct PerformBuilder {
    when: When,
    modes: Modes,
    name: Name,
    key: Option<PerformKey>,
}

impl PerformBuilder {
    builder_verbs!();

    /// Files the perform under `key`, so that [`PerformKey::cancel_all`] cancels it.
    pub fn key(mut self, key: &PerformKey) -> Self {
        self.key = Some(key.clone());
        self
    }

    /// Schedules `action` on this thread's loop, until the handle is dropped.
    ///
    /// `action` runs on this thread, in the perform's modes, and may start a nested run. Those modes do not count as
    /// empty until it has run.
    #[track_caller]
    pub fn start(self, action: impl FnOnce() + 'static) -> Perform {
        let pending = Rc::new_cyclic(|pending| Pending {
            trigger: RefCell::new(None),
            key: self.key.map(|key| (key.0.add(pending.clone()), key)),
        });
        let (own, action) = (pending.clone(), Cell::new(Some(action)));
        let run = move || {
            own.withdraw();
            action.take().into_iter().for_each(|action| action());
        };
        let trigger = match self.when {
            When::After(delay) => {
                let mut timer = Timer::after(delay).in_modes(self.modes);
                timer.name = self.name;
                Trigger::Timer { _timer: timer.start_once(run) }
            }
            When::Ordered(order) => {
                let mut source = Source::new().order(order).in_modes(self.modes);
                source.name = self.name;
                let source = source.start(run);
                source.signal();
                Trigger::Source { _source: source }
            }
        };
        pending.trigger.replace(Some(trigger));
        Perform(Rc::downgrade(&pending))
    }
}

/// The item that will call a perform, until this is dropped.
enum Trigger {
    Timer { _timer: Timer },
    Source { _source: Source },
}

/// Owned by the trigger's callback, and so by the loop.
struct Pending {
    trigger: RefCell<Option<Trigger>>,
    key: Option<(u64, PerformKey)>,
}

impl Pending {
    fn withdraw(&self) {
        self.leave_key();
        drop(self.trigger.take());
    }

    fn leave_key(&self) {
        if let Some((id, key)) = &self.key {
            key.0.members.borrow_mut().remove(id);
        }
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.leave_key();
    }
}

/// Groups [`Perform`]s so that they can be cancelled together. Clones are the same key, and dropping a key cancels
/// nothing.
#[derive(Clone, Default)]
pub struct PerformKey(Rc<Members>);

#[derive(Default)]
struct Members {
    members: RefCell<BTreeMap<u64, Weak<Pending>>>,
    last_id: Cell<u64>,
}

impl Members {
    fn add(&self, pending: Weak<Pending>) -> u64 {
        self.last_id.update(|id| id + 1);
        self.members.borrow_mut().insert(self.last_id.get(), pending);
        self.last_id.get()
    }
}

impl PerformKey {
    /// Makes a key with no performs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Cancels every pending perform that has this key, delayed or ordered.
    pub fn cancel_all(&self) {
        let members: Vec<_> = self.0.members.borrow().values().cloned().collect();
        members.iter().filter_map(Weak::upgrade).for_each(|pending| pending.withdraw());
    }

    /// Returns how many pending performs have this key.
    pub fn pending(&self) -> usize {
        self.0.members.borrow().len()
    }
}

impl fmt::Debug for PerformKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PerformKey").field("pending", &self.pending()).finish()
    }
}
