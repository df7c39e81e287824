//! Choosing a pool's settings.

use std::num::NonZeroUsize;
use std::thread;
use std::time::Duration;

use super::queue::TimeShare;
use super::worker_pool::WorkerPool;
use super::workers::{Settings, Workers};
use crate::api::handle::Handle;

const DEFAULT_IDLE_TIMEOUT: Duration = Duration::from_secs(10);

/// The settings of a [`WorkerPool`] that has not been built yet. See [`WorkerPool::builder`].
#[derive(Clone, Debug)]
#[must_use = "call `build`"]
pub struct WorkerPoolBuilder<P = ()> {
    settings: Settings,
    max_workers: Option<NonZeroUsize>,
    share: Option<TimeShare<P>>,
}

impl<P: Copy + Ord> WorkerPool<P> {
    /// Begins a pool whose threads have this name, less any NUL characters.
    pub fn builder(name: &str) -> WorkerPoolBuilder<P> {
        let settings = Settings {
            name: name.replace('\0', ""),
            max_workers: 1,
            spare_workers: 0,
            idle_timeout: DEFAULT_IDLE_TIMEOUT,
            stack_size: None,
            on_thread_start: || (),
            clock_owner: None,
        };
        WorkerPoolBuilder { settings, max_workers: None, share: None }
    }
}

impl<P: Copy + Ord> WorkerPoolBuilder<P> {
    /// Sets how many closures may compute at once. The default is the number of cores.
    pub fn max_workers(self, count: NonZeroUsize) -> Self {
        Self { max_workers: Some(count), ..self }
    }

    /// Allows up to `count` more threads, which stand in for workers that have stalled. The default is none.
    ///
    /// A closure reports its waits through its [`StallMeter`](crate::StallMeter).
    pub fn spare_workers(mut self, count: usize) -> Self {
        self.settings.spare_workers = count;
        self
    }

    /// Sets how long a thread waits for more work before it ends. The default is 10 seconds. With [`Duration::MAX`],
    /// threads stay until the pool is closed.
    pub fn idle_timeout(mut self, timeout: Duration) -> Self {
        self.settings.idle_timeout = timeout;
        self
    }

    /// Sets the size of each thread's stack, in bytes. The default is that of [`std::thread`].
    pub fn stack_size(mut self, bytes: usize) -> Self {
        self.settings.stack_size = Some(bytes);
        self
    }

    /// Calls `prepare` on each new thread before its first closure, for example to lower the thread's priority.
    pub fn on_thread_start(mut self, prepare: fn()) -> Self {
        self.settings.on_thread_start = prepare;
        self
    }

    /// Makes a [`VirtualClock`](crate::VirtualClock) on `run_loop` wait for every closure of this pool, whichever
    /// thread posted it. Without this, only the closures of `call` are waited for, by the caller's clock.
    pub fn hold_clock_of(mut self, run_loop: Handle) -> Self {
        self.settings.clock_owner = Some(run_loop);
        self
    }

    /// Keeps work of low priority from starving.
    ///
    /// Work of priority `lower`, and all that is less urgent, then gets half of the workers' time while it competes
    /// with work from `upper` down to it. Work that is more urgent than `upper` still always goes first.
    pub fn share_time(self, upper: P, lower: P) -> Self {
        Self { share: Some(TimeShare { upper, lower }), ..self }
    }

    /// Makes the pool. No thread starts until there is work.
    pub fn build(self) -> WorkerPool<P> {
        let max_workers = self.max_workers.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
        WorkerPool(Workers::new(Settings { max_workers, ..self.settings }, self.share))
    }
}
