//! A place in a pool's queue.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fmt, io};

use super::queue::{JobId, Step};
use super::workers::Workers;
use crate::api::handle::Handle;
use crate::api::run_loop::RunLoop;
use crate::call::{Call, CallError, Destination};
use crate::clock::CENTURY;
use crate::sync::lock;

/// A place in the queue of a [`WorkerPool`](crate::WorkerPool), with a priority that can change.
///
/// Make one with [`WorkerPool::job`](crate::WorkerPool::job), and post closures to it from any thread. Jobs of equal
/// priority are served in the order in which they were made. So work that is done in several steps keeps its place:
/// its second step goes ahead of the first step of a younger job. A job's closures start in order, but those that are
/// queued together may run at the same time.
///
/// Dropping a job [cancels](Self::cancel) it.
///
/// ```
/// use rondo_loop::{RunLoop, WorkerPool};
///
/// #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
/// enum Need { Now, Later }
///
/// let pool = WorkerPool::builder("search").build();
/// let job = pool.job(Need::Later);
/// let matches = job.call(|| "run loop".matches('o').count());
/// job.set_priority(Need::Now); // The user has asked for it.
/// assert_eq!(RunLoop::current().block_on(matches)??, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "dropping a job cancels it; keep it or call `detach`"]
pub struct PoolJob<P: Copy + Ord = ()> {
    workers: Arc<Workers<P>>,
    id: JobId,
    /// `None` once the job is cancelled. It is locked before the pool is.
    priority: Mutex<Option<P>>,
}

impl<P: Copy + Ord> PoolJob<P> {
    pub(super) fn new(workers: &Arc<Workers<P>>, priority: P) -> Self {
        Self { workers: workers.clone(), id: workers.next_job_id(), priority: Mutex::new(Some(priority)) }
    }

    /// Changes the priority of the job's queued closures, and of those that are posted later.
    pub fn set_priority(&self, priority: P) {
        if let Some(current) = &mut *lock(&self.priority) {
            self.workers.with_queue(|queue| queue.change_priority(self.id, *current, priority));
            *current = priority;
        }
    }

    /// Drops the job's queued closures, and any that are posted later. A closure that has started runs to its end.
    pub fn cancel(&self) {
        let priority = lock(&self.priority).take();
        let _unstarted = priority.map(|priority| self.workers.with_queue(|queue| queue.remove(self.id, priority)));
    }

    /// Gives up the handle and lets the job's queued closures run.
    pub fn detach(self) {
        lock(&self.priority).take();
    }
}

impl<P: Copy + Ord + Send + 'static> PoolJob<P> {
    /// Queues `step` to run on a worker. If the job is cancelled or the pool is closed, `step` is dropped instead.
    ///
    /// # Errors
    /// The pool has no thread, and the system could not start one. `step` is dropped.
    pub fn post(&self, step: impl FnOnce() + Send + 'static) -> io::Result<()> {
        self.add(None, step)
    }

    /// Like [`post`](Self::post), but `step` joins the queue only after `delay`, and takes up no worker until then.
    /// The delay is in real time, even under a [`VirtualClock`](crate::VirtualClock).
    pub fn post_after(&self, delay: Duration, step: impl FnOnce() + Send + 'static) -> io::Result<()> {
        self.add(Some(Instant::now() + delay.min(CENTURY)), step)
    }

    /// [Posts](Self::post) `action`, and returns its result as a future. A [`VirtualClock`](crate::VirtualClock) on
    /// the calling thread waits for it.
    pub fn call<R: Send + 'static>(&self, action: impl FnOnce() -> R + Send + 'static) -> Call<R> {
        let (call, step) = Call::new(Destination::Pool, Some(RunLoop::current().handle().hold_clock()), action);
        self.post(step).map_or_else(|error| Call::failed(CallError::NoWorker(error)), |()| call)
    }

    fn add(&self, due: Option<Instant>, step: impl FnOnce() + Send + 'static) -> io::Result<()> {
        let hold = self.workers.settings.clock_owner.as_ref().map(Handle::hold_clock);
        let mut step: Option<Step> = Some(Box::new(move || {
            step();
            drop(hold);
        }));
        // Declared after `step`, so that a refused step is dropped after the lock is released.
        let priority = lock(&self.priority);
        priority.map_or(Ok(()), |priority| self.workers.add(self.id, priority, due, &mut step))
    }
}

impl<P: Copy + Ord> Drop for PoolJob<P> {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl<P: Copy + Ord> fmt::Debug for PoolJob<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PoolJob").field(&self.id.0).finish()
    }
}
