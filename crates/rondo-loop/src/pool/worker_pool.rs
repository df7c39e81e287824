//! The pool's public face, and the shared pool behind `unblock`.

use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock};
use std::{fmt, io};

use super::job::PoolJob;
use super::workers::Workers;
use crate::call::Call;

const UNBLOCK_WORKERS: NonZeroUsize = NonZeroUsize::new(64).unwrap();

/// Runs `action` on a worker thread, and returns its result as a future.
///
/// Use it for anything that would block the loop, such as reading a file. It runs on a [`WorkerPool`] that the whole
/// process shares: up to 64 actions run at once, and the rest wait in order. A [`VirtualClock`](crate::VirtualClock)
/// on the calling thread waits for the action.
///
/// Dropping the [`Call`] cancels `action`, unless it has begun. The end of the process does not wait for workers.
///
/// ```
/// use rondo_loop::{RunLoop, unblock};
///
/// let sum = RunLoop::current().block_on(unblock(|| (1..=100).sum::<u32>()))??;
/// assert_eq!(sum, 5050);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn unblock<R: Send + 'static>(action: impl FnOnce() -> R + Send + 'static) -> Call<R> {
    static SHARED: LazyLock<WorkerPool> =
        LazyLock::new(|| WorkerPool::builder("rondo-worker").max_workers(UNBLOCK_WORKERS).build());
    SHARED.call(action)
}

/// Threads that run closures from one queue, the most urgent first.
///
/// For an occasional blocking call, [`unblock`] is enough. Make a pool of your own to limit how much runs at once, or
/// to give work priorities. `P` is the type of the priorities, and **the least value is the most urgent**. A pool
/// without priorities is a `WorkerPool<()>`.
///
/// Threads start when there is work for them. An idle thread sleeps until more work comes or its [idle
/// timeout](crate::WorkerPoolBuilder::idle_timeout) ends it. Each closure runs inside an
/// [`autorelease_pool`](crate::autorelease_pool), and a panic ends only that closure. Dropping the pool
/// [closes](Self::close) it.
///
/// ```
/// use rondo_loop::{RunLoop, WorkerPool};
/// use std::num::NonZeroUsize;
///
/// // With one worker, the closures run one after another, in order.
/// let database: WorkerPool = WorkerPool::builder("database").max_workers(NonZeroUsize::MIN).build();
/// database.post(|| println!("saved"))?;
/// let rows = database.call(|| 42);
/// assert_eq!(RunLoop::current().block_on(rows)??, 42);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "dropping a pool cancels its queued work"]
pub struct WorkerPool<P: Copy + Ord = ()>(pub(super) Arc<Workers<P>>);

impl<P: Copy + Ord> WorkerPool<P> {
    /// Returns how many closures may compute at once.
    pub fn max_workers(&self) -> usize {
        self.0.settings.max_workers
    }

    /// Makes a place in the queue, behind all existing jobs of the same priority. Post closures to the result.
    pub fn job(&self, priority: P) -> PoolJob<P> {
        PoolJob::new(&self.0, priority)
    }

    /// Drops all queued closures, and any that are posted later. Each thread ends once its present closure returns.
    /// This does not wait for the threads, because a closure may be stuck.
    pub fn close(&self) {
        self.0.close();
    }
}

impl<P: Copy + Ord + Default + Send + 'static> WorkerPool<P> {
    /// Queues `action` to run on a worker, at the default priority. To be able to cancel it, use a [`job`](Self::job).
    ///
    /// # Errors
    /// The pool has no thread, and the system could not start one. `action` is dropped.
    pub fn post(&self, action: impl FnOnce() + Send + 'static) -> io::Result<()> {
        self.with_detached_job(|job| job.post(action))
    }

    /// Queues `action` at the default priority, and returns its result as a future. Dropping the [`Call`] cancels
    /// `action`, unless it has begun. A [`VirtualClock`](crate::VirtualClock) on the calling thread waits for it.
    pub fn call<R: Send + 'static>(&self, action: impl FnOnce() -> R + Send + 'static) -> Call<R> {
        self.with_detached_job(|job| job.call(action))
    }

    fn with_detached_job<R>(&self, post: impl FnOnce(&PoolJob<P>) -> R) -> R {
        let job = self.job(P::default());
        let result = post(&job);
        job.detach();
        result
    }
}

impl<P: Copy + Ord> Drop for WorkerPool<P> {
    fn drop(&mut self) {
        self.close();
    }
}

impl<P: Copy + Ord> fmt::Debug for WorkerPool<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WorkerPool").field(&self.0.settings.name).finish()
    }
}
