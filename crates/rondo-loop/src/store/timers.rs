//! A loop's timers.
//!
//! Timers with the same membership share a *lane*, which has one heap. A timer is thus queued once however many modes
//! it is in, and a run looks only at the few lanes that hold its mode. Timers with a tolerance have lanes of their
//! own, with a second heap for the ends of their tolerances, so the others pay nothing for them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use slab::Slab;

use super::inline::LocalFn;
use super::timer_heap::{Entry, TimerHeap};
use super::timer_joins::Joins;
use crate::ground::callout::{Label, Place};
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
    place: Place,
    /// `None` in mid-callback.
    callback: Option<TimerCallback>,
}

impl Node {
    const BLANK: Self =
        Self { serial: 0, date: Moment::NEVER, rank: 0, lane: 0, place: Place::caller(), callback: None };

    fn period(&self) -> Option<Duration> {
        match &self.callback {
            Some(TimerCallback::Reusable(reusable)) => reusable.period.map(Period::duration),
            _ => None,
        }
    }

    /// The last date at which it may fire. More than half a period would risk skipping ticks.
    fn latest(&self, tolerance: Duration) -> Moment {
        self.date.plus(self.period().map_or(tolerance, |period| tolerance.min(period / 2)))
    }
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

    /// [`live_in`](Self::live_in), for an entry dated at the end of its timer's tolerance.
    fn live_at_latest(&self, lane: u32, tolerances: &[Duration]) -> impl Fn(&Entry) -> bool {
        move |entry| {
            let slot = entry.slot as usize;
            self.0.get(slot).is_some_and(|node| {
                self.live_in(lane)(&Entry { date: node.date, ..*entry }) && node.latest(tolerances[slot]) == entry.date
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
    /// Present in a lane of timers with a tolerance.
    latest: Option<Box<TimerHeap>>,
}

/// Whether a timer may be late.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Timing {
    Exact,
    Tolerant,
}

impl Lane {
    #[inline]
    fn timing(&self) -> Timing {
        if self.latest.is_some() { Timing::Tolerant } else { Timing::Exact }
    }
}

/// A timer, as a dump shows it.
pub(crate) struct TimerSummary {
    pub(crate) membership: Modes,
    pub(crate) label: Label,
    pub(crate) date: Moment,
    pub(crate) period: Option<Duration>,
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
    place: Place,
    rank: u32,
}

#[derive(Default)]
pub(crate) struct TimerTable {
    nodes: Nodes,
    lanes: Vec<Lane>,
    /// By slot. It means something only for the timers of tolerant lanes.
    tolerances: Vec<Duration>,
    /// By serial number, for the few timers that have one.
    names: BTreeMap<u64, Arc<str>>,
    joins: Joins,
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
        place: Place,
        callback: TimerCallback,
    ) -> TimerKey {
        let (rank, lane) = (self.next_rank(), self.join_lane(membership, Timing::Exact));
        let serial = self.counter;
        let slot = u32::try_from(self.nodes.0.vacant_key()).expect("fewer than 2^32 timers");
        // Filled in place, because the slab's copy of a freshly written node stalls the processor.
        let node = self.nodes.0.vacant_entry().insert(Node::BLANK);
        (node.serial, node.date, node.rank, node.lane) = (serial, date, rank, lane);
        (node.place, node.callback) = (place, Some(callback));
        self.enqueue(lane, Entry { date, rank, slot });
        TimerKey { slot, serial }
    }

    /// The caller drops the result once the table is no longer borrowed.
    #[inline]
    pub(crate) fn remove(&mut self, key: TimerKey) -> Option<TimerCallback> {
        self.nodes.get(key)?;
        let Node { lane, callback, .. } = self.nodes.0.try_remove(key.slot as usize)?;
        self.leave_lane(lane);
        if !self.names.is_empty() {
            self.forget_name(key);
        }
        callback
    }

    #[inline(never)]
    fn forget_name(&mut self, key: TimerKey) {
        self.names.remove(&key.serial);
    }

    pub(crate) fn set_name(&mut self, key: TimerKey, name: Arc<str>) {
        self.names.insert(key.serial, name);
    }

    pub(crate) fn label_of(&self, firing: &Firing) -> Label {
        self.label(firing.key.serial, firing.place)
    }

    fn label(&self, serial: u64, place: Place) -> Label {
        Label::new(self.names.get(&serial).cloned(), place)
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
    fn join_lane(&mut self, membership: Modes, timing: Timing) -> u32 {
        let index = self.lanes.iter().position(|lane| lane.membership == membership && lane.timing() == timing);
        let index = index.unwrap_or_else(|| self.open_lane(membership, timing));
        self.lanes[index].timers += 1;
        index as u32
    }

    #[cold]
    fn open_lane(&mut self, membership: Modes, timing: Timing) -> usize {
        let latest = (timing == Timing::Tolerant).then(Box::default);
        if let Some(unused) = self.lanes.iter().position(|lane| lane.timers == 0) {
            (self.lanes[unused].membership, self.lanes[unused].latest) = (membership, latest);
            return unused;
        }
        self.lanes.push(Lane { membership, timers: 0, heap: TimerHeap::default(), latest });
        self.lanes.len() - 1
    }

    #[inline]
    fn leave_lane(&mut self, lane: u32) {
        let lane = &mut self.lanes[lane as usize];
        lane.timers -= 1;
        if lane.timers == 0 {
            lane.heap.clear();
            lane.latest.iter_mut().for_each(|latest| latest.clear());
        }
    }

    #[inline]
    fn enqueue(&mut self, index: u32, entry: Entry) {
        let lane = &mut self.lanes[index as usize];
        lane.heap.push(entry, lane.timers, self.nodes.live_in(index));
    }

    /// Queues a timer under its present date and lane. One in mid-callback is queued when the call ends.
    fn requeue(&mut self, slot: u32) {
        let Node { lane: index, date, rank, ref callback, .. } = self.nodes.0[slot as usize];
        if callback.is_none() {
            return;
        }
        self.enqueue(index, Entry { date, rank, slot });
        let lane = &mut self.lanes[index as usize];
        if let Some(latest) = &mut lane.latest {
            let date = self.nodes.0[slot as usize].latest(self.tolerances[slot as usize]);
            latest.push(Entry { date, rank, slot }, lane.timers, self.nodes.live_at_latest(index, &self.tolerances));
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

    pub(crate) fn tolerance(&mut self, key: TimerKey) -> Duration {
        match self.nodes.get(key).map(|node| self.lanes[node.lane as usize].timing()) {
            Some(Timing::Tolerant) => self.tolerances[key.slot as usize],
            _ => Duration::ZERO,
        }
    }

    pub(crate) fn set_tolerance(&mut self, key: TimerKey, tolerance: Duration) {
        let Some(old) = self.nodes.get(key).map(|node| node.lane) else { return };
        let slot = key.slot as usize;
        self.tolerances.resize(self.tolerances.len().max(slot + 1), Duration::ZERO);
        self.tolerances[slot] = tolerance;
        let timing = if tolerance.is_zero() { Timing::Exact } else { Timing::Tolerant };
        self.nodes.0[slot].lane = self.join_lane(self.lanes[old as usize].membership, timing);
        self.leave_lane(old);
        self.requeue(key.slot);
    }

    /// Every timer, soonest first.
    pub(crate) fn summaries(&self) -> Vec<TimerSummary> {
        let summarise = |(_, node): (_, &Node)| TimerSummary {
            membership: self.lanes[node.lane as usize].membership,
            label: self.label(node.serial, node.place),
            date: node.date,
            period: node.period(),
        };
        let mut summaries: Vec<_> = self.nodes.0.iter().map(summarise).collect();
        summaries.sort_by_key(|timer| timer.date);
        summaries
    }

    pub(crate) fn membership(&mut self, key: TimerKey) -> Option<Modes> {
        Some(self.lanes[self.nodes.get(key)?.lane as usize].membership)
    }

    pub(crate) fn set_membership(&mut self, key: TimerKey, membership: Modes) {
        let Some(old) = self.nodes.get(key).map(|node| node.lane) else { return };
        let new = self.join_lane(membership, self.lanes[old as usize].timing());
        let joined = membership.beyond(self.lanes[old as usize].membership);
        self.leave_lane(old);
        if new != old {
            let rank = self.next_rank();
            let node = &mut self.nodes.0[key.slot as usize];
            node.lane = new;
            joined.for_each(|mode| self.joins.record(key.slot, mode, node.rank, rank));
            self.requeue(key.slot);
        }
    }

    pub(crate) fn add_common_timers_to(&mut self, mode: Mode) {
        let joins = |modes: Modes| modes.contains(Mode::COMMON) && !modes.contains(mode);
        let joining = self.nodes.0.iter().filter(|(_, node)| joins(self.lanes[node.lane as usize].membership));
        let mut joining: Vec<_> = joining.map(|(slot, node)| (node.rank, slot as u32)).collect();
        joining.sort_unstable();
        for (dated, slot) in joining {
            let rank = self.next_rank();
            self.joins.record(slot, mode, dated, rank);
        }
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

    /// The last date at which the loop may wake without making one of the mode's timers later than it tolerates.
    pub(crate) fn wake_date(&mut self, mode: Mode) -> Moment {
        let mut wake = Moment::NEVER;
        for (index, lane) in (0..).zip(&mut self.lanes).filter(|(_, lane)| lane.membership.contains(mode)) {
            wake = wake.min(match &mut lane.latest {
                Some(latest) => latest.earliest(self.nodes.live_at_latest(index, &self.tolerances)),
                None => lane.heap.earliest(self.nodes.live_in(index)),
            });
        }
        wake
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
        self.joins.order_ties(mode, &mut due.entries);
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
                return Some((Firing { key, place: node.place, rank: node.rank }, callback));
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
