//! Worker threads, and the queue from which they take the most urgent work.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{io, mem, thread};

use parking_lot::{Condvar, Mutex, MutexGuard};
use rustc_hash::FxHashMap;

use crate::worker_priority::step_back;

/// How soon a picture is needed. The more urgent compares as less, and equals are served in the order of their arrival.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ImagePriority {
    /// It is on screen.
    Visible,
    /// It is this many pixels from coming into view. The nearest is first.
    Ahead(u32),
    /// It may be needed some time.
    Prefetch,
}

/// A place in the queue, which a job keeps through all its steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Ticket(u64);

impl Ticket {
    /// A ticket that comes after all earlier ones.
    pub(crate) fn next() -> Self {
        static ISSUED: AtomicU64 = AtomicU64::new(0);
        Self(ISSUED.fetch_add(1, Ordering::Relaxed))
    }
}

type Work = Box<dyn FnOnce() + Send>;

pub(crate) struct Pool {
    state: Mutex<State>,
    work_arrived: Condvar,
    max_workers: usize,
    new_thread: fn() -> thread::Builder,
}

#[derive(Default)]
struct State {
    /// Of the tickets that are still valid.
    priorities: FxHashMap<Ticket, ImagePriority>,
    queue: BTreeMap<(ImagePriority, Ticket), Work>,
    workers: usize,
    busy_workers: usize,
    closed: bool,
}

impl Pool {
    pub(crate) fn new(max_workers: usize, new_thread: fn() -> thread::Builder) -> Arc<Self> {
        Arc::new(Self { state: Mutex::default(), work_arrived: Condvar::new(), max_workers, new_thread })
    }

    /// Makes `ticket` valid in this pool.
    pub(crate) fn admit(&self, ticket: Ticket, priority: ImagePriority) {
        self.state.lock().priorities.insert(ticket, priority);
    }

    pub(crate) fn set_priority(&self, ticket: Ticket, priority: ImagePriority) {
        let mut state = self.state.lock();
        if let Some(old) = state.priorities.get_mut(&ticket).map(|current| mem::replace(current, priority))
            && let Some(work) = state.queue.remove(&(old, ticket))
        {
            state.queue.insert((priority, ticket), work);
        }
    }

    /// Drops the work that is queued under `ticket`, and any that is submitted under it later.
    pub(crate) fn revoke(&self, ticket: Ticket) {
        let mut state = self.state.lock();
        let _unstarted = state.priorities.remove(&ticket).and_then(|priority| state.queue.remove(&(priority, ticket)));
        drop(state);
    }

    /// Queues the next step of a job. Fails only if there is no worker and none can start.
    pub(crate) fn submit(self: &Arc<Self>, ticket: Ticket, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
        let mut state = self.state.lock();
        let Some(&priority) = state.priorities.get(&ticket) else { return Ok(()) };
        if state.workers < self.max_workers && state.busy_workers + state.queue.len() >= state.workers {
            let pool = self.clone();
            match (self.new_thread)().spawn(move || pool.serve()) {
                Ok(_) => state.workers += 1,
                Err(error) if state.workers == 0 => return Err(error),
                Err(error) => log::debug!("going on with {} image workers: {error}", state.workers),
            }
        }
        state.queue.insert((priority, ticket), Box::new(work));
        drop(state);
        self.work_arrived.notify_one();
        Ok(())
    }

    /// Revokes every ticket and tells the workers to end. It does not wait for them, since a provider may be stuck.
    pub(crate) fn close(&self) {
        let mut state = self.state.lock();
        state.closed = true;
        state.priorities.clear();
        let _unstarted = mem::take(&mut state.queue);
        drop(state);
        self.work_arrived.notify_all();
    }

    fn serve(&self) {
        if let Err(error) = step_back() {
            log::debug!("an image worker keeps its priority: {error}");
        }
        // It was born with the UI thread's priority, and may have taken that thread's core for a whole time slice.
        thread::yield_now();
        let mut state = self.state.lock();
        while !state.closed {
            let Some((_, work)) = state.queue.pop_first() else {
                self.work_arrived.wait(&mut state);
                continue;
            };
            state.busy_workers += 1;
            // Jobs report their own panics. This is for the rest, such as one in a provider's destructor.
            MutexGuard::unlocked(&mut state, || drop(catch_unwind(AssertUnwindSafe(work))));
            state.busy_workers -= 1;
        }
    }
}
