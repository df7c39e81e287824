//! One mode's signalled sources, or its ready ports.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::mem;
use std::rc::Rc;

use super::item::{Item, ItemList};
use crate::vocabulary::callout::Urgency;
use crate::vocabulary::mode::Mode;

/// The greatest is the first to be called: the lowest order, and then the oldest signal.
struct Entry {
    rank: u64,
    item: Rc<Item>,
}

impl Entry {
    #[inline]
    fn is_live(&self, mode: Mode) -> bool {
        self.item.signal.get().is_some_and(|signal| signal.rank == self.rank) && self.item.is_in(mode)
    }
}

impl Ord for Entry {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (other.item.order, other.rank).cmp(&(self.item.order, self.rank))
    }
}

impl PartialOrd for Entry {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.rank == other.rank
    }
}

impl Eq for Entry {}

/// An item that loses its signal, or leaves the mode, leaves its entry behind until that surfaces or is swept.
pub(crate) struct Signalled {
    mode: Mode,
    /// The usual case of one entry needs no heap. It is present only while `entries` is empty.
    only: Option<Entry>,
    entries: BinaryHeap<Entry>,
}

impl Signalled {
    pub(super) fn new(mode: Mode) -> Self {
        Self { mode, only: None, entries: BinaryHeap::new() }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, item: &Rc<Item>, rank: u64) {
        let entry = Entry { rank, item: item.clone() };
        if self.is_empty() { self.only = Some(entry) } else { self.push_another(entry) }
    }

    #[inline(never)]
    fn push_another(&mut self, entry: Entry) {
        self.entries.extend(self.only.take());
        // Sweeping before growing bounds the queue even if the mode never runs.
        if self.entries.len() == self.entries.capacity() {
            self.make_room();
        }
        self.entries.push(entry);
    }

    #[cold]
    fn make_room(&mut self) {
        self.entries = self.take_live().into();
        self.entries.reserve(self.entries.len() + 1);
    }

    /// The last to be called comes first.
    fn take_live(&mut self) -> Vec<Entry> {
        let mut entries = mem::take(&mut self.entries).into_vec();
        entries.extend(self.only.take());
        entries.retain(|entry| entry.is_live(self.mode));
        entries.sort_unstable();
        // An item that left the mode and came back is here twice.
        entries.dedup();
        entries
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.only.is_none() && self.entries.is_empty()
    }

    #[inline]
    pub(crate) fn may_be_several(&self) -> bool {
        self.entries.len() > 1
    }

    /// Drops the spent entries at the front, which is where they gather when items are served in order.
    #[inline]
    pub(crate) fn trim(&mut self) {
        self.only.take_if(|only| !only.is_live(self.mode));
        while self.entries.peek().is_some_and(|first| !first.is_live(self.mode)) {
            self.entries.pop();
        }
    }

    /// The item to call next.
    #[inline]
    pub(crate) fn first(&mut self) -> Option<Rc<Item>> {
        self.trim();
        self.only.as_ref().or(self.entries.peek()).map(|first| first.item.clone())
    }

    /// The item to call next, with its signal cleared.
    #[inline(always)]
    pub(crate) fn take_first(&mut self) -> Option<Rc<Item>> {
        loop {
            let entry = self.only.take().or_else(|| self.entries.pop())?;
            if entry.is_live(self.mode) {
                entry.item.take_signal();
                return Some(entry.item);
            }
        }
    }

    /// The items in the order of their calls. They stay here too, for a nested run to find.
    pub(crate) fn list(&mut self) -> ItemList {
        let live = self.take_live();
        let list = live.iter().rev().map(|entry| entry.item.clone()).collect();
        self.entries = live.into();
        list
    }

    /// Whether an item has a signal of at least this urgency, and passes `test`.
    #[inline]
    pub(crate) fn any(&mut self, urgency: Urgency, test: impl Fn(&Item) -> bool) -> bool {
        self.trim();
        let is_urgent = |item: &Item| item.signal.get().is_some_and(|signal| signal.urgency >= urgency);
        self.only
            .iter()
            .chain(&self.entries)
            .any(|entry| entry.is_live(self.mode) && is_urgent(&entry.item) && test(&entry.item))
    }
}
