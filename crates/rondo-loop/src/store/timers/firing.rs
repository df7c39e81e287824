//! A turn's list of due timers, and the call of each.

use std::cmp::Reverse;
use std::mem;

use super::nodes::{Reusable, TimerCallback, TimerKey};
use super::queue::Entry;
use super::table::{DueList, TimerTable};
use crate::clock::Moment;
use crate::vocabulary::callout::{Label, Place};
use crate::vocabulary::mode::Mode;

const WARMED_AT_ONCE: usize = 32;

/// A timer in mid-callback.
#[derive(Clone, Copy)]
pub(crate) struct Firing {
    pub(crate) key: TimerKey,
    place: Place,
    /// The rank of the date that the call uses up. A call by hand uses up none.
    rank: Option<u32>,
}

impl TimerTable {
    /// Fixes the list that [`Self::start_next`] works through.
    pub(crate) fn list_due(&mut self, mode: Mode, now: Moment) {
        let due = &mut self.due;
        (due.last_serial, due.requeued) = (self.counter, false);
        self.lanes.take_due(mode, now, &mut due.entries, &self.nodes);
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
            let Some(node) = self.nodes.slab.get_mut(entry.slot as usize) else { continue };
            if node.serial <= self.due.last_serial
                && (node.date == entry.date || node.date <= now())
                && !self.lanes.membership(node.lane).is_empty()
                && !node.callback.is_in_call()
            {
                let key = TimerKey { slot: entry.slot, serial: node.serial };
                return Some((Firing { key, place: node.place, rank: Some(node.rank) }, node.callback.take()));
            }
        }
    }

    pub(crate) fn start_by_hand(&mut self, key: TimerKey) -> Option<(Firing, TimerCallback)> {
        let node = self.nodes.get(key).filter(|node| !node.callback.is_in_call())?;
        Some((Firing { key, place: node.place, rank: None }, node.callback.take()))
    }

    /// The earliest date among the mode's timers that wait on the list, and so are in no lane's queue.
    pub(crate) fn next_listed_date(&self, mode: Mode) -> Moment {
        let waits = |entry: &&Entry| {
            self.nodes.slab.get(entry.slot as usize).is_some_and(|node| {
                node.rank == entry.rank
                    && !node.callback.is_in_call()
                    && self.lanes.membership(node.lane).contains(mode)
            })
        };
        self.due.entries.iter().rfind(waits).map_or(Moment::NEVER, |entry| entry.date)
    }

    pub(crate) fn label_of(&self, firing: &Firing) -> Label {
        self.label(firing.key.serial, firing.place)
    }

    /// Ends a call. If the timer will not fire again, its callback stays in `reusable` for the caller to drop.
    #[inline]
    pub(crate) fn finish(&mut self, firing: &Firing, reusable: &mut Option<Box<Reusable>>, now: impl Fn() -> Moment) {
        let Firing { key, rank, .. } = *firing;
        let Some(period) = reusable.as_ref().and_then(|callback| callback.period) else {
            return drop(self.remove(key));
        };
        let Some(node) = self.nodes.get(key) else { return };
        node.callback = TimerCallback::Reusable(reusable.take());
        let Some(rank) = rank else { return self.lanes.enqueue(key.slot, &self.nodes) };
        let was_given_a_date = node.rank != rank;
        let date = if was_given_a_date { node.date } else { node.date.next_after(now(), period) };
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
            list.entries.iter().for_each(|entry| self.lanes.enqueue(entry.slot, &self.nodes));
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
