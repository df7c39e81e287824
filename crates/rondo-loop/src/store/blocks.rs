//! The FIFO queue of blocks.
//!
//! Neighbours that name the same modes share a *segment*. Matching, taking and crossing threads all move whole
//! segments, so their cost does not grow with the number of blocks.

use std::collections::VecDeque;
use std::mem;

use super::job::{LocalJob, SendJob};
use crate::vocabulary::callout::{Place, Urgency};
use crate::vocabulary::mode::{ModeFilter, Modes};

/// The largest buffer kept for reuse, in blocks. A burst beyond it gives its memory back.
const SPARE_LIMIT: usize = 1 << 14;

pub(crate) struct Segment<Jobs> {
    pub(crate) modes: Modes,
    pub(crate) urgency: Urgency,
    pub(crate) jobs: Jobs,
}

/// Blocks from one side of the thread boundary, in the order in which they were posted.
pub(crate) struct Posts<J> {
    segments: Vec<Segment<VecDeque<J>>>,
    spare: VecDeque<J>,
}

impl<J> Default for Posts<J> {
    fn default() -> Self {
        Self { segments: Vec::new(), spare: VecDeque::new() }
    }
}

impl<J> Posts<J> {
    #[inline]
    pub(crate) fn push(&mut self, modes: Modes, urgency: Urgency, job: impl FnOnce() -> J) {
        let jobs = match self.segments.last_mut() {
            Some(last) if last.urgency == urgency && last.modes == modes && last.jobs.len() < last.jobs.capacity() => {
                &mut last.jobs
            }
            _ => self.make_room(modes, urgency),
        };
        jobs.push_back(job());
    }

    #[inline(never)]
    fn make_room(&mut self, modes: Modes, urgency: Urgency) -> &mut VecDeque<J> {
        let last = self.segments.pop_if(|last| last.urgency == urgency && last.modes == modes);
        let mut jobs = last.map_or_else(|| mem::take(&mut self.spare), |last| last.jobs);
        jobs.reserve(1);
        &mut self.segments.push_mut(Segment { modes, urgency, jobs }).jobs
    }

    fn move_to(&mut self, queue: &mut Vec<Segment<Jobs>>, wrap: fn(VecDeque<J>) -> Jobs) {
        let convert = |Segment { modes, urgency, jobs }| Segment { modes, urgency, jobs: wrap(jobs) };
        queue.extend(self.segments.drain(..).map(convert));
    }
}

fn keep_better<J>(spare: &mut VecDeque<J>, used: VecDeque<J>) {
    if (spare.capacity()..=SPARE_LIMIT).contains(&used.capacity()) {
        *spare = used;
    }
}

pub(crate) enum Jobs {
    Local(VecDeque<LocalJob>),
    Sent(VecDeque<SendJob>),
}

impl Jobs {
    fn is_empty(&self) -> bool {
        match self {
            Self::Local(jobs) => jobs.is_empty(),
            Self::Sent(jobs) => jobs.is_empty(),
        }
    }
}

impl Segment<Jobs> {
    /// Takes over the blocks of the segment after it, if the two are alike.
    fn absorb(&mut self, later: &mut Self) -> bool {
        if later.urgency == self.urgency && later.modes == self.modes {
            match (&mut self.jobs, &mut later.jobs) {
                (Jobs::Local(own), Jobs::Local(later)) => own.append(later),
                (Jobs::Sent(own), Jobs::Sent(later)) => own.append(later),
                _ => {}
            }
        }
        later.jobs.is_empty()
    }
}

/// Segments that have been taken out to run.
pub(crate) type Batch = Vec<Segment<Jobs>>;

#[derive(Default)]
pub(crate) struct BlockQueue {
    /// Everything here is older than everything in `newest`.
    older: Vec<Segment<Jobs>>,
    newest: Posts<LocalJob>,
    /// The last filter, and how many of `older` it has passed over, so that each turn does not look at them again.
    passed: Option<(ModeFilter, usize)>,
    spare_batch: Batch,
    spare_sent: VecDeque<SendJob>,
}

impl BlockQueue {
    #[inline]
    pub(crate) fn push(&mut self, modes: Modes, urgency: Urgency, job: impl FnOnce() -> LocalJob) {
        self.newest.push(modes, urgency, job);
    }

    /// Appends blocks from other threads, and leaves those a used buffer to fill next.
    pub(crate) fn receive(&mut self, sent: &mut Posts<SendJob>) {
        self.newest.move_to(&mut self.older, Jobs::Local);
        sent.move_to(&mut self.older, Jobs::Sent);
        if sent.spare.capacity() == 0 {
            mem::swap(&mut sent.spare, &mut self.spare_sent);
        }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.older.is_empty() && self.newest.segments.is_empty()
    }

    /// How many of `older` are known not to match.
    fn passed_by(&self, filter: ModeFilter) -> usize {
        self.passed.filter(|(last, _)| *last == filter).map_or(0, |(_, count)| count)
    }

    /// Whether a block of at least this urgency matches.
    pub(crate) fn any(&self, urgency: Urgency, filter: ModeFilter) -> bool {
        let older = &self.older[self.passed_by(filter)..];
        older.iter().any(|segment| segment.urgency >= urgency && filter.matches(segment.modes))
            || self.newest.segments.iter().any(|segment| segment.urgency >= urgency && filter.matches(segment.modes))
    }

    /// Each block's modes and place, oldest first.
    pub(crate) fn for_each(&self, mut visit: impl FnMut(Modes, Place)) {
        for Segment { modes, jobs, .. } in &self.older {
            match jobs {
                Jobs::Local(jobs) => jobs.iter().for_each(|job| visit(*modes, job.place)),
                Jobs::Sent(jobs) => jobs.iter().for_each(|job| visit(*modes, job.place)),
            }
        }
        for Segment { modes, jobs, .. } in &self.newest.segments {
            jobs.iter().for_each(|job| visit(*modes, job.place));
        }
    }

    pub(crate) fn take(&mut self, filter: ModeFilter) -> Batch {
        let (mut batch, start) = (mem::take(&mut self.spare_batch), self.passed_by(filter));
        self.newest.move_to(&mut self.older, Jobs::Local);
        batch.extend(self.older.extract_if(start.., |segment| filter.matches(segment.modes)));
        self.merge_from(start);
        self.passed = Some((filter, self.older.len()));
        batch
    }

    /// Joins neighbours that the removal of other segments has brought together.
    fn merge_from(&mut self, start: usize) {
        let mut kept = start;
        for index in start..self.older.len() {
            let (earlier, later) = self.older.split_at_mut(index);
            if !earlier[..kept].last_mut().is_some_and(|last| last.absorb(&mut later[0])) {
                self.older.swap(kept, index);
                kept += 1;
            }
        }
        self.older.truncate(kept);
    }

    /// Takes back a batch's buffers. Blocks that were left at its end return to the front of the queue.
    pub(crate) fn give_back(&mut self, mut batch: Batch) {
        if batch.last().is_some_and(|last| !last.jobs.is_empty()) {
            let done = batch.partition_point(|segment| segment.jobs.is_empty());
            self.older.splice(..0, batch.drain(done..));
            self.passed = None;
        }
        while let Some(segment) = batch.pop() {
            match segment.jobs {
                Jobs::Local(used) => keep_better(&mut self.newest.spare, used),
                Jobs::Sent(used) => keep_better(&mut self.spare_sent, used),
            }
        }
        self.spare_batch = batch;
    }
}
