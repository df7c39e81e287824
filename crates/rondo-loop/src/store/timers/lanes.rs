//! Timers with the same membership share a *lane*, which has one queue. A timer is thus queued once however many modes
//! it is in, and a run looks only at the few lanes that hold its mode. Timers with a tolerance have lanes of their own,
//! with a second queue for the ends of their tolerances, so the others pay nothing for them.

use super::nodes::Nodes;
use super::queue::{DateQueue, Entry};
use crate::clock::Moment;
use crate::vocabulary::mode::{Mode, Modes};

/// Whether a timer may be late.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Timing {
    Exact,
    Tolerant,
}

struct Lane {
    membership: Modes,
    timers: usize,
    dates: DateQueue,
    /// Present in a lane of timers with a tolerance.
    latest_dates: Option<Box<DateQueue>>,
}

impl Lane {
    #[inline]
    fn timing(&self) -> Timing {
        if self.latest_dates.is_some() { Timing::Tolerant } else { Timing::Exact }
    }
}

#[derive(Default)]
pub(super) struct Lanes(Vec<Lane>);

impl Lanes {
    #[inline]
    pub(super) fn membership(&self, lane: u32) -> Modes {
        self.0[lane as usize].membership
    }

    pub(super) fn timing(&self, lane: u32) -> Timing {
        self.0[lane as usize].timing()
    }

    /// Counts a timer into the lane that it belongs in, which is returned.
    #[inline]
    pub(super) fn join(&mut self, membership: Modes, timing: Timing) -> u32 {
        let index = self.0.iter().position(|lane| lane.membership == membership && lane.timing() == timing);
        let index = index.unwrap_or_else(|| self.open(membership, timing));
        self.0[index].timers += 1;
        index as u32
    }

    #[cold]
    fn open(&mut self, membership: Modes, timing: Timing) -> usize {
        let latest_dates = (timing == Timing::Tolerant).then(Box::default);
        if let Some(unused) = self.0.iter().position(|lane| lane.timers == 0) {
            (self.0[unused].membership, self.0[unused].latest_dates) = (membership, latest_dates);
            return unused;
        }
        self.0.push(Lane { membership, timers: 0, dates: DateQueue::default(), latest_dates });
        self.0.len() - 1
    }

    #[inline]
    pub(super) fn leave(&mut self, lane: u32) {
        let lane = &mut self.0[lane as usize];
        lane.timers -= 1;
        if lane.timers == 0 {
            lane.dates.clear();
            lane.latest_dates.iter_mut().for_each(|latest| latest.clear());
        }
    }

    pub(super) fn add_common_mode(&mut self, mode: Mode) {
        for lane in self.0.iter_mut().filter(|lane| lane.membership.contains(Mode::COMMON)) {
            lane.membership = lane.membership.with(mode);
        }
    }

    /// Queues a timer that has no tolerance.
    #[inline(always)]
    pub(super) fn enqueue_exact(&mut self, lane: u32, entry: Entry) {
        self.0[lane as usize].dates.push(entry);
    }

    /// Queues the timer in `slot`, if any, under its present date and lane. One in mid-callback is queued when the call
    /// ends.
    pub(super) fn enqueue(&mut self, slot: u32, nodes: &Nodes) {
        let Some(index) = nodes.slab.get(slot as usize).map(|node| node.lane) else { return };
        let lane = &mut self.0[index as usize];
        nodes.dates(index)(slot).into_iter().for_each(|entry| lane.dates.push(entry));
        if let Some(latest) = &mut lane.latest_dates {
            nodes.latest_dates(index)(slot).into_iter().for_each(|entry| latest.push(entry));
        }
    }

    #[inline]
    pub(super) fn has_timer(&self, mode: Mode) -> bool {
        self.0.iter().any(|lane| lane.timers > 0 && lane.membership.contains(mode))
    }

    #[inline]
    fn of(&mut self, mode: Mode) -> impl Iterator<Item = (u32, &mut Lane)> {
        (0..).zip(&mut self.0).filter(move |(_, lane)| lane.membership.contains(mode))
    }

    #[inline]
    pub(super) fn next_date(&mut self, mode: Mode, nodes: &Nodes) -> Moment {
        let dates = self.of(mode).map(|(index, lane)| lane.dates.earliest(lane.timers, nodes.dates(index)));
        dates.fold(Moment::NEVER, Moment::min)
    }

    pub(super) fn wake_date(&mut self, mode: Mode, nodes: &Nodes) -> Moment {
        let dates = self.of(mode).map(|(index, lane)| match &mut lane.latest_dates {
            Some(latest) => latest.earliest(lane.timers, nodes.latest_dates(index)),
            None => lane.dates.earliest(lane.timers, nodes.dates(index)),
        });
        dates.fold(Moment::NEVER, Moment::min)
    }

    pub(super) fn take_due(&mut self, mode: Mode, now: Moment, due: &mut Vec<Entry>, nodes: &Nodes) {
        self.of(mode).for_each(|(index, lane)| lane.dates.take_due(now, due, lane.timers, nodes.dates(index)));
    }
}
