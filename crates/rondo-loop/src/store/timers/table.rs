//! Adding, changing and removing timers.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use super::joins::Joins;
use super::lanes::{Lanes, Timing};
use super::nodes::{Node, Nodes, TimerCallback, TimerKey};
use super::queue::Entry;
use crate::clock::Moment;
use crate::vocabulary::callout::{Label, Place};
use crate::vocabulary::mode::{Mode, Modes};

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
    pub(super) entries: Vec<Entry>,
    /// A later serial number in a listed slot belongs to a timer that was not listed.
    pub(super) last_serial: u64,
    /// The entries are in the lanes too, for a nested run to find.
    pub(super) requeued: bool,
}

#[derive(Default)]
pub(crate) struct TimerTable {
    pub(super) nodes: Nodes,
    pub(super) lanes: Lanes,
    pub(super) joins: Joins,
    pub(super) due: DueList,
    /// The source of serial numbers and ranks.
    pub(super) counter: u64,
    /// By serial number, for the few timers that have one.
    names: BTreeMap<u64, Arc<str>>,
}

impl TimerTable {
    #[inline(always)]
    pub(crate) fn insert(
        &mut self,
        membership: Modes,
        date: Moment,
        place: Place,
        callback: impl FnOnce() -> TimerCallback,
    ) -> TimerKey {
        let (rank, lane) = (self.next_rank(), self.lanes.join(membership, Timing::Exact));
        let serial = self.counter;
        let slot = u32::try_from(self.nodes.slab.vacant_key()).expect("fewer than 2^32 timers");
        // Filled in place, because the slab's copy of a freshly written node stalls the processor.
        let node = self.nodes.slab.vacant_entry().insert(Node::BLANK);
        (node.serial, node.date, node.rank, node.lane) = (serial, date, rank, lane);
        node.place = place;
        // The blank owns nothing, and the test for whether it does would cost a copy of the callback.
        mem::forget(mem::replace(&mut node.callback, callback()));
        self.lanes.enqueue_exact(lane, Entry { date, rank, slot });
        TimerKey { slot, serial }
    }

    /// The caller drops the result once the table is no longer borrowed.
    #[inline]
    pub(crate) fn remove(&mut self, key: TimerKey) -> Option<TimerCallback> {
        self.nodes.get(key)?;
        let Node { lane, callback, .. } = self.nodes.slab.try_remove(key.slot as usize)?;
        self.lanes.leave(lane);
        if !self.names.is_empty() {
            self.forget_name(key.serial);
        }
        Some(callback)
    }

    /// Empties the table. The caller drops the result once the table is no longer borrowed.
    pub(crate) fn clear(&mut self) -> Self {
        mem::replace(self, Self { counter: self.counter, ..Self::default() })
    }

    #[inline(never)]
    fn forget_name(&mut self, serial: u64) {
        self.names.remove(&serial);
    }

    pub(crate) fn set_name(&mut self, key: TimerKey, name: Arc<str>) {
        self.names.insert(key.serial, name);
    }

    pub(super) fn label(&self, serial: u64, place: Place) -> Label {
        Label::new(self.names.get(&serial).cloned(), place)
    }

    #[inline]
    fn next_rank(&mut self) -> u32 {
        self.counter += 1;
        self.counter as u32
    }

    pub(crate) fn date(&mut self, key: TimerKey) -> Option<Moment> {
        self.nodes.get(key).map(|node| node.date)
    }

    pub(crate) fn set_date(&mut self, key: TimerKey, date: Moment) {
        let rank = self.next_rank();
        if let Some(node) = self.nodes.get(key) {
            (node.date, node.rank) = (date, rank);
            self.lanes.enqueue(key.slot, &self.nodes);
        }
    }

    pub(crate) fn tolerance(&mut self, key: TimerKey) -> Duration {
        match self.nodes.get(key).map(|node| self.lanes.timing(node.lane)) {
            Some(Timing::Tolerant) => self.nodes.tolerances[key.slot as usize],
            _ => Duration::ZERO,
        }
    }

    pub(crate) fn set_tolerance(&mut self, key: TimerKey, tolerance: Duration) {
        let Some(old) = self.nodes.get(key).map(|node| node.lane) else { return };
        let (slot, tolerances) = (key.slot as usize, &mut self.nodes.tolerances);
        tolerances.resize(tolerances.len().max(slot + 1), Duration::ZERO);
        tolerances[slot] = tolerance;
        let timing = if tolerance.is_zero() { Timing::Exact } else { Timing::Tolerant };
        self.nodes.slab[slot].lane = self.lanes.join(self.lanes.membership(old), timing);
        self.lanes.leave(old);
        self.lanes.enqueue(key.slot, &self.nodes);
    }

    pub(crate) fn membership(&mut self, key: TimerKey) -> Option<Modes> {
        Some(self.lanes.membership(self.nodes.get(key)?.lane))
    }

    pub(crate) fn set_membership(&mut self, key: TimerKey, membership: Modes) {
        let Some(old) = self.nodes.get(key).map(|node| node.lane) else { return };
        let new = self.lanes.join(membership, self.lanes.timing(old));
        let joined = membership.beyond(self.lanes.membership(old));
        self.lanes.leave(old);
        if new != old {
            let rank = self.next_rank();
            let node = &mut self.nodes.slab[key.slot as usize];
            node.lane = new;
            joined.for_each(|mode| self.joins.record(key.slot, mode, node.rank, rank));
            self.lanes.enqueue(key.slot, &self.nodes);
        }
    }

    pub(crate) fn add_common_mode(&mut self, mode: Mode) {
        let joins = |modes: Modes| modes.contains(Mode::COMMON) && !modes.contains(mode);
        let joining = self.nodes.slab.iter().filter(|(_, node)| joins(self.lanes.membership(node.lane)));
        let mut joining: Vec<_> = joining.map(|(slot, node)| (node.rank, slot as u32)).collect();
        joining.sort_unstable();
        for (dated, slot) in joining {
            let rank = self.next_rank();
            self.joins.record(slot, mode, dated, rank);
        }
        self.lanes.add_common_mode(mode);
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.nodes.slab.is_empty()
    }

    #[inline]
    pub(crate) fn has_timer(&self, mode: Mode) -> bool {
        self.lanes.has_timer(mode)
    }

    /// The earliest date among the mode's timers that are not in mid-callback.
    #[inline]
    pub(crate) fn next_date(&mut self, mode: Mode) -> Moment {
        self.lanes.next_date(mode, &self.nodes)
    }

    /// The last date at which the loop may wake without making one of the mode's timers later than it tolerates.
    pub(crate) fn wake_date(&mut self, mode: Mode) -> Moment {
        self.lanes.wake_date(mode, &self.nodes)
    }

    /// Every timer, soonest first.
    pub(crate) fn summaries(&self) -> Vec<TimerSummary> {
        let summarise = |(_, node): (_, &Node)| TimerSummary {
            membership: self.lanes.membership(node.lane),
            label: self.label(node.serial, node.place),
            date: node.date,
            period: node.period(),
        };
        let mut summaries: Vec<_> = self.nodes.slab.iter().map(summarise).collect();
        summaries.sort_by_key(|timer| timer.date);
        summaries
    }
}
