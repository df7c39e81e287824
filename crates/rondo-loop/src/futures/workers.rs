//! Threads for work that blocks. They start on demand, and end when they have been idle for a while.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;
use std::{io, thread};

use crate::api::release_pool::autorelease_pool;
use crate::api::run_loop::RunLoop;
use crate::call::{Call, CallError};
use crate::sync::lock;

const MOST_WORKERS: usize = 64;
const IDLE_LIMIT: Duration = Duration::from_secs(10);

static WORKERS: Workers = Workers::new();

/// Runs `action` on a worker thread, and returns its result as a future. Up to 64 run at once, and the rest wait in
/// order. A [`VirtualClock`](crate::VirtualClock) on the calling thread waits for it.
///
/// Dropping the [`Call`] cancels `action`, unless it has begun. The end of the process does not wait for workers.
pub fn unblock<R: Send + 'static>(action: impl FnOnce() -> R + Send + 'static) -> Call<R> {
    let (call, job) = Call::new(Some(RunLoop::current().handle().hold_clock()), action);
    WORKERS.submit(Box::new(job)).map_or_else(|error| Call::failed(CallError::NoWorker(error)), |()| call)
}

type Job = Box<dyn FnOnce() + Send>;

struct Workers {
    queue: Mutex<Queue>,
    job_arrived: Condvar,
}

struct Queue {
    jobs: VecDeque<Job>,
    threads: usize,
    busy: usize,
}

impl Workers {
    const fn new() -> Self {
        Self { queue: Mutex::new(Queue { jobs: VecDeque::new(), threads: 0, busy: 0 }), job_arrived: Condvar::new() }
    }

    fn submit(&'static self, job: Job) -> io::Result<()> {
        let mut queue = lock(&self.queue);
        if queue.busy + queue.jobs.len() >= queue.threads && queue.threads < MOST_WORKERS {
            match thread::Builder::new().name("rondo-worker".into()).spawn(|| self.serve()) {
                Ok(_) => queue.threads += 1,
                Err(error) if queue.threads == 0 => return Err(error),
                Err(error) => log::debug!("going on with {} workers: {error}", queue.threads),
            }
        }
        queue.jobs.push_back(job);
        // A worker that woke under the lock would only sleep on it again.
        drop(queue);
        self.job_arrived.notify_one();
        Ok(())
    }

    fn serve(&self) {
        let mut queue = lock(&self.queue);
        loop {
            let waited = self.job_arrived.wait_timeout_while(queue, IDLE_LIMIT, |queue| queue.jobs.is_empty());
            queue = waited.unwrap_or_else(PoisonError::into_inner).0;
            let Some(job) = queue.jobs.pop_front() else { return queue.threads -= 1 };
            queue.busy += 1;
            drop(queue);
            // A job reports its closure's panic itself. This is for one in the drop of a result that nobody wants.
            _ = catch_unwind(AssertUnwindSafe(|| autorelease_pool(job)));
            queue = lock(&self.queue);
            queue.busy -= 1;
        }
    }
}
