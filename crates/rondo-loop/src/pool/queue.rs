//! The closures that wait for a worker, and which of them is next.

use std::collections::BTreeMap;
use std::mem;
use std::time::{Duration, Instant};

/// Neither side of a [`TimeShare`] can save up more of the workers' time than this, in seconds.
const LONGEST_LEAD: f32 = 0.05;

pub(super) type Step = Box<dyn FnOnce() + Send>;

/// Jobs of one priority are served in the order of their ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct JobId(pub(super) u64);

/// A job, and a number that orders its steps.
type StepId = (JobId, u64);

/// See [`WorkerPoolBuilder::share_time`](crate::WorkerPoolBuilder::share_time).
#[derive(Clone, Copy, Debug)]
pub(super) struct TimeShare<P> {
    pub(super) upper: P,
    pub(super) lower: P,
}

struct Delayed<P> {
    due: Instant,
    priority: P,
    step: Step,
}

pub(super) struct Queue<P> {
    ready: BTreeMap<(P, StepId), Step>,
    delayed: BTreeMap<StepId, Delayed<P>>,
    steps_added: u64,
    share: Option<TimeShare<P>>,
    /// How many more seconds the lower side of `share` has lately had than all other work.
    lead_of_lower: f32,
}

impl<P: Copy + Ord> Queue<P> {
    pub(super) fn new(share: Option<TimeShare<P>>) -> Self {
        Self { ready: BTreeMap::new(), delayed: BTreeMap::new(), steps_added: 0, share, lead_of_lower: 0.0 }
    }

    pub(super) fn len(&self) -> usize {
        self.ready.len() + self.delayed.len()
    }

    pub(super) fn ready_len(&self) -> usize {
        self.ready.len()
    }

    pub(super) fn push(&mut self, job: JobId, priority: P, due: Option<Instant>, step: Step) {
        self.steps_added += 1;
        let id = (job, self.steps_added);
        match due {
            Some(due) => drop(self.delayed.insert(id, Delayed { due, priority, step })),
            None => drop(self.ready.insert((priority, id), step)),
        }
    }

    pub(super) fn change_priority(&mut self, job: JobId, old: P, new: P) {
        self.delayed.range_mut((job, 0)..=(job, u64::MAX)).for_each(|(_, delayed)| delayed.priority = new);
        while old != new
            && let Some(((_, id), step)) = self.take_ready(job, old)
        {
            self.ready.insert((new, id), step);
        }
    }

    /// Returns the job's steps, for the caller to drop outside its lock.
    pub(super) fn remove(&mut self, job: JobId, priority: P) -> Vec<Step> {
        let delayed = self.delayed.extract_if((job, 0)..=(job, u64::MAX), |_, _| true);
        let mut steps: Vec<_> = delayed.map(|(_, delayed)| delayed.step).collect();
        steps.extend(std::iter::from_fn(|| self.take_ready(job, priority)).map(|(_, step)| step));
        steps
    }

    /// Returns all the steps, for the caller to drop outside its lock.
    pub(super) fn remove_all(&mut self) -> Self {
        mem::replace(self, Self::new(None))
    }

    fn take_ready(&mut self, job: JobId, priority: P) -> Option<((P, StepId), Step)> {
        self.ready.extract_if((priority, (job, 0))..=(priority, (job, u64::MAX)), |_, _| true).next()
    }

    /// Makes the delayed steps that are due ready, and returns when the next one is due.
    pub(super) fn release_due(&mut self) -> Option<Instant> {
        if self.delayed.is_empty() {
            return None;
        }
        let now = Instant::now();
        for (id, delayed) in self.delayed.extract_if(.., |_, delayed| delayed.due <= now) {
            self.ready.insert((delayed.priority, id), delayed.step);
        }
        self.delayed.values().map(|delayed| delayed.due).min()
    }

    pub(super) fn pop(&mut self) -> Option<(P, Step)> {
        let &(most_urgent, _) = self.ready.keys().next()?;
        let owed = self.share.filter(|share| self.lead_of_lower < 0.0 && most_urgent >= share.upper);
        let lower = owed.and_then(|share| self.ready.extract_if((share.lower, (JobId(0), 0)).., |_, _| true).next());
        lower.or_else(|| self.ready.pop_first()).map(|((priority, _), step)| (priority, step))
    }

    pub(super) fn shares_time(&self) -> bool {
        self.share.is_some()
    }

    pub(super) fn record_time(&mut self, priority: P, spent: Duration) {
        let sign = if self.share.is_some_and(|share| priority >= share.lower) { 1.0 } else { -1.0 };
        self.lead_of_lower = (self.lead_of_lower + sign * spent.as_secs_f32()).clamp(-LONGEST_LEAD, LONGEST_LEAD);
    }
}
