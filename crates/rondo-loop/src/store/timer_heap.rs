//! Dates in order. Entries are never removed singly: a cancelled one stays until it surfaces or is swept.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use crate::ground::clock::Moment;

/// Stale entries that any heap may hold before a sweep is worth it.
const SLACK: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub(crate) date: Moment,
    /// Orders equal dates. It wraps, which can misorder one such tie in four billion datings.
    pub(crate) rank: u32,
    pub(crate) slot: u32,
}

#[derive(Default)]
pub(crate) struct TimerHeap(BinaryHeap<Reverse<Entry>>);

impl TimerHeap {
    /// `timers` bounds the number of distinct live entries, and the heap stays within about twice that.
    #[inline]
    pub(crate) fn push(&mut self, entry: Entry, timers: usize, is_live: impl Fn(&Entry) -> bool) {
        if self.0.len() > 2 * timers + SLACK {
            self.sweep(timers, is_live);
        }
        self.0.push(Reverse(entry));
    }

    #[cold]
    fn sweep(&mut self, timers: usize, is_live: impl Fn(&Entry) -> bool) {
        let mut entries = mem::take(&mut self.0).into_vec();
        entries.retain(|entry| is_live(&entry.0));
        // A timer that left its modes and came back is here twice.
        if entries.len() > timers {
            entries.sort_unstable();
            entries.dedup();
        }
        self.0 = entries.into();
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
        self.0.shrink_to(SLACK);
    }

    pub(crate) fn earliest(&mut self, is_live: impl Fn(&Entry) -> bool) -> Option<Moment> {
        while !is_live(&self.0.peek()?.0) {
            self.0.pop();
        }
        self.0.peek().map(|entry| entry.0.date)
    }

    /// Moves out the entries dated up to `now`, stale ones included, in no particular order.
    pub(crate) fn take_due(&mut self, now: Moment, due: &mut Vec<Entry>) {
        // Popping costs log n each, so once many prove due, one pass over the rest is cheaper.
        for _ in 0..SLACK + self.0.len() / 128 {
            match self.0.peek() {
                Some(Reverse(entry)) if entry.date <= now => due.extend(self.0.pop().map(|entry| entry.0)),
                _ => return,
            }
        }
        let mut entries = mem::take(&mut self.0).into_vec();
        due.extend(entries.extract_if(.., |entry| entry.0.date <= now).map(|entry| entry.0));
        self.0 = entries.into();
    }
}
