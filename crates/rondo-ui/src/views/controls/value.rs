//! A value that both the program and the user change.

use std::cell::Cell;
use std::rc::Rc;

use crate::callback::Slot;
use crate::tree::View;

/// A method that changes the value has the view drawn again.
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

    /// For the program. Returns whether the value changed.
    pub(super) fn set(&self, view: &View, value: T) -> bool {
        self.given.set(value);
        self.show(view, value)
    }

    /// For the user. It calls the handler, last of all.
    pub(super) fn choose(&self, view: &View, value: T) {
        if self.show(view, value)
            && let Some(handler) = self.on_change.get()
        {
            handler(value);
        }
    }

    /// Forgets what the user did, for a cell's next item. Returns whether the value changed.
    pub(super) fn restore(&self, view: &View) -> bool {
        self.show(view, self.given.get())
    }

    fn show(&self, view: &View, value: T) -> bool {
        let changed = self.shown.replace(value) != value;
        if changed {
            view.set_needs_display();
        }
        changed
    }
}
