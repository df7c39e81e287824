//! Bounds a batch of work that other threads supply.

use std::time::{Duration, Instant};

const LIMIT: Duration = Duration::from_millis(2);

/// When the batch must end. Any one call may be slow, so the clock is read before each.
#[derive(Default)]
pub(crate) struct TimeBudget(Option<Instant>);

impl TimeBudget {
    /// The first call is always allowed.
    #[inline]
    pub(crate) fn allows_call(&mut self, now: Instant) -> bool {
        now < *self.0.get_or_insert_with(|| now + LIMIT)
    }
}
