//! Tells a worker that computes from one that waits, for example on a slow network.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::sync::lock;

thread_local! {
    static CURRENT: RefCell<StallMeter> = RefCell::new(StallMeter::new());
}

/// Measures how much of its time a piece of work spends waiting instead of computing.
///
/// In a pool that has [spare workers](crate::WorkerPoolBuilder::spare_workers), each closure starts with a new meter.
/// Wrap each call that may block in [`waiting`](Self::waiting). While the meter shows a stall, the pool runs other
/// work on a spare worker. Clones are the same meter, and compare as equal. It measures real time.
///
/// ```
/// use rondo_loop::StallMeter;
///
/// fn count_lines(path: &str) -> std::io::Result<usize> {
///     let text = StallMeter::current().waiting(|| std::fs::read_to_string(path))?;
///     Ok(text.lines().count())
/// }
/// ```
#[derive(Clone, Debug)]
pub struct StallMeter(Arc<Mutex<Times>>);

#[derive(Clone, Copy, Debug)]
struct Times {
    start: Instant,
    ended_waits: Duration,
    waiting_since: Option<Instant>,
}

impl Times {
    fn now() -> Self {
        Self { start: Instant::now(), ended_waits: Duration::ZERO, waiting_since: None }
    }
}

impl StallMeter {
    /// The shortest wait that counts as a stall. A pool that has work queued looks for stalls this often.
    pub const THRESHOLD: Duration = Duration::from_millis(50);

    fn new() -> Self {
        Self(Arc::new(Mutex::new(Times::now())))
    }

    /// Gives this thread a new meter, which readers left over from earlier work do not share.
    pub(super) fn renew() -> Self {
        CURRENT.set(Self::new());
        Self::current()
    }

    /// Returns the meter of the work that this thread is doing. Outside a pool, each thread has one meter.
    pub fn current() -> Self {
        CURRENT.try_with(|meter| meter.borrow().clone()).unwrap_or_else(|_| Self::new())
    }

    /// Calls `wait`, and counts the time that it takes as waiting.
    pub fn waiting<R>(&self, wait: impl FnOnce() -> R) -> R {
        struct End<'a>(&'a StallMeter);

        impl Drop for End<'_> {
            fn drop(&mut self) {
                let mut times = lock(&self.0.0);
                let waited = times.waiting_since.take().map_or(Duration::ZERO, |since| since.elapsed());
                times.ended_waits += waited;
            }
        }

        let mut times = lock(&self.0);
        // A wait inside another is already being counted.
        let _end = times.waiting_since.is_none().then(|| End(self));
        times.waiting_since.get_or_insert_with(Instant::now);
        drop(times);
        wait()
    }

    /// Forgets the waits so far. Call it after a wait that says nothing about the rest of the work.
    pub fn reset(&self) {
        *lock(&self.0) = Times::now();
    }

    /// Returns whether the work is in a wait that has reached [`THRESHOLD`](Self::THRESHOLD), or its earlier waits add
    /// up to that and to three quarters of its time.
    pub fn has_stalled(&self) -> bool {
        let Times { start, ended_waits, waiting_since } = *lock(&self.0);
        waiting_since.is_some_and(|since| since.elapsed() >= Self::THRESHOLD)
            || ended_waits >= Self::THRESHOLD.max(start.elapsed() * 3 / 4)
    }
}

impl PartialEq for StallMeter {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for StallMeter {}
