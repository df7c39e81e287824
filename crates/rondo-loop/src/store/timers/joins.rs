//! Orders timers of equal date by when they joined the mode that runs, if that was after they were dated.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::queue::Entry;
use crate::vocabulary::mode::Mode;

struct Join {
    /// The timer's rank when it joined. The record is void once the slot has another rank, from a new date or a new
    /// timer.
    dated: u32,
    joined: u32,
}

/// By slot and mode. Timers that stay in the modes that they started in have no part in it.
#[derive(Default)]
pub(super) struct Joins(BTreeMap<(u32, usize), Join>);

impl Joins {
    pub(super) fn record(&mut self, slot: u32, mode: Mode, dated: u32, joined: u32) {
        self.0.insert((slot, mode.index()), Join { dated, joined });
    }

    /// `due` is sorted, latest first.
    #[inline]
    pub(super) fn order_ties(&self, mode: Mode, due: &mut [Entry]) {
        if !self.0.is_empty() {
            self.sort_ties(mode, due);
        }
    }

    #[cold]
    fn sort_ties(&self, mode: Mode, due: &mut [Entry]) {
        for tie in due.chunk_by_mut(|a, b| a.date == b.date) {
            tie.sort_by_cached_key(|entry| {
                let join = self.0.get(&(entry.slot, mode.index())).filter(|join| join.dated == entry.rank);
                Reverse(join.map_or(entry.rank, |join| join.joined))
            });
        }
    }
}
