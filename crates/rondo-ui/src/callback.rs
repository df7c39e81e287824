//! Holding and calling users' callbacks with no borrow outstanding.

use std::cell::RefCell;
use std::rc::Rc;

/// Holds one callback. Callers clone the `Rc`, so the callback can be replaced or called again while it runs.
pub(crate) struct Slot<F: ?Sized>(RefCell<Option<Rc<F>>>);

impl<F: ?Sized> Slot<F> {
    pub(crate) fn set(&self, callback: Rc<F>) {
        drop(self.0.replace(Some(callback)));
    }

    pub(crate) fn clear(&self) {
        drop(self.0.take());
    }

    pub(crate) fn get(&self) -> Option<Rc<F>> {
        self.0.borrow().clone()
    }
}

impl<F: ?Sized> Default for Slot<F> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}
