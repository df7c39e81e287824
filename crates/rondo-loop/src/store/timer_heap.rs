//! Dates, ordered as late as possible.
//!
//! A new entry is only appended, and is put in order when its place first matters. Most timeouts are cancelled before
//! that. Entries are never removed singly: a cancelled one stays until it surfaces or is swept.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::mem;

use crate::ground::clock::Moment;

/// Stale entries that any heap may hold before a sweep is worth it.
const SLACK: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) date: Moment,
    /// Orders equal dates. It wraps, which can misorder one such tie in four billion datings.
    pub(crate) rank: u32,
    pub(crate) slot: u32,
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

#[derive(Default)]
pub(crate) struct TimerHeap {
    ordered: BinaryHeap<Reverse<Entry>>,
    fresh: Vec<Entry>,
    /// No entry in `fresh` is dated before this one, which may be stale.
    first_fresh: Option<Entry>,
}

impl TimerHeap {
    /// `timers` bounds the number of distinct live entries, and the heap stays within about three times that.
    #[inline]
    pub(crate) fn push(&mut self, entry: Entry, timers: usize, is_live: impl Fn(&Entry) -> bool) {
        if self.ordered.len() + self.fresh.len() > 3 * timers + SLACK {
            self.sweep(timers, is_live);
        }
        if self.first_fresh.is_none_or(|first| entry.date < first.date) {
            self.first_fresh = Some(entry);
        }
        self.fresh.push(entry);
    }

    #[cold]
    fn sweep(&mut self, timers: usize, is_live: impl Fn(&Entry) -> bool) {
        self.ordered.retain(|entry| is_live(&entry.0));
        keep_live(&mut self.fresh, 0, is_live);
        // A timer that left its modes and came back is here twice.
        if self.ordered.len() + self.fresh.len() > timers {
            self.fresh.extend(self.ordered.drain().map(|entry| entry.0));
            self.fresh.sort_unstable();
            self.fresh.dedup();
            self.first_fresh = self.fresh.first().copied();
        }
    }

    pub(crate) fn clear(&mut self) {
        self.ordered.clear();
        self.ordered.shrink_to(SLACK);
        self.fresh.clear();
        self.fresh.shrink_to(SLACK);
        self.first_fresh = None;
    }

    fn order_fresh(&mut self) {
        self.ordered.extend(self.fresh.drain(..).map(Reverse));
        self.first_fresh = None;
    }

    pub(crate) fn earliest(&mut self, is_live: impl Fn(&Entry) -> bool) -> Moment {
        if self.first_fresh.is_some_and(|first| !is_live(&first)) {
            keep_live(&mut self.fresh, 0, &is_live);
            self.order_fresh();
        }
        while self.ordered.peek().is_some_and(|first| !is_live(&first.0)) {
            self.ordered.pop();
        }
        let date = |entry: Option<Entry>| entry.map_or(Moment::NEVER, |entry| entry.date);
        date(self.first_fresh).min(date(self.ordered.peek().map(|first| first.0)))
    }

    /// Moves the live entries dated up to `now` to the end of `due`, in no particular order.
    pub(crate) fn take_due(&mut self, now: Moment, due: &mut Vec<Entry>, is_live: impl Fn(&Entry) -> bool) {
        let start = due.len();
        if self.first_fresh.is_some_and(|first| first.date <= now) {
            if due.is_empty() {
                mem::swap(due, &mut self.fresh);
            } else {
                due.append(&mut self.fresh);
            }
            self.ordered.extend(due.extract_if(start.., |entry| entry.date > now).map(Reverse));
            self.first_fresh = None;
        }
        while self.ordered.peek().is_some_and(|first| first.0.date <= now) {
            due.extend(self.ordered.pop().map(|first| first.0));
        }
        keep_live(due, start, is_live);
    }
}

/// `retain` on `entries[start..]`, without a branch on an answer that no predictor can guess.
fn keep_live(entries: &mut Vec<Entry>, start: usize, is_live: impl Fn(&Entry) -> bool) {
    let mut kept = start;
    for index in start..entries.len() {
        let entry = entries[index];
        entries[kept] = entry;
        kept += usize::from(is_live(&entry));
    }
    entries.truncate(kept);
}
