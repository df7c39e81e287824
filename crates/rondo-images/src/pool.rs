//! Worker threads, and the queue from which they take the most urgent work.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;
use std::{io, mem, thread};

use parking_lot::{Condvar, Mutex, MutexGuard};
use rondo_loop::Handle;
use rustc_hash::FxHashMap;

use crate::error::ImageErrorKind;
use crate::stall::{STALL, Waits};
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

/// What work is for, and so how soon it is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Picture(ImagePriority),
    /// The frames of animations wait for the pictures on screen, and share the workers' time equally with the others.
    Frame,
}

impl From<ImagePriority> for Rank {
    fn from(priority: ImagePriority) -> Self {
        Self::Picture(priority)
    }
}

/// Neither frames nor pictures save up more of the workers' time than this, in seconds.
const LONGEST_LEAD: f32 = 0.05;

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
    /// How many compute at once.
    max_workers: usize,
    /// How many more may stand in for workers that have stalled.
    max_reliefs: usize,
    new_thread: fn() -> thread::Builder,
}

#[derive(Default)]
struct State {
    /// Of the tickets that are still valid.
    priorities: FxHashMap<Ticket, Rank>,
    queue: BTreeMap<(Rank, Ticket), Work>,
    /// How many seconds more the frames have lately had than the pictures.
    lead_of_frames: f32,
    /// Work that joins the queue at a later time.
    postponed: FxHashMap<Ticket, (Instant, Work)>,
    workers: usize,
    busy: Vec<Arc<Waits>>,
    closed: bool,
}

impl State {
    /// Queues the postponed work that is due, and returns when the next is.
    fn queue_due_work(&mut self) -> Option<Instant> {
        for (ticket, (_, work)) in self.postponed.extract_if(|_, (due, _)| *due <= Instant::now()) {
            self.queue.insert((self.priorities[&ticket], ticket), work);
        }
        self.postponed.values().map(|&(due, _)| due).min()
    }

    fn take_next(&mut self) -> Option<((Rank, Ticket), Work)> {
        let &first = self.queue.keys().next()?;
        let is_turn_of_frames = self.lead_of_frames < 0.0 && first.0 != Rank::Picture(ImagePriority::Visible);
        let frame = is_turn_of_frames.then(|| self.queue.range((Rank::Frame, Ticket(0))..).next()).flatten();
        let next = frame.map_or(first, |(&place, _)| place);
        self.queue.remove_entry(&next)
    }

    fn note_time(&mut self, rank: Rank, start: Instant) {
        let spent = start.elapsed().as_secs_f32() * if rank == Rank::Frame { 1.0 } else { -1.0 };
        self.lead_of_frames = (self.lead_of_frames + spent).clamp(-LONGEST_LEAD, LONGEST_LEAD);
    }

    fn computing(&self) -> usize {
        self.busy.iter().filter(|waits| !waits.has_stalled()).count()
    }
}

impl Pool {
    pub(crate) fn new(max_workers: usize, max_reliefs: usize, new_thread: fn() -> thread::Builder) -> Arc<Self> {
        Arc::new(Self { state: Mutex::default(), work_arrived: Condvar::new(), max_workers, max_reliefs, new_thread })
    }

    pub(crate) fn max_workers(&self) -> usize {
        self.max_workers
    }

    /// Makes `ticket` valid in this pool.
    pub(crate) fn admit(&self, ticket: Ticket, rank: impl Into<Rank>) {
        self.state.lock().priorities.insert(ticket, rank.into());
    }

    pub(crate) fn set_priority(&self, ticket: Ticket, priority: ImagePriority) {
        let (priority, mut state) = (priority.into(), self.state.lock());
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
        let _postponed = state.postponed.remove(&ticket);
        drop(state);
    }

    /// Queues the next step of a job, and holds the virtual clock of `home` until it is over. Fails only if there is no
    /// worker and none can start.
    pub(crate) fn submit(
        self: &Arc<Self>,
        ticket: Ticket,
        home: &Handle,
        step: impl FnOnce() + Send + 'static,
    ) -> Result<(), ImageErrorKind> {
        self.submit_at(None, ticket, home, step)
    }

    /// As [`submit`](Self::submit), but a step with a `start` does not run before it.
    pub(crate) fn submit_at(
        self: &Arc<Self>,
        start: Option<Instant>,
        ticket: Ticket,
        home: &Handle,
        step: impl FnOnce() + Send + 'static,
    ) -> Result<(), ImageErrorKind> {
        let (hold, mut state) = (home.hold_clock(), self.state.lock());
        let Some(&priority) = state.priorities.get(&ticket) else { return Ok(()) };
        let queued = state.queue.len() + state.postponed.len() + 1;
        self.staff(&mut state, queued).map_err(|error| ImageErrorKind::NoWorker(error.into()))?;
        let work = move || {
            step();
            drop(hold);
        };
        if let Some(start) = start {
            state.postponed.insert(ticket, (start, Box::new(work)));
            // Any idle worker may be the last one left when it is due.
            self.work_arrived.notify_all();
        } else {
            state.queue.insert((priority, ticket), Box::new(work));
            drop(state);
            self.work_arrived.notify_one();
        }
        Ok(())
    }

    /// Starts a thread if `queued` steps have too few. Beyond the limit, one is enough to notice a stall.
    fn staff(self: &Arc<Self>, state: &mut State, queued: usize) -> io::Result<()> {
        let idle = state.workers - state.busy.len();
        let may_relieve = idle == 0 && state.workers < self.max_workers.saturating_add(self.max_reliefs);
        if idle < queued && (state.workers < self.max_workers || may_relieve) {
            let pool = self.clone();
            match (self.new_thread)().spawn(move || pool.serve()) {
                Ok(_) => state.workers += 1,
                Err(error) if state.workers == 0 => return Err(error),
                Err(error) => log::debug!("going on with {} image workers: {error}", state.workers),
            }
        }
        Ok(())
    }

    /// Revokes every ticket and tells the workers to end. It does not wait for them, since a provider may be stuck.
    pub(crate) fn close(&self) {
        let mut state = self.state.lock();
        state.closed = true;
        state.priorities.clear();
        let _unstarted = (mem::take(&mut state.queue), mem::take(&mut state.postponed));
        drop(state);
        self.work_arrived.notify_all();
    }

    fn serve(self: Arc<Self>) {
        if let Err(error) = step_back() {
            log::debug!("an image worker keeps its priority: {error}");
        }
        // It was born with the UI thread's priority, and may have taken that thread's core for a whole time slice.
        thread::yield_now();
        let mut state = self.state.lock();
        while !state.closed {
            let next_due = state.queue_due_work();
            if !state.queue.is_empty() && state.busy.len() >= self.max_workers && state.computing() >= self.max_workers
            {
                self.work_arrived.wait_for(&mut state, STALL);
                continue;
            }
            let Some(((rank, _), work)) = state.take_next() else {
                match next_due {
                    Some(due) => _ = self.work_arrived.wait_until(&mut state, due),
                    None => self.work_arrived.wait(&mut state),
                }
                continue;
            };
            let (waits, queued, start) = (Waits::begin(), state.queue.len(), Instant::now());
            state.busy.push(waits.clone());
            if queued > 0 && state.busy.len() >= self.max_workers && self.staff(&mut state, queued).is_ok() {
                self.work_arrived.notify_one();
            }
            // Jobs report their own panics. This is for the rest, such as one in a provider's destructor.
            MutexGuard::unlocked(&mut state, || drop(catch_unwind(AssertUnwindSafe(work))));
            state.busy.retain(|other| !Arc::ptr_eq(other, &waits));
            state.note_time(rank, start);
        }
    }
}
