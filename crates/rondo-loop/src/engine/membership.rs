//! Sources, ports and observers joining and leaving the loop and its modes.

use std::rc::Rc;

use super::state::State;
use crate::store::items::{Callbacks, Item, Kind};
use crate::vocabulary::callout::{Callout, Label};
use crate::vocabulary::error::WatchError;
use crate::vocabulary::mode::{Change, Mode, Modes};
use crate::waiter::descriptor::Descriptor;

impl State {
    /// Makes an item that is in no mode yet.
    pub(crate) fn new_item(&self, kind: Kind, order: i32, label: Label, callbacks: Rc<Callbacks>) -> Rc<Item> {
        let item = self.items.borrow_mut().insert(kind, order, label, callbacks);
        if self.has_ended() {
            self.invalidate(&item);
        }
        item
    }

    pub(crate) fn watch(&self, port: &Item, descriptor: Descriptor) -> Result<(), WatchError> {
        if !port.is_valid() {
            return Ok(());
        }
        self.descriptors.borrow_mut().watch(port.id, descriptor, &self.inbox).map_err(WatchError)
    }

    pub(super) fn reconsider_parking(&self, item: &Item) {
        if item.kind == Kind::Descriptor {
            self.descriptors.borrow_mut().reconsider(item.id);
        }
    }

    pub(crate) fn change_modes(&self, item: &Rc<Item>, change: Change) {
        let membership = self.common.borrow().apply(item.membership(), change);
        self.set_membership(item, membership);
    }

    pub(crate) fn set_membership(&self, item: &Rc<Item>, membership: Modes) {
        let callbacks = item.callbacks.borrow().clone();
        if let Some(callbacks) = callbacks {
            self.move_item(item, membership, &callbacks);
        }
    }

    fn move_item(&self, item: &Rc<Item>, new: Modes, callbacks: &Callbacks) {
        self.items.borrow_mut().set_membership(item, new);
        self.reconsider_parking(item);
        let Some(hooks) = &callbacks.hooks else { return };
        for mode in hooks.scheduled().into_iter().chain(new.runnable()) {
            // An earlier hook may have moved the source again.
            if let Some(hook) = hooks.owed(mode, item.is_in(mode)) {
                self.call_out(Callout::Hook, || item.label.clone(), || hook(mode));
            }
        }
    }

    pub(crate) fn invalidate(&self, item: &Rc<Item>) {
        let Some(callbacks) = item.callbacks.take() else { return };
        self.items.borrow_mut().forget(item);
        if item.kind == Kind::Descriptor {
            self.descriptors.borrow_mut().unwatch(item.id);
        }
        self.move_item(item, Modes::NONE, &callbacks);
    }

    pub(crate) fn add_common_mode(&self, mode: Mode) {
        if !self.common.borrow_mut().mark(mode) {
            return;
        }
        self.timers.borrow_mut().add_common_mode(mode);
        let items = self.items.borrow().all();
        for item in items.iter().filter(|item| item.is_in(Mode::COMMON)) {
            self.change_modes(item, Change::Add(mode));
        }
    }
}
