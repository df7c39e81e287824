//! Observers of a run's progress.

use std::cell::RefCell;

use super::registration::{Registration, item_verbs};
use crate::store::items::{Hooks, Kind};
use crate::vocabulary::activity::Activity;
use crate::vocabulary::callout::{Callout, Name};
use crate::vocabulary::mode::{Mode, Modes};

/// A callback that the loop calls at chosen points of each turn. Dropping the handle removes it.
///
/// ```
/// use rondo_loop::{Activity, Observer, RunLoop, Timer};
/// use std::time::Duration;
///
/// let _observer = Observer::new(Activity::BEFORE_WAITING).start(|_| println!("about to sleep"));
/// let _timer = Timer::after(Duration::from_millis(1)).start_once(|| println!("awake"));
/// RunLoop::current().run();
/// ```
///
/// An observer does not keep a run going: a mode that has only observers counts as empty.
#[derive(Debug)]
#[must_use = "dropping an observer invalidates it; keep it or call `detach`"]
pub struct Observer(Registration);

item_verbs!(Observer, ObserverBuilder);

impl Observer {
    /// Returns a builder for an observer of `activities`. Finish it with [`start`](ObserverBuilder::start).
    #[expect(clippy::new_ret_no_self, reason = "every item is described first and then started")]
    pub fn new(activities: Activity) -> ObserverBuilder {
        ObserverBuilder { activities, modes: Modes::COMMON, name: None, order: 0, repeats: true }
    }
}

/// An [`Observer`] that has not started.
#[derive(Debug)]
#[must_use = "an observer does nothing until it is started"]
pub struct ObserverBuilder {
    activities: Activity,
    modes: Modes,
    name: Name,
    order: i32,
    repeats: bool,
}

impl ObserverBuilder {
    /// Sets the observer's place among those of one activity. Lower orders go first, and equal orders go by who joined
    /// the mode first. The default is 0.
    pub fn order(mut self, order: i32) -> Self {
        self.order = order;
        self
    }

    /// Invalidates the observer after its first call.
    pub fn once(mut self) -> Self {
        self.repeats = false;
        self
    }

    /// Adds the observer to this thread's loop, until the handle is dropped.
    ///
    /// `callback` runs on this thread, in the observer's modes. It may start a nested run, during which this observer
    /// is not called.
    #[track_caller]
    pub fn start(self, callback: impl FnMut(Activity) + 'static) -> Observer {
        let Self { activities, modes, name, order, repeats } = self;
        // Only this call reaches the cell, and it is never re-entered.
        let callback = RefCell::new(callback);
        let call = move |callout| {
            if let Callout::Observer(activity) = callout {
                callback.borrow_mut()(activity);
            }
        };
        Observer(Registration::new(Kind::Observer { activities, repeats }, order, modes, name, Hooks::default(), call))
    }
}
