//! A value that both the program and the user change.

use std::cell::Cell;
use std::rc::Rc;

use crate::callback::Slot;
use crate::tree::View;

/// Every method that changes the value also redraws the view.
pub(super) struct ControlValue<T> {
    shown: Cell<T>,
    /// What the program last set.
    given: Cell<T>,
    on_change: Slot<dyn Fn(T)>,
}

impl<T: Copy + PartialEq> ControlValue<T> {
    pub(super) fn new(value: T) -> Self {
        Self { shown: value.into(), given: value.into(), on_change: Slot::default() }
    }

    pub(super) fn get(&self) -> T {
        self.shown.get()
    }

    pub(super) fn on_change(&self, handler: impl Fn(T) + 'static) {
        self.on_change.set(Rc::new(handler));
    }

    /// Sets the value for the program, which calls no handler. Returns whether the value changed.
    pub(super) fn set(&self, view: &View, value: T) -> bool {
        self.given.set(value);
        self.show(view, value)
    }

    /// Sets the value for the user, and then calls the handler if it changed.
    pub(super) fn choose(&self, view: &View, value: T) {
        if self.show(view, value)
            && let Some(handler) = self.on_change.get()
        {
            handler(value);
        }
    }

    /// Goes back to the value that the program last set, when a cell is reused. Returns whether the value changed.
    pub(super) fn restore(&self, view: &View) -> bool {
        self.show(view, self.given.get())
    }

    /// Changes the value, but not the one that `restore` goes back to. Returns whether it changed.
    pub(super) fn show(&self, view: &View, value: T) -> bool {
        let changed = self.shown.replace(value) != value;
        if changed {
            view.set_needs_display();
        }
        changed
    }
}
