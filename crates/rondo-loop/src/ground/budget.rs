//! Bounds a batch of work that other threads supply.

use std::time::Duration;

use super::clock::Moment;

/// The clock is read once in this many calls, and never in a smaller batch.
const STRIDE: u32 = 32;
const LIMIT: Duration = Duration::from_millis(2);

pub(crate) struct Budget {
    calls: u32,
    end: Option<Moment>,
}

impl Budget {
    #[inline]
    pub(crate) fn new() -> Self {
        Self { calls: 0, end: None }
    }

    /// Counts a call that has been made.
    #[inline]
    pub(crate) fn allows_another(&mut self, now: impl FnOnce() -> Moment) -> bool {
        self.calls = self.calls.wrapping_add(1);
        !self.calls.is_multiple_of(STRIDE) || {
            let now = now();
            now < *self.end.get_or_insert(now.plus(LIMIT))
        }
    }
}
