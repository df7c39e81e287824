//! Dates, ordered as late as possible.
//!
//! A timer with a new date is only noted, and is put in order when its place first matters. Most timeouts are cancelled
//! before that. Entries are never removed singly: a stale one stays until it surfaces or is swept.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::mem;

use crate::clock::Moment;

/// Stale entries that any queue may hold before a sweep is worth it.
const SLACK: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) date: Moment,
    /// Orders equal dates. It wraps, which can misorder one such tie in four billion datings.
    pub(super) rank: u32,
    pub(super) slot: u32,
}

impl Ord for Entry {
    /// The order of the fields, as one number so that it needs no branch.
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |e: &Self| u128::from(e.date.nanos()) << 64 | u128::from(e.rank) << 32 | u128::from(e.slot);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Entry {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Tells a queue which entry a slot has now, if its timer waits in that queue.
pub(super) trait Current: Fn(u32) -> Option<Entry> {
    #[inline]
    fn is_live(&self, entry: Entry) -> bool {
        self(entry.slot) == Some(entry)
    }
}

impl<F: Fn(u32) -> Option<Entry>> Current for F {}

/// Slots, each at most once, so that a timeout that is cancelled and started again takes no more room.
#[derive(Default)]
struct SlotSet {
    slots: Vec<u32>,
    bits: Vec<u64>,
}

impl SlotSet {
    #[inline(always)]
    fn insert(&mut self, slot: u32) {
        let (word, bit) = (slot as usize / 64, 1 << (slot % 64));
        if word >= self.bits.len() {
            self.grow(word);
        }
        if self.bits[word] & bit == 0 {
            self.bits[word] |= bit;
            self.slots.push(slot);
        }
    }

    #[cold]
    fn grow(&mut self, word: usize) {
        self.bits.resize((word + 1).next_power_of_two(), 0);
    }

    fn drain(&mut self) -> impl ExactSizeIterator<Item = u32> {
        self.slots.iter().for_each(|&slot| self.bits[slot as usize / 64] = 0);
        self.slots.drain(..)
    }
}

#[derive(Default)]
pub(super) struct DateQueue {
    ordered: BinaryHeap<Reverse<Entry>>,
    fresh: SlotSet,
    /// No timer in `fresh` is dated before this entry, which may be stale.
    first_fresh: Option<Entry>,
}

impl DateQueue {
    #[inline(always)]
    pub(super) fn push(&mut self, entry: Entry) {
        if self.first_fresh.is_none_or(|first| entry.date < first.date) {
            self.first_fresh = Some(entry);
        }
        self.fresh.insert(entry.slot);
    }

    pub(super) fn clear(&mut self) {
        self.ordered.clear();
        self.ordered.shrink_to(SLACK);
        drop(self.fresh.drain());
        self.fresh.slots.shrink_to(SLACK);
        self.first_fresh = None;
    }

    /// Keeps the heap within about three times the number of `timers`.
    #[inline]
    fn sweep(&mut self, timers: usize, current: &impl Current) {
        if self.ordered.len() > 3 * timers + SLACK {
            let mut entries = mem::take(&mut self.ordered).into_vec();
            entries.retain(|entry| current.is_live(entry.0));
            // A timer that left its modes and came back is here twice.
            entries.sort_unstable();
            entries.dedup();
            self.ordered = entries.into();
        }
    }

    pub(super) fn earliest(&mut self, timers: usize, current: impl Current) -> Moment {
        if self.first_fresh.take_if(|first| !current.is_live(*first)).is_some() {
            self.sweep(timers, &current);
            self.ordered.extend(self.fresh.drain().filter_map(&current).map(Reverse));
        }
        while self.ordered.peek().is_some_and(|first| !current.is_live(first.0)) {
            self.ordered.pop();
        }
        let date = |entry: Option<Entry>| entry.map_or(Moment::NEVER, |entry| entry.date);
        date(self.first_fresh).min(date(self.ordered.peek().map(|first| first.0)))
    }

    /// Moves the live entries dated up to `now` to the end of `due`, in no particular order.
    pub(super) fn take_due(&mut self, now: Moment, due: &mut Vec<Entry>, timers: usize, current: impl Current) {
        while self.ordered.peek().is_some_and(|first| first.0.date <= now) {
            due.extend(self.ordered.pop().map(|first| first.0).filter(|&entry| current.is_live(entry)));
        }
        if self.first_fresh.take_if(|first| first.date <= now).is_some() {
            self.sweep(timers, &current);
            for entry in self.fresh.drain().filter_map(current) {
                if entry.date <= now { due.push(entry) } else { self.ordered.push(Reverse(entry)) }
            }
        }
    }
}
