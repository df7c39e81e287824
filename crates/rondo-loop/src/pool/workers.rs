//! A pool's threads: when they start, what they do, and when they end.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use super::queue::{JobId, Queue, Step, TimeShare};
use super::stall::StallMeter;
use crate::api::handle::Handle;
use crate::api::release_pool::autorelease_pool;
use crate::sync::lock;

/// What a [`WorkerPoolBuilder`](crate::WorkerPoolBuilder) chooses.
#[derive(Clone, Debug)]
pub(super) struct Settings {
    pub(super) name: String,
    pub(super) max_workers: usize,
    pub(super) spare_workers: usize,
    pub(super) idle_timeout: Duration,
    pub(super) stack_size: Option<usize>,
    pub(super) on_thread_start: fn(),
    pub(super) clock_owner: Option<Handle>,
}

pub(super) struct Workers<P> {
    pub(super) settings: Settings,
    state: Mutex<State<P>>,
    step_arrived: Condvar,
    jobs_made: AtomicU64,
}

struct State<P> {
    queue: Queue<P>,
    threads: usize,
    busy: usize,
    /// One for each busy thread, if the pool has spare workers.
    meters: Vec<StallMeter>,
    is_closed: bool,
}

type Locked<'a, P> = MutexGuard<'a, State<P>>;

impl<P: Copy + Ord> Workers<P> {
    pub(super) fn new(settings: Settings, share: Option<TimeShare<P>>) -> Arc<Self> {
        let state = State { queue: Queue::new(share), threads: 0, busy: 0, meters: Vec::new(), is_closed: false };
        Arc::new(Self { settings, state: state.into(), step_arrived: Condvar::new(), jobs_made: AtomicU64::new(0) })
    }

    pub(super) fn next_job_id(&self) -> JobId {
        JobId(self.jobs_made.fetch_add(1, Relaxed))
    }

    pub(super) fn with_queue<R>(&self, change: impl FnOnce(&mut Queue<P>) -> R) -> R {
        change(&mut lock(&self.state).queue)
    }

    pub(super) fn close(&self) {
        let mut state = lock(&self.state);
        state.is_closed = true;
        let _unstarted = state.queue.remove_all();
        drop(state);
        self.step_arrived.notify_all();
    }
}

impl<P: Copy + Ord + Send + 'static> Workers<P> {
    /// Takes the step out of `step`, unless the pool is closed or has no thread. The caller then drops it, unlocked.
    pub(super) fn add(
        self: &Arc<Self>,
        job: JobId,
        priority: P,
        due: Option<Instant>,
        step: &mut Option<Step>,
    ) -> io::Result<()> {
        let mut state = lock(&self.state);
        if state.is_closed {
            return Ok(());
        }
        let queued = state.queue.len() + 1;
        self.start_thread_if_needed(&mut state, queued)?;
        step.take().into_iter().for_each(|step| state.queue.push(job, priority, due, step));
        let has_idle_thread = state.threads > state.busy;
        // A worker that woke under the lock would only sleep on it again.
        drop(state);
        match due {
            // Any idle worker may be the last one left when the step is due.
            Some(_) => self.step_arrived.notify_all(),
            None if has_idle_thread => self.step_arrived.notify_one(),
            None => {}
        }
        Ok(())
    }

    /// Beyond `max_workers`, one idle thread is enough to notice a stall.
    fn start_thread_if_needed(self: &Arc<Self>, state: &mut State<P>, queued: usize) -> io::Result<()> {
        let Settings { name, max_workers, spare_workers, stack_size, .. } = &self.settings;
        let idle = state.threads - state.busy;
        let limit = if idle == 0 { max_workers.saturating_add(*spare_workers) } else { *max_workers };
        if idle < queued && state.threads < limit {
            let (workers, named) = (self.clone(), thread::Builder::new().name(name.clone()));
            let builder = if let Some(bytes) = *stack_size { named.stack_size(bytes) } else { named };
            match builder.spawn(move || workers.serve()) {
                Ok(_) => state.threads += 1,
                Err(error) if state.threads == 0 => return Err(error),
                Err(error) => log::debug!("{name} goes on with {} workers: {error}", state.threads),
            }
        }
        Ok(())
    }

    fn serve(self: Arc<Self>) {
        _ = catch_unwind(self.settings.on_thread_start);
        let (mut state, mut idle_since) = (lock(&self.state), None);
        while !state.is_closed {
            let next_due = state.queue.release_due();
            if state.queue.ready_len() > 0 && self.is_at_limit(&state) {
                state = self.wait(state, Instant::now().checked_add(StallMeter::THRESHOLD));
            } else if let Some((priority, step)) = state.queue.pop() {
                (state, idle_since) = (self.run(state, priority, step), None);
            } else {
                let end = idle_since.get_or_insert_with(Instant::now).checked_add(self.settings.idle_timeout);
                if next_due.is_none() && end.is_some_and(|end| end <= Instant::now()) {
                    break;
                }
                state = self.wait(state, next_due.or(end));
            }
        }
        state.threads -= 1;
    }

    /// Whether as many workers are computing as may.
    fn is_at_limit(&self, state: &State<P>) -> bool {
        let stalled = || state.meters.iter().filter(|meter| meter.has_stalled()).count();
        state.busy >= self.settings.max_workers && state.busy - stalled() >= self.settings.max_workers
    }

    fn wait<'a>(&self, state: Locked<'a, P>, until: Option<Instant>) -> Locked<'a, P> {
        match until.map(|until| until.saturating_duration_since(Instant::now())) {
            Some(limit) => self.step_arrived.wait_timeout(state, limit).unwrap_or_else(PoisonError::into_inner).0,
            None => self.step_arrived.wait(state).unwrap_or_else(PoisonError::into_inner),
        }
    }

    fn run<'a>(self: &'a Arc<Self>, mut state: Locked<'a, P>, priority: P, step: Step) -> Locked<'a, P> {
        let meter = (self.settings.spare_workers > 0).then(StallMeter::renew);
        let (start, queued) = (state.queue.shares_time().then(Instant::now), state.queue.ready_len());
        state.busy += 1;
        state.meters.extend(meter.clone());
        // Somebody has to watch for a stall while the rest of the queue waits.
        let needs_watcher = meter.is_some() && queued > 0 && state.busy >= self.settings.max_workers;
        if needs_watcher && self.start_thread_if_needed(&mut state, queued).is_ok() {
            self.step_arrived.notify_one();
        }
        drop(state);

        // The panic hook has reported the panic, and the worker goes on.
        _ = catch_unwind(AssertUnwindSafe(|| autorelease_pool(step)));

        let mut state = lock(&self.state);
        state.busy -= 1;
        state.meters.retain(|other| Some(other) != meter.as_ref());
        if let Some(start) = start {
            state.queue.record_time(priority, start.elapsed());
        }
        state
    }
}
