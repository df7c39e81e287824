//! Telling a worker that computes from one that waits, as for a reader on a slow network. Others need not wait with it.

use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// Whoever waits for a worker looks this often whether it has stalled.
pub(crate) const STALL: Duration = Duration::from_millis(50);

thread_local! {
    static CURRENT: RefCell<Arc<Waits>> = RefCell::new(Waits::new());
}

/// How much of one piece of work has been spent waiting.
pub(crate) struct Waits(Mutex<Times>);

#[derive(Clone, Copy)]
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

impl Waits {
    fn new() -> Arc<Self> {
        Arc::new(Self(Mutex::new(Times::now())))
    }

    /// Starts this thread's count anew.
    pub(crate) fn begin() -> Arc<Self> {
        CURRENT.set(Self::new());
        Self::current()
    }

    pub(crate) fn current() -> Arc<Self> {
        CURRENT.with_borrow(Arc::clone)
    }

    pub(crate) fn during<R>(&self, wait: impl FnOnce() -> R) -> R {
        let start = Instant::now();
        self.0.lock().waiting_since = Some(start);
        let result = wait();
        let mut times = self.0.lock();
        (times.ended_waits, times.waiting_since) = (times.ended_waits + start.elapsed(), None);
        result
    }

    /// For after a wait that says nothing about those to come.
    pub(crate) fn forget(&self) {
        *self.0.lock() = Times::now();
    }

    /// Whether it is in one long wait, or its input only trickles.
    pub(crate) fn has_stalled(&self) -> bool {
        let Times { start, ended_waits, waiting_since } = *self.0.lock();
        waiting_since.is_some_and(|since| since.elapsed() >= STALL) || ended_waits >= STALL.max(start.elapsed() * 3 / 4)
    }
}

/// A reader whose time counts as its thread's waiting.
pub(crate) struct Timed<R>(R, Arc<Waits>);

impl<R> Timed<R> {
    pub(crate) fn new(reader: R) -> Self {
        Self(reader, Waits::current())
    }
}

impl<R: Read> Read for Timed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.during(|| self.0.read(buffer))
    }
}

impl<R: Seek> Seek for Timed<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.1.during(|| self.0.seek(to))
    }
}
