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

/// A callback at a date on the loop's clock, once or repeatedly. Dropping the handle invalidates it.
///
/// A timer never fires early. One that falls due outside its modes fires as soon as one of them runs. A repeating
/// timer keeps its phase: after any delay it fires once and skips the periods that it missed.
///
/// The real clock is that of [`Instant`], which ignores changes to the wall clock. On Linux and macOS it stands still
/// while the machine is suspended, so a suspend postpones every timer.
#[must_use = "dropping a timer invalidates it; keep it or call `detach`"]
pub struct Timer(TimerRef);

item_verbs!(Timer, TimerBuilder);

impl Timer {
    /// Begins describing a timer that fires once, `delay` after it starts.
    #[inline]
    pub fn after(delay: Duration) -> TimerBuilder {
        TimerBuilder::new(First::After(delay))
    }

    /// Begins describing a timer that fires once, at `date`. A date in the past means now.
    pub fn at(date: Instant) -> TimerBuilder {
        TimerBuilder::new(First::At(date))
    }

    /// Begins describing a timer that fires every `period`, first one period after it starts.
    pub fn every(period: Duration) -> TimerBuilder {
        Self::after(period).repeating(period)
    }

    /// When it is next due. `None` if it is invalid, or if the date is centuries away.
    pub fn fire_date(&self) -> Option<Instant> {
        self.0.with(|state, key| state.timers.borrow_mut().date(key)?.instant(state.epoch))
    }

    /// Moves its next firing to `date`, from which a repeating timer then counts. A date in the past means now.
    ///
    /// A one-shot timer is invalid after its call, even if the call gave it a new date.
    pub fn set_fire_date(&self, date: Instant) {
        self.0.with(|state, key| state.timers.borrow_mut().set_date(key, state.date(date)));
    }

    /// Calls it now, whatever its date and modes, as `NSTimer`'s `fire` does. A repeating timer keeps its next date,
    /// and a one-shot timer is then invalid.
    ///
    /// It does nothing if the timer is invalid or in mid-callback.
    pub fn fire(&self) {
        self.0.with(fire_by_hand);
    }

    /// How late it may fire. See [`TimerBuilder::tolerance`].
    pub fn tolerance(&self) -> Duration {
        self.0.with(|state, key| state.timers.borrow_mut().tolerance(key))
    }

    /// Changes how late it may fire. See [`TimerBuilder::tolerance`].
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

/// It cannot leave its thread, so it needs no pointer to find its loop.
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
