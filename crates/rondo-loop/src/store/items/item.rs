//! One source, port or observer.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use smallvec::SmallVec;

use crate::vocabulary::activity::Activity;
use crate::vocabulary::callout::{Callout, Label, Urgency};
use crate::vocabulary::mode::{Mode, Modes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Source,
    Port,
    /// A port that a descriptor signals.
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
pub(super) struct Signal {
    pub(super) rank: u64,
    pub(super) urgency: Urgency,
}

/// Names an item. Never reused within a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ItemId(pub(crate) u64);

pub(crate) struct Item {
    pub(crate) id: ItemId,
    pub(crate) kind: Kind,
    pub(crate) label: Label,
    pub(crate) order: i32,
    /// `None` once the item is invalid.
    pub(crate) callbacks: RefCell<Option<Rc<Callbacks>>>,
    pub(crate) calls_in_progress: Cell<u32>,
    pub(super) membership: Cell<Modes>,
    pub(super) signal: Cell<Option<Signal>>,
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
