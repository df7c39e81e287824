//! A loop's items, and what each mode holds of them. Nothing that a turn asks depends on another mode's items.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::item::{Callbacks, Item, ItemId, ItemList, Kind, Signal};
use super::observers::Observers;
use super::signalled::Signalled;
use crate::vocabulary::activity::Activity;
use crate::vocabulary::callout::{Label, Urgency};
use crate::vocabulary::mode::{Mode, Modes};

struct ModeItems {
    sources_and_ports: usize,
    sources: Signalled,
    ports: Signalled,
    observers: Observers,
}

impl ModeItems {
    fn new(mode: Mode) -> Self {
        let (sources, ports) = (Signalled::new(mode), Signalled::new(mode));
        Self { sources_and_ports: 0, sources, ports, observers: Observers::default() }
    }

    fn add(&mut self, item: &Rc<Item>) {
        if let Kind::Observer { activities, .. } = item.kind {
            return self.observers.add(item, activities);
        }
        self.sources_and_ports += 1;
        if let Some(signal) = item.signal.get() {
            self.enqueue(item, signal.rank);
        }
    }

    fn remove(&mut self, item: &Item) {
        match item.kind {
            Kind::Observer { activities, .. } => self.observers.remove(item, activities),
            _ => self.sources_and_ports -= 1,
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, item: &Rc<Item>, rank: u64) {
        if item.kind == Kind::Source { &mut self.sources } else { &mut self.ports }.push(item, rank);
    }
}

#[derive(Default)]
pub(crate) struct ItemTable {
    valid: FxHashMap<ItemId, Rc<Item>>,
    /// Indexed by mode.
    modes: Vec<ModeItems>,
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

    #[inline]
    pub(crate) fn get(&self, id: ItemId) -> Option<&Rc<Item>> {
        self.valid.get(&id)
    }

    /// The valid items, oldest first.
    pub(crate) fn all(&self) -> Vec<Rc<Item>> {
        let mut items: Vec<_> = self.valid.values().cloned().collect();
        items.sort_unstable_by_key(|item| item.id);
        items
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
            self.modes.extend((self.modes.len()..=mode.index()).map(Mode::from_index).map(ModeItems::new));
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
            for mode in item.membership().runnable() {
                self.modes[mode.index()].enqueue(item, self.counter);
            }
        }
    }

    #[inline]
    pub(crate) fn has_source_or_port(&self, mode: Mode) -> bool {
        self.modes.get(mode.index()).is_some_and(|items| items.sources_and_ports > 0)
    }

    /// The mode's signalled sources, unless there is plainly none.
    #[inline]
    pub(crate) fn sources(&mut self, mode: Mode) -> Option<&mut Signalled> {
        self.modes.get_mut(mode.index()).map(|items| &mut items.sources).filter(|sources| !sources.is_empty())
    }

    /// The mode's ready ports, unless there is plainly none.
    #[inline]
    pub(crate) fn ports(&mut self, mode: Mode) -> Option<&mut Signalled> {
        self.modes.get_mut(mode.index()).map(|items| &mut items.ports).filter(|ports| !ports.is_empty())
    }

    #[inline]
    pub(crate) fn is_observed(&self, mode: Mode, activity: Activity) -> bool {
        self.modes.get(mode.index()).is_some_and(|items| items.observers.observe(activity))
    }

    /// The mode's observers of `activity` that are not in mid-callback.
    pub(crate) fn observers(&self, mode: Mode, activity: Activity) -> ItemList {
        self.modes.get(mode.index()).map(|items| items.observers.list(activity)).unwrap_or_default()
    }
}
