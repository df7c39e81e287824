//! Sources, ports and observers, and the modes that they are in.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use smallvec::SmallVec;

use crate::ground::activity::Activity;
use crate::ground::callout::{Callout, Label, Urgency};
use crate::ground::mode::{Mode, Modes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Source,
    Port,
    /// A port that a descriptor triggers.
    Descriptor,
    Observer {
        activities: Activity,
        repeats: bool,
    },
}

/// A source's reactions to joining and leaving a mode.
#[derive(Default)]
pub(crate) struct Hooks {
    pub(crate) schedule: Option<Rc<dyn Fn(Mode)>>,
    pub(crate) cancel: Option<Rc<dyn Fn(Mode)>>,
    /// The modes that the hooks have been told the source is in.
    scheduled: RefCell<Vec<Mode>>,
}

impl Hooks {
    pub(crate) fn if_any(self) -> Option<Box<Self>> {
        (self.schedule.is_some() || self.cancel.is_some()).then(|| Box::new(self))
    }

    /// The hook that has yet to hear that the source is, or is not, in `mode`. It counts as told from now on.
    pub(crate) fn owed(&self, mode: Mode, is_in_mode: bool) -> Option<&dyn Fn(Mode)> {
        let mut scheduled = self.scheduled.borrow_mut();
        match (scheduled.iter().position(|&known| known == mode), is_in_mode) {
            (None, true) => {
                scheduled.push(mode);
                self.schedule.as_deref()
            }
            (Some(index), false) => {
                scheduled.swap_remove(index);
                self.cancel.as_deref()
            }
            _ => None,
        }
    }

    pub(crate) fn scheduled(&self) -> Vec<Mode> {
        self.scheduled.borrow().clone()
    }
}

/// An item's user code. A call holds its own reference, so invalidation cannot drop a closure that is running.
pub(crate) struct Callbacks<F: ?Sized = dyn Fn(Callout)> {
    pub(crate) hooks: Option<Box<Hooks>>,
    pub(crate) call: F,
}

/// A source's signal or a port's message.
#[derive(Clone, Copy)]
struct Signal {
    rank: u64,
    urgency: Urgency,
}

/// Names an item. Never reused within a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ItemId(pub(crate) u64);

pub(crate) struct Item {
    pub(crate) id: ItemId,
    pub(crate) kind: Kind,
    pub(crate) label: Label,
    pub(crate) order: i32,
    /// `None` once the item is invalid.
    pub(crate) callbacks: RefCell<Option<Rc<Callbacks>>>,
    pub(crate) calls_in_progress: Cell<u32>,
    membership: Cell<Modes>,
    signal: Cell<Option<Signal>>,
}

impl Item {
    #[inline]
    pub(crate) fn is_valid(&self) -> bool {
        self.callbacks.borrow().is_some()
    }

    #[inline]
    pub(crate) fn is_in(&self, mode: Mode) -> bool {
        self.membership.get().contains(mode)
    }

    pub(crate) fn membership(&self) -> Modes {
        self.membership.get()
    }

    pub(crate) fn is_calling(&self) -> bool {
        self.calls_in_progress.get() > 0
    }

    pub(crate) fn is_signalled(&self) -> bool {
        self.signal.get().is_some()
    }

    /// Returns whether there was a signal to clear.
    #[inline]
    pub(crate) fn take_signal(&self) -> bool {
        self.signal.take().is_some()
    }
}

/// A snapshot, which callbacks cannot disturb.
pub(crate) type ItemList = SmallVec<[Rc<Item>; 6]>;

/// Signalled items, oldest signal first. Clearing a signal leaves its entry behind for the next sweep.
#[derive(Default)]
pub(crate) struct Signalled(VecDeque<(u64, Rc<Item>)>);

impl Signalled {
    #[inline]
    fn live((rank, item): &(u64, Rc<Item>)) -> Option<Signal> {
        item.signal.get().filter(|signal| signal.rank == *rank)
    }

    #[inline]
    fn push(&mut self, rank: u64, item: Rc<Item>) {
        // Sweeping before growing bounds the queue even if the loop never runs.
        if self.0.len() == self.0.capacity() {
            self.sweep();
            self.0.reserve(self.0.len());
        }
        self.0.push_back((rank, item));
    }

    #[inline(never)]
    fn sweep(&mut self) {
        self.0.retain(|entry| Self::live(entry).is_some());
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The mode's items whose signals have at least this urgency.
    #[inline]
    pub(crate) fn in_mode(&self, mode: Mode, urgency: Urgency) -> impl Iterator<Item = &Rc<Item>> {
        let urgent = move |entry: &&_| Self::live(entry).is_some_and(|signal| signal.urgency >= urgency);
        self.0.iter().filter(urgent).map(|(_, item)| item).filter(move |item| item.is_in(mode))
    }

    /// Drops the spent entries at the front, which is where they gather when items are served in order.
    #[inline]
    pub(crate) fn trim(&mut self) {
        while self.0.pop_front_if(|entry| Self::live(entry).is_none()).is_some() {}
    }

    #[inline]
    fn tidy(&mut self, mode: Mode) {
        self.trim();
        // An item of another mode can block the front. Entries behind it must not pile up to be walked each turn.
        if self.0.front().is_some_and(|(_, item)| !item.is_in(mode)) {
            self.sweep();
        }
    }

    /// The usual case, which needs no list: one item is signalled and it is the mode's. Its signal is cleared.
    #[inline]
    pub(crate) fn take_only(&mut self, mode: Mode) -> Option<Rc<Item>> {
        let is_only = self.0.len() == 1;
        let (_, item) = self.0.pop_front_if(|entry| is_only && Self::live(entry).is_some() && entry.1.is_in(mode))?;
        item.take_signal();
        Some(item)
    }

    /// The mode's signalled items by order, then by rank.
    #[inline]
    pub(crate) fn list(&mut self, mode: Mode, list: &mut ItemList) {
        self.tidy(mode);
        for entry in &self.0 {
            if Self::live(entry).is_some() && entry.1.is_in(mode) {
                list.push(entry.1.clone());
            }
        }
        list.sort_by_key(|item| item.order);
    }

    /// The mode's longest-signalled item.
    pub(crate) fn oldest(&mut self, mode: Mode) -> Option<Rc<Item>> {
        self.tidy(mode);
        self.in_mode(mode, Urgency::Quiet).next().cloned()
    }
}

#[derive(Default)]
struct ModeItems {
    sources_and_ports: usize,
    /// By order, then by when they joined.
    observers: Vec<Rc<Item>>,
    observed: Activity,
}

fn activities(item: &Item) -> Option<Activity> {
    match item.kind {
        Kind::Observer { activities, .. } => Some(activities),
        _ => None,
    }
}

impl ModeItems {
    fn add(&mut self, item: &Rc<Item>) {
        let Some(activities) = activities(item) else { return self.sources_and_ports += 1 };
        self.observers.insert(self.observers.partition_point(|other| other.order <= item.order), item.clone());
        self.observed |= activities;
    }

    fn remove(&mut self, item: &Item) {
        if activities(item).is_none() {
            return self.sources_and_ports -= 1;
        }
        self.observers.retain(|other| other.id != item.id);
        self.observed = self.observers.iter().filter_map(|other| activities(other)).collect();
    }
}

#[derive(Default)]
pub(crate) struct ItemTable {
    valid: BTreeMap<ItemId, Rc<Item>>,
    /// Indexed by mode.
    modes: Vec<ModeItems>,
    pub(crate) sources: Signalled,
    pub(crate) ports: Signalled,
    /// The source of ids and ranks.
    counter: u64,
}

impl ItemTable {
    /// Makes a valid item that is in no mode.
    pub(crate) fn insert(&mut self, kind: Kind, order: i32, label: Label, callbacks: Rc<Callbacks>) -> Rc<Item> {
        self.counter += 1;
        let item = Rc::new(Item {
            id: ItemId(self.counter),
            kind,
            label,
            order,
            callbacks: RefCell::new(Some(callbacks)),
            calls_in_progress: Cell::new(0),
            membership: Cell::new(Modes::NONE),
            signal: Cell::new(None),
        });
        self.valid.insert(item.id, item.clone());
        item
    }

    pub(crate) fn get(&self, id: ItemId) -> Option<&Rc<Item>> {
        self.valid.get(&id)
    }

    /// The valid items, oldest first.
    pub(crate) fn all(&self) -> Vec<Rc<Item>> {
        self.valid.values().cloned().collect()
    }

    pub(crate) fn forget(&mut self, item: &Item) {
        item.take_signal();
        self.valid.remove(&item.id);
    }

    pub(crate) fn set_membership(&mut self, item: &Rc<Item>, new: Modes) {
        let old = item.membership.replace(new);
        for mode in old.beyond(new) {
            self.modes[mode.index()].remove(item);
        }
        for mode in new.beyond(old) {
            if self.modes.len() <= mode.index() {
                self.modes.resize_with(mode.index() + 1, ModeItems::default);
            }
            self.modes[mode.index()].add(item);
        }
    }

    #[inline]
    pub(crate) fn signal(&mut self, item: &Rc<Item>, urgency: Urgency) {
        if let Some(signal) = item.signal.get() {
            item.signal.set(Some(Signal { urgency: signal.urgency.max(urgency), ..signal }));
        } else if item.is_valid() {
            self.counter += 1;
            item.signal.set(Some(Signal { rank: self.counter, urgency }));
            let queue = if item.kind == Kind::Source { &mut self.sources } else { &mut self.ports };
            queue.push(self.counter, item.clone());
        }
    }

    #[inline]
    pub(crate) fn has_source_or_port(&self, mode: Mode) -> bool {
        self.modes.get(mode.index()).is_some_and(|items| items.sources_and_ports > 0)
    }

    #[inline]
    pub(crate) fn is_observed(&self, mode: Mode, activity: Activity) -> bool {
        self.modes.get(mode.index()).is_some_and(|items| items.observed.contains(activity))
    }

    /// The mode's observers of `activity` that are not in mid-callback.
    pub(crate) fn observers(&self, mode: Mode, activity: Activity) -> ItemList {
        let all = self.modes.get(mode.index()).into_iter().flat_map(|items| &items.observers);
        all.filter(|item| activities(item).is_some_and(|wanted| wanted.contains(activity)) && !item.is_calling())
            .cloned()
            .collect()
    }
}
