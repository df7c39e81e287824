//! A loop's timers.
//!
//! Timers with the same membership share a *lane*, which has one heap. A timer is thus queued once however many modes
//! it is in, and a run looks only at the few lanes that hold its mode.

use std::cmp::Reverse;
use std::mem;

use slab::Slab;

use super::inline::LocalFn;
use super::timer_heap::{Entry, TimerHeap};
use crate::ground::callout::Label;
use crate::ground::clock::{Moment, Period};
use crate::ground::mode::{Mode, Modes};

const WARMED_AT_ONCE: usize = 32;

/// Names a timer. Slots are reused, serial numbers are not.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimerKey {
    slot: u32,
    serial: u64,
}

/// A callback that is told which timer it belongs to, and can be called again.
pub(crate) struct Reusable<F: ?Sized = dyn FnMut(TimerKey)> {
    pub(crate) period: Option<Period>,
    pub(crate) call: F,
}

pub(crate) enum TimerCallback {
    Once(LocalFn),
    Reusable(Box<Reusable>),
}

/// Much of the cost of many timers is the memory that they touch, so this is kept small.
pub(crate) struct Node {
    serial: u64,
    date: Moment,
    rank: u32,
    lane: u32,
    label: Label,
    /// `None` in mid-callback.
    callback: Option<TimerCallback>,
}

impl Node {
    const BLANK: Self =
        Self { serial: 0, date: Moment::NEVER, rank: 0, lane: 0, label: Label::caller(), callback: None };
}

#[derive(Default)]
struct Nodes(Slab<Node>);

impl Nodes {
    #[inline]
    fn get(&mut self, key: TimerKey) -> Option<&mut Node> {
        self.0.get_mut(key.slot as usize).filter(|node| node.serial == key.serial)
    }

    /// Whether an entry still speaks for a waiting timer of `lane`.
    #[inline]
    fn live_in(&self, lane: u32) -> impl Fn(&Entry) -> bool {
        move |entry| {
            self.0.get(entry.slot as usize).is_some_and(|node| {
                (node.rank == entry.rank) & (node.date == entry.date) & (node.lane == lane) & node.callback.is_some()
            })
        }
    }

    /// Reads timers that are about to fire, so that their cache misses overlap instead of coming one per callback.
    fn warm(&self, entries: &[Entry]) {
        for node in entries.iter().filter_map(|entry| self.0.get(entry.slot as usize)) {
            std::hint::black_box((node.lane, node.serial, node.callback.is_some()));
        }
    }
}

struct Lane {
    membership: Modes,
    timers: usize,
    heap: TimerHeap,
}

/// The timers that a turn has listed and not yet called.
#[derive(Default)]
pub(crate) struct DueList {
    /// Latest first.
    entries: Vec<Entry>,
    /// A later serial number in a listed slot belongs to a timer that was not listed.
    last_serial: u64,
    /// The entries are in the heaps too, for a nested run to find.
    requeued: bool,
}

/// A timer in mid-callback.
#[derive(Clone, Copy)]
pub(crate) struct Firing {
    pub(crate) key: TimerKey,
    pub(crate) label: Label,
    rank: u32,
}

#[derive(Default)]
pub(crate) struct TimerTable {
    nodes: Nodes,
    lanes: Vec<Lane>,
    due: DueList,
    /// The source of serial numbers and ranks.
    counter: u64,
}

impl TimerTable {
    #[inline(always)]
    pub(crate) fn insert(
        &mut self,
        membership: Modes,
        date: Moment,
        label: Label,
        callback: TimerCallback,
    ) -> TimerKey {
        let (rank, lane) = (self.next_rank(), self.join_lane(membership));
        let serial = self.counter;
        let slot = u32::try_from(self.nodes.0.vacant_key()).expect("fewer than 2^32 timers");
        // Filled in place, because the slab's copy of a freshly written node stalls the processor.
        let node = self.nodes.0.vacant_entry().insert(Node::BLANK);
        (node.serial, node.date, node.rank, node.lane) = (serial, date, rank, lane);
        (node.label, node.callback) = (label, Some(callback));
        self.enqueue(lane, Entry { date, rank, slot });
        TimerKey { slot, serial }
    }

    /// The caller drops the result once the table is no longer borrowed.
    #[inline]
    pub(crate) fn remove(&mut self, key: TimerKey) -> Option<TimerCallback> {
        self.nodes.get(key)?;
        let Node { lane, callback, .. } = self.nodes.0.try_remove(key.slot as usize)?;
        self.leave_lane(lane);
        callback
    }

    /// Empties the table. The caller drops the result once the table is no longer borrowed.
    pub(crate) fn clear(&mut self) -> Slab<Node> {
        self.lanes.clear();
        mem::take(&mut self.nodes.0)
    }

    #[inline]
    fn next_rank(&mut self) -> u32 {
        self.counter += 1;
        self.counter as u32
    }

    #[inline]
    fn join_lane(&mut self, membership: Modes) -> u32 {
        let index = self.lanes.iter().position(|lane| lane.membership == membership);
        let index = index.unwrap_or_else(|| self.open_lane(membership));
        self.lanes[index].timers += 1;
        index as u32
    }

    #[cold]
    fn open_lane(&mut self, membership: Modes) -> usize {
        if let Some(unused) = self.lanes.iter().position(|lane| lane.timers == 0) {
            self.lanes[unused].membership = membership;
            return unused;
        }
        self.lanes.push(Lane { membership, timers: 0, heap: TimerHeap::default() });
        self.lanes.len() - 1
    }

    #[inline]
    fn leave_lane(&mut self, lane: u32) {
        let lane = &mut self.lanes[lane as usize];
        lane.timers -= 1;
        if lane.timers == 0 {
            lane.heap.clear();
        }
    }

    #[inline]
    fn enqueue(&mut self, index: u32, entry: Entry) {
        let lane = &mut self.lanes[index as usize];
        lane.heap.push(entry, lane.timers, self.nodes.live_in(index));
    }

    /// Queues a timer under its present date and lane. One in mid-callback is queued when the call ends.
    fn requeue(&mut self, slot: u32) {
        let Node { lane, date, rank, ref callback, .. } = self.nodes.0[slot as usize];
        if callback.is_some() {
            self.enqueue(lane, Entry { date, rank, slot });
        }
    }

    pub(crate) fn date(&mut self, key: TimerKey) -> Option<Moment> {
        self.nodes.get(key).map(|node| node.date)
    }

    pub(crate) fn set_date(&mut self, key: TimerKey, date: Moment) {
        let rank = self.next_rank();
        if let Some(node) = self.nodes.get(key) {
            (node.date, node.rank) = (date, rank);
            self.requeue(key.slot);
        }
    }

    pub(crate) fn membership(&mut self, key: TimerKey) -> Option<Modes> {
        Some(self.lanes[self.nodes.get(key)?.lane as usize].membership)
    }

    pub(crate) fn set_membership(&mut self, key: TimerKey, membership: Modes) {
        let Some(old) = self.nodes.get(key).map(|node| node.lane) else { return };
        let new = self.join_lane(membership);
        let was_in_no_mode = self.lanes[old as usize].membership.is_empty();
        self.leave_lane(old);
        if new != old {
            let rank = self.next_rank();
            let node = &mut self.nodes.0[key.slot as usize];
            node.lane = new;
            if was_in_no_mode && node.callback.is_some() {
                node.rank = rank;
            }
            self.requeue(key.slot);
        }
    }

    pub(crate) fn add_common_timers_to(&mut self, mode: Mode) {
        for lane in self.lanes.iter_mut().filter(|lane| lane.membership.contains(Mode::COMMON)) {
            lane.membership = lane.membership.with(mode);
        }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.nodes.0.is_empty()
    }

    #[inline]
    pub(crate) fn has_timer(&self, mode: Mode) -> bool {
        self.lanes.iter().any(|lane| lane.timers > 0 && lane.membership.contains(mode))
    }

    /// The earliest date among the mode's timers that are not in mid-callback.
    #[inline]
    pub(crate) fn next_date(&mut self, mode: Mode) -> Moment {
        let mut next = Moment::NEVER;
        for (index, lane) in (0..).zip(&mut self.lanes).filter(|(_, lane)| lane.membership.contains(mode)) {
            next = next.min(lane.heap.earliest(self.nodes.live_in(index)));
        }
        next
    }

    /// Fixes the list that [`Self::start_next`] works through.
    pub(crate) fn list_due(&mut self, mode: Mode, now: Moment) {
        let due = &mut self.due;
        (due.last_serial, due.requeued) = (self.counter, false);
        for (index, lane) in (0..).zip(&mut self.lanes).filter(|(_, lane)| lane.membership.contains(mode)) {
            lane.heap.take_due(now, &mut due.entries, self.nodes.live_in(index));
        }
        due.entries.sort_unstable_by_key(|&entry| Reverse(entry));
        due.entries.dedup();
    }

    /// Begins the call of the next listed timer that is still valid, still due and still in some mode.
    #[inline]
    pub(crate) fn start_next(&mut self, now: impl Fn() -> Moment) -> Option<(Firing, TimerCallback)> {
        loop {
            let entry = self.due.entries.pop()?;
            if self.due.entries.len().is_multiple_of(WARMED_AT_ONCE) {
                self.nodes.warm(self.due.entries.rchunks(WARMED_AT_ONCE).next().unwrap_or_default());
            }
            let Some(node) = self.nodes.0.get_mut(entry.slot as usize) else { continue };
            if node.serial <= self.due.last_serial
                && (node.date == entry.date || node.date <= now())
                && !self.lanes[node.lane as usize].membership.is_empty()
                && let Some(callback) = node.callback.take()
            {
                let key = TimerKey { slot: entry.slot, serial: node.serial };
                return Some((Firing { key, label: node.label, rank: node.rank }, callback));
            }
        }
    }

    /// Ends a call. If the timer will not fire again, its callback stays in `reusable` for the caller to drop.
    #[inline]
    pub(crate) fn finish(&mut self, firing: &Firing, reusable: &mut Option<Box<Reusable>>, now: impl Fn() -> Moment) {
        let Firing { key, rank, .. } = *firing;
        let Some(period) = reusable.as_ref().and_then(|callback| callback.period) else {
            return drop(self.remove(key));
        };
        let Some(node) = self.nodes.get(key) else { return };
        let was_given_a_date = node.rank != rank;
        let date = if was_given_a_date { node.date } else { node.date.next_after(now(), period) };
        node.callback = reusable.take().map(TimerCallback::Reusable);
        self.set_date(key, date);
    }

    /// Sets the list aside for a nested run, which may use up the timers on it.
    #[inline]
    pub(crate) fn suspend_list(&mut self) -> Option<DueList> {
        if self.due.entries.is_empty() { None } else { Some(self.requeue_list()) }
    }

    #[cold]
    fn requeue_list(&mut self) -> DueList {
        let mut list = mem::take(&mut self.due);
        if !mem::replace(&mut list.requeued, true) {
            for entry in &list.entries {
                if self.nodes.0.contains(entry.slot as usize) {
                    self.requeue(entry.slot);
                }
            }
        }
        list
    }

    /// Returns to the outer run's list. Timers that a panic left on the inner one stay due.
    #[inline]
    pub(crate) fn resume_list(&mut self, outer: Option<DueList>) {
        self.suspend_list();
        if let Some(outer) = outer {
            self.due = outer;
        }
    }
}
