//! The timers themselves. Much of the cost of many timers is the memory that they touch, so these types are kept small.

use std::mem;
use std::time::Duration;

use slab::Slab;

use super::queue::{Current, Entry};
use crate::clock::{Moment, Period};
use crate::store::inline::LocalFn;
use crate::vocabulary::callout::Place;

/// Names a timer. Slots are reused, serial numbers are not.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(4))]
pub(crate) struct TimerKey {
    pub(super) serial: u64,
    pub(super) slot: u32,
}

/// A callback that is told which timer it belongs to, and can be called again.
pub(crate) struct Reusable<F: ?Sized = dyn FnMut(TimerKey)> {
    pub(crate) period: Option<Period>,
    pub(crate) call: F,
}

pub(crate) enum TimerCallback {
    Once(LocalFn),
    /// `None` stands for either kind in mid-call. A variant of its own would cost every timer another word.
    Reusable(Option<Box<Reusable>>),
}

impl TimerCallback {
    const IN_CALL: Self = Self::Reusable(None);

    #[inline]
    pub(super) fn is_in_call(&self) -> bool {
        matches!(self, Self::Reusable(None))
    }

    #[inline]
    pub(super) fn take(&mut self) -> Self {
        mem::replace(self, Self::IN_CALL)
    }
}

pub(super) struct Node {
    pub(super) serial: u64,
    pub(super) date: Moment,
    pub(super) rank: u32,
    pub(super) lane: u32,
    pub(super) place: Place,
    pub(super) callback: TimerCallback,
}

const _: () = assert!(size_of::<Node>() <= 64);

impl Node {
    pub(super) const BLANK: Self = Self {
        serial: 0,
        date: Moment::NEVER,
        rank: 0,
        lane: 0,
        place: Place::caller(),
        callback: TimerCallback::IN_CALL,
    };

    pub(super) fn period(&self) -> Option<Duration> {
        match &self.callback {
            TimerCallback::Reusable(Some(reusable)) => reusable.period.map(Period::duration),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Nodes {
    pub(super) slab: Slab<Node>,
    /// By slot. It means something only for the timers of tolerant lanes.
    pub(super) tolerances: Vec<Duration>,
}

impl Nodes {
    #[inline]
    pub(super) fn get(&mut self, key: TimerKey) -> Option<&mut Node> {
        self.slab.get_mut(key.slot as usize).filter(|node| node.serial == key.serial)
    }

    /// The dates of the timers that wait in `lane`.
    #[inline]
    pub(super) fn dates(&self, lane: u32) -> impl Current {
        move |slot: u32| {
            let node = self.slab.get(slot as usize).filter(|node| node.lane == lane && !node.callback.is_in_call())?;
            Some(Entry { date: node.date, rank: node.rank, slot })
        }
    }

    /// The last dates at which the timers that wait in a tolerant `lane` may fire.
    pub(super) fn latest_dates(&self, lane: u32) -> impl Current {
        move |slot: u32| {
            let (entry, tolerance) = (self.dates(lane)(slot)?, self.tolerances[slot as usize]);
            // More than half a period would risk skipping ticks.
            let tolerance = self.slab[slot as usize].period().map_or(tolerance, |period| tolerance.min(period / 2));
            Some(Entry { date: entry.date.plus(tolerance), ..entry })
        }
    }

    /// Reads timers that are about to fire, so that their cache misses overlap instead of coming one per callback.
    pub(super) fn warm(&self, entries: &[Entry]) {
        for node in entries.iter().filter_map(|entry| self.slab.get(entry.slot as usize)) {
            std::hint::black_box((node.lane, node.serial, node.callback.is_in_call()));
        }
    }
}
