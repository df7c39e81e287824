//! The loop's idea of time.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// Stands in for longer durations, which would overflow an `Instant`.
pub(crate) const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);

/// Where a loop reads the time. A [`Waiter`](crate::Waiter) supplies it.
#[derive(Clone, Debug)]
pub struct Clock(Option<Rc<Cell<Instant>>>);

impl Clock {
    /// Returns the real, monotonic clock of [`Instant::now`].
    pub fn system() -> Self {
        Self(None)
    }

    /// Returns a clock that shows whatever `now` holds. Never set `now` back.
    pub fn manual(now: Rc<Cell<Instant>>) -> Self {
        Self(Some(now))
    }

    /// Returns the time on this clock.
    #[inline]
    pub fn now(&self) -> Instant {
        self.0.as_ref().map_or_else(Instant::now, |now| now.get())
    }

    pub(crate) fn is_manual(&self) -> bool {
        self.0.is_some()
    }
}

/// Nanoseconds since a loop's epoch: half the size of an `Instant`, and its arithmetic saturates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment(u64);

impl Moment {
    pub(crate) const EPOCH: Self = Self(0);
    /// Stands for every date more than 584 years away. It never comes.
    pub(crate) const NEVER: Self = Self(u64::MAX);

    #[inline]
    pub(crate) fn of(instant: Instant, epoch: Instant) -> Self {
        Self::EPOCH.plus(instant.saturating_duration_since(epoch))
    }

    #[inline]
    pub(crate) fn nanos(self) -> u64 {
        self.0
    }

    pub(crate) fn instant(self, epoch: Instant) -> Option<Instant> {
        if self == Self::NEVER { None } else { epoch.checked_add(Duration::from_nanos(self.0)) }
    }

    #[inline]
    pub(crate) fn plus(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(Period::nanos(duration)))
    }

    /// The first of `self + n * period` that is later than `now`.
    pub(crate) fn next_after(self, now: Self, period: Period) -> Self {
        let periods = (now.0.saturating_sub(self.0) / period.0).saturating_add(1);
        Self(self.0.saturating_add(periods.saturating_mul(period.0.get())))
    }
}

/// The interval of a repeating timer: at least a nanosecond, so that its date always moves on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Period(std::num::NonZeroU64);

impl Period {
    pub(crate) fn new(duration: Duration) -> Self {
        Self(Self::nanos(duration).try_into().unwrap_or(std::num::NonZeroU64::MIN))
    }

    pub(crate) fn duration(self) -> Duration {
        Duration::from_nanos(self.0.get())
    }

    #[inline]
    fn nanos(duration: Duration) -> u64 {
        duration.as_nanos().try_into().unwrap_or(u64::MAX)
    }
}
