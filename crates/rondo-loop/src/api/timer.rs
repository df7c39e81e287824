//! Timers.

use std::time::{Duration, Instant};

use super::registration::{OnDrop, item_verbs};
use super::run_loop::RunLoop;
use crate::ground::callout::{Name, Place};
use crate::ground::clock::Period;
use crate::ground::mode::{Change, Mode, Modes};
use crate::store::inline::LocalFn;
use crate::store::timers::{Reusable, TimerCallback, TimerKey};

/// A callback at a date on the loop's clock, once or repeatedly. Dropping the handle invalidates it.
///
/// A timer never fires early. One that falls due outside its modes fires as soon as one of them runs. A repeating
/// timer keeps its phase: after any delay it fires once and skips the periods that it missed.
///
/// The real clock is that of [`Instant`], which ignores changes to the wall clock. On Linux and macOS it stands still
/// while the machine is suspended, so a suspend postpones every timer.
#[derive(Debug)]
#[must_use = "dropping a timer invalidates it; keep it or call `detach`"]
pub struct Timer(TimerRef);

item_verbs!(Timer, TimerBuilder);

impl Timer {
    /// Begins describing a timer that fires once, `delay` after it starts.
    #[inline]
    pub fn after(delay: Duration) -> TimerBuilder {
        TimerBuilder {
            first: First::After(delay),
            period: None,
            tolerance: Duration::ZERO,
            modes: Modes::COMMON,
            name: None,
        }
    }

    /// Begins describing a timer that fires once, at `date`. A date in the past means now.
    pub fn at(date: Instant) -> TimerBuilder {
        TimerBuilder {
            first: First::At(date),
            period: None,
            tolerance: Duration::ZERO,
            modes: Modes::COMMON,
            name: None,
        }
    }

    /// Begins describing a timer that fires every `period`, first one period after it starts.
    pub fn every(period: Duration) -> TimerBuilder {
        Self::after(period).repeating(period)
    }

    /// When it is next due. `None` if it is invalid, or if the date is centuries away.
    pub fn fire_date(&self) -> Option<Instant> {
        let state = &self.0.run_loop.0;
        state.timers.borrow_mut().date(self.0.key)?.instant(state.epoch)
    }

    /// Moves its next firing to `date`, from which a repeating timer then counts. A date in the past means now.
    ///
    /// A one-shot timer is invalid after its call, even if the call gave it a new date.
    pub fn set_fire_date(&self, date: Instant) {
        let state = &self.0.run_loop.0;
        state.timers.borrow_mut().set_date(self.0.key, state.date(date));
    }

    /// How late it may fire. See [`TimerBuilder::tolerance`].
    pub fn tolerance(&self) -> Duration {
        self.0.run_loop.0.timers.borrow_mut().tolerance(self.0.key)
    }

    /// Changes how late it may fire. See [`TimerBuilder::tolerance`].
    pub fn set_tolerance(&self, tolerance: Duration) {
        self.0.run_loop.0.timers.borrow_mut().set_tolerance(self.0.key, tolerance);
    }
}

#[derive(Clone, Copy, Debug)]
enum First {
    After(Duration),
    At(Instant),
}

/// A [`Timer`] that has not started.
#[derive(Debug)]
#[must_use = "a timer does nothing until it is started"]
pub struct TimerBuilder {
    first: First,
    period: Option<Period>,
    tolerance: Duration,
    modes: Modes,
    pub(crate) name: Name,
}

impl TimerBuilder {
    /// Fires again every `period` after the first date. With a zero period it is due on every turn.
    pub fn repeating(mut self, period: Duration) -> Self {
        self.period = Some(Period::new(period));
        self
    }

    /// Lets it fire up to `tolerance` after its date, to share a wake-up. The default is zero.
    ///
    /// The loop sleeps until some timer's tolerance runs out or something else wakes it, and then fires all that are
    /// due. A repeating timer uses at most half its period, and keeps its grid.
    pub fn tolerance(mut self, tolerance: Duration) -> Self {
        self.tolerance = tolerance;
        self
    }

    /// Adds the timer to this thread's loop, until the handle is dropped.
    ///
    /// `callback` runs on this thread, in the timer's modes, and is given the timer. It may start a nested run, which
    /// does not re-enter it.
    #[inline]
    #[track_caller]
    pub fn start(self, mut callback: impl FnMut(&Timer) + 'static) -> Timer {
        let lend = |key| Timer(TimerRef { run_loop: RunLoop::current(), key, on_drop: OnDrop::Keep });
        let reusable = Box::new(Reusable { period: self.period, call: move |key| callback(&lend(key)) });
        self.register(TimerCallback::Reusable(reusable))
    }

    /// Like [`start`](Self::start), for a callback that can run only once. The timer does not repeat.
    #[inline]
    #[track_caller]
    pub fn start_once(self, callback: impl FnOnce() + 'static) -> Timer {
        self.register(TimerCallback::Once(LocalFn::local(callback)))
    }

    #[inline(always)]
    #[track_caller]
    fn register(self, callback: TimerCallback) -> Timer {
        let run_loop = RunLoop::current();
        let state = &run_loop.0;
        let date = match self.first {
            First::After(delay) => state.now().plus(delay),
            First::At(date) => state.date(date),
        };
        let membership = state.common.borrow().expand(self.modes);
        let key = state.timers.borrow_mut().insert(membership, date, Place::caller(), callback);
        if let Some(name) = self.name {
            state.timers.borrow_mut().set_name(key, name);
        }
        if !self.tolerance.is_zero() {
            state.timers.borrow_mut().set_tolerance(key, self.tolerance);
        }
        let timer = TimerRef { run_loop, key, on_drop: OnDrop::Invalidate };
        if timer.run_loop.0.has_ended() {
            timer.invalidate();
        }
        Timer(timer)
    }
}

#[derive(Debug)]
struct TimerRef {
    run_loop: RunLoop,
    key: TimerKey,
    on_drop: OnDrop,
}

impl TimerRef {
    fn change_modes(&self, change: Change) {
        let state = &self.run_loop.0;
        let mut timers = state.timers.borrow_mut();
        if let Some(membership) = timers.membership(self.key) {
            let membership = state.common.borrow().apply(membership, change);
            timers.set_membership(self.key, membership);
        }
    }

    fn is_in_mode(&self, mode: Mode) -> bool {
        self.run_loop.0.timers.borrow_mut().membership(self.key).is_some_and(|modes| modes.contains(mode))
    }

    #[inline]
    fn invalidate(&self) {
        let callback = self.run_loop.0.timers.borrow_mut().remove(self.key);
        drop(callback);
    }

    fn is_valid(&self) -> bool {
        self.run_loop.0.timers.borrow_mut().date(self.key).is_some()
    }
}

impl Drop for TimerRef {
    #[inline]
    fn drop(&mut self) {
        if self.on_drop == OnDrop::Invalidate {
            self.invalidate();
        }
    }
}
