//! What the random input has managed to do. A soak that never reached a feature says nothing about it.

use std::cell::RefCell;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Action {
    Scrolls,
    Dialogs,
    BarCommands,
    RowCommands,
    TextEdits,
    Sorts,
    Ticks,
    Reorders,
    Drops,
    Zooms,
}

pub(crate) struct Tally(RefCell<BTreeMap<Action, u64>>);

impl Tally {
    pub(crate) fn new() -> Self {
        use Action::*;
        let all = [Scrolls, Dialogs, BarCommands, RowCommands, TextEdits, Sorts, Ticks, Reorders, Drops, Zooms];
        Self(RefCell::new(all.map(|action| (action, 0)).into()))
    }

    pub(crate) fn count(&self, action: Action) {
        *self.0.borrow_mut().entry(action).or_default() += 1;
    }

    pub(crate) fn report(&self) {
        let counts = self.0.borrow();
        println!("{counts:?}");
        assert!(counts.values().all(|&count| count > 0), "the soak left something out");
    }
}
