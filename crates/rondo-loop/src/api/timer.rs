//! Timers.

use std::fmt;
use std::marker::PhantomData;
use std::time::{Duration, Instant};

use super::registration::{OnDrop, item_verbs};
use super::run_loop::RunLoop;
use crate::clock::Period;
use crate::engine::callouts::fire_by_hand;
use crate::engine::state::State;
use crate::store::inline::LocalFn;
use crate::store::timers::{Reusable, TimerCallback, TimerKey};
use crate::vocabulary::callout::{Name, Place};
use crate::vocabulary::mode::{Change, Mode, Modes};

/// Calls a callback at a given time, once or repeatedly. Dropping the handle cancels the timer.
///
/// ```
/// use rondo_loop::{RunLoop, Timer};
/// use std::time::Duration;
///
/// let mut ticks = 0;
/// let _timer = Timer::every(Duration::from_millis(5)).start(move |timer| {
///     ticks += 1;
///     if ticks == 3 {
///         timer.invalidate();
///     }
/// });
/// RunLoop::current().run(); // It returns once the loop has no items left.
/// ```
///
/// A timer never fires early. If it falls due while the loop runs a mode that the timer is not in, it fires as soon as
/// one of its modes runs. A repeating timer does not drift: after a delay it fires once, skips the ticks that it
/// missed, and returns to its schedule.
///
/// Times are on the [loop's clock](RunLoop::now), which ignores changes to the wall clock. On Linux and macOS that
/// clock stands still while the machine is suspended, so a suspend postpones every timer.
#[must_use = "dropping a timer invalidates it; keep it or call `detach`"]
pub struct Timer(TimerRef);

item_verbs!(Timer, TimerBuilder);

impl Timer {
    /// Returns a builder for a timer that fires once, `delay` after it is started.
    #[inline]
    pub fn after(delay: Duration) -> TimerBuilder {
        TimerBuilder::new(First::After(delay))
    }

    /// Returns a builder for a timer that fires once, at `date`. A date in the past means now.
    pub fn at(date: Instant) -> TimerBuilder {
        TimerBuilder::new(First::At(date))
    }

    /// Returns a builder for a timer that fires every `period`, beginning one period after it is started.
    pub fn every(period: Duration) -> TimerBuilder {
        Self::after(period).repeating(period)
    }

    /// Returns when the timer is next due, or `None` if the timer is invalid or that is centuries away.
    pub fn fire_date(&self) -> Option<Instant> {
        self.0.with(|state, key| state.timers.borrow_mut().date(key)?.instant(state.epoch))
    }

    /// Moves the next firing to `date`. A repeating timer then counts its periods from there. A date in the past means
    /// now.
    ///
    /// A one-shot timer is invalid after its callback returns, even if the callback gave it a new date.
    pub fn set_fire_date(&self, date: Instant) {
        self.0.with(|state, key| state.timers.borrow_mut().set_date(key, state.date(date)));
    }

    /// Calls the callback now, whatever the timer's date and modes. A repeating timer keeps its next date, and a
    /// one-shot timer becomes invalid.
    ///
    /// This does nothing if the timer is invalid or its callback is running.
    pub fn fire(&self) {
        self.0.with(fire_by_hand);
    }

    /// Returns how late the timer may fire. See [`TimerBuilder::tolerance`].
    pub fn tolerance(&self) -> Duration {
        self.0.with(|state, key| state.timers.borrow_mut().tolerance(key))
    }

    /// Sets how late the timer may fire. See [`TimerBuilder::tolerance`].
    pub fn set_tolerance(&self, tolerance: Duration) {
        self.0.with(|state, key| state.timers.borrow_mut().set_tolerance(key, tolerance));
    }
}

impl fmt::Debug for Timer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (date, modes) = (self.fire_date(), self.0.membership());
        f.debug_struct("Timer").field("fire_date", &date).field("modes", &modes).finish_non_exhaustive()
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
    #[inline]
    fn new(first: First) -> Self {
        Self { first, period: None, tolerance: Duration::ZERO, modes: Modes::COMMON, name: None }
    }

    /// Makes the timer fire again every `period` after its first date. With a zero period it fires on every turn.
    pub fn repeating(mut self, period: Duration) -> Self {
        self.period = Some(Period::new(period));
        self
    }

    /// Lets the timer fire up to `tolerance` late, so that several timers can share one wake-up. The default is zero.
    ///
    /// The loop sleeps until some timer's tolerance runs out or something else wakes it, and then fires all timers that
    /// are due. A repeating timer is late by at most half its period, and stays on its schedule.
    pub fn tolerance(mut self, tolerance: Duration) -> Self {
        self.tolerance = tolerance;
        self
    }

    /// Adds the timer to this thread's loop, until the handle is dropped.
    ///
    /// `callback` runs on this thread, in the timer's modes, and is given the timer. The callback may start a nested
    /// run, during which this timer does not fire.
    #[inline]
    #[track_caller]
    pub fn start(self, mut callback: impl FnMut(&Timer) + 'static) -> Timer {
        let lend = |key| Timer(TimerRef::new(key, OnDrop::Keep));
        let reusable = Box::new(Reusable { period: self.period, call: move |key| callback(&lend(key)) });
        self.register(|| TimerCallback::Reusable(Some(reusable)))
    }

    /// Like [`start`](Self::start), for a callback that can run only once. The timer does not repeat.
    #[inline]
    #[track_caller]
    pub fn start_once(self, callback: impl FnOnce() + 'static) -> Timer {
        self.register(|| TimerCallback::Once(LocalFn::local(callback)))
    }

    /// The callback is made after the clock is read, which would otherwise wait for the copy of a fresh closure.
    #[inline(always)]
    #[track_caller]
    fn register(self, callback: impl FnOnce() -> TimerCallback) -> Timer {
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
        if state.has_ended() {
            remove(state, key);
        }
        Timer(TimerRef::new(key, OnDrop::Invalidate))
    }
}

#[inline]
fn remove(state: &State, key: TimerKey) {
    let callback = state.timers.borrow_mut().remove(key);
    drop(callback);
}

/// A timer cannot leave its thread, so it finds its loop through the thread-local instead of holding a pointer.
struct TimerRef {
    key: TimerKey,
    on_drop: OnDrop,
    run_loop: PhantomData<RunLoop>,
}

impl TimerRef {
    #[inline]
    fn new(key: TimerKey, on_drop: OnDrop) -> Self {
        Self { key, on_drop, run_loop: PhantomData }
    }

    /// Once the loop has begun to end, which invalidates its timers, the result is the default.
    #[inline]
    fn with<R: Default>(&self, action: impl FnOnce(&State, TimerKey) -> R) -> R {
        RunLoop::with_current(|run_loop| action(&run_loop.0, self.key)).unwrap_or_default()
    }

    fn membership(&self) -> Option<Modes> {
        self.with(|state, key| state.timers.borrow_mut().membership(key))
    }

    fn change_modes(&self, change: Change) {
        if let Some(old) = self.membership() {
            self.with(|state, key| {
                state.timers.borrow_mut().set_membership(key, state.common.borrow().apply(old, change));
            });
        }
    }

    fn is_in_mode(&self, mode: Mode) -> bool {
        self.membership().is_some_and(|modes| modes.contains(mode))
    }

    #[inline]
    fn invalidate(&self) {
        self.with(remove);
    }

    fn is_valid(&self) -> bool {
        self.membership().is_some()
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
