//! Turns descriptor readiness into port messages.
//!
//! All of a loop's descriptors share one set, whatever their modes. One that turns ready when it cannot be served is
//! *parked* until it can, so changing mode costs nothing for quiet ports, and a nested run cannot spin.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::{io, mem};

use super::watcher_thread::{Command, WatcherThread};
use crate::store::inbox::Inbox;
use crate::store::items::{Item, ItemId, ItemTable};
use crate::vocabulary::callout::Urgency;
use crate::vocabulary::mode::Mode;
use crate::waiter::descriptor::{Descriptor, WatchId};
use crate::waiter::reactor::Watcher;

enum Backend {
    Waiter(Watcher),
    /// Started by the first descriptor.
    Thread(Option<WatcherThread>),
}

pub(crate) struct Descriptors {
    backend: Backend,
    watched: BTreeMap<WatchId, Descriptor>,
    /// Ports that `parked_in` cannot serve, and will not until they change modes or a call of theirs ends.
    parked: BTreeSet<ItemId>,
    parked_in: Mode,
    /// Parked ports that may have become servable. The next `sort` decides.
    to_recheck: BTreeSet<ItemId>,
    /// How many descriptors the waiter last reported, counted down by `skip_poll`.
    last_found: usize,
    /// Ready descriptors that have not yet been sorted into signalled and parked.
    pub(super) reported: Vec<WatchId>,
}

impl Descriptors {
    pub(super) fn new(watcher: Option<Watcher>) -> Self {
        let backend = watcher.map_or(Backend::Thread(None), Backend::Waiter);
        Self {
            backend,
            watched: BTreeMap::new(),
            parked: BTreeSet::new(),
            parked_in: Mode::DEFAULT,
            to_recheck: BTreeSet::new(),
            last_found: 0,
            reported: Vec::new(),
        }
    }

    /// The same descriptors under another waiter.
    pub(super) fn moved_to(&self, watcher: Option<Watcher>, inbox: &Arc<Inbox>) -> io::Result<Self> {
        let mut moved = Self::new(watcher);
        for (id, descriptor) in &self.watched {
            moved.watch(ItemId(id.0), descriptor.clone(), inbox)?;
        }
        Ok(moved)
    }

    pub(super) fn watch(&mut self, port: ItemId, descriptor: Descriptor, inbox: &Arc<Inbox>) -> io::Result<()> {
        let id = WatchId(port.0);
        match &mut self.backend {
            Backend::Waiter(watcher) => watcher.0.borrow_mut().watch(id, descriptor.clone()),
            Backend::Thread(Some(thread)) => thread.watch(id, descriptor.clone()),
            Backend::Thread(slot) => slot.insert(WatcherThread::spawn(inbox.clone())?).watch(id, descriptor.clone()),
        }?;
        self.watched.insert(id, descriptor);
        Ok(())
    }

    pub(super) fn unwatch(&mut self, port: ItemId) {
        let id = WatchId(port.0);
        self.parked.remove(&port);
        self.to_recheck.remove(&port);
        if self.watched.remove(&id).is_some() {
            match &self.backend {
                Backend::Waiter(watcher) => watcher.0.borrow_mut().unwatch(id),
                Backend::Thread(thread) => thread.iter().for_each(|thread| thread.send(Command::Unwatch(id))),
            }
        }
    }

    /// The port has changed modes, or a call of it has ended.
    pub(super) fn reconsider(&mut self, port: ItemId) {
        if self.parked.remove(&port) {
            self.to_recheck.insert(port);
        }
    }

    /// Whether a poll may be left out, which is so once for each descriptor beyond the first that the last one found.
    pub(super) fn skip_poll(&mut self) -> bool {
        self.last_found = self.last_found.saturating_sub(1);
        self.last_found > 0
    }

    #[inline]
    pub(super) fn need_sorting(&self, mode: Mode) -> bool {
        !self.reported.is_empty()
            || !self.to_recheck.is_empty()
            || !self.parked.is_empty() && self.parked_in != mode
            || matches!(&self.backend, Backend::Waiter(watcher) if !watcher.0.borrow().ready.is_empty())
    }

    /// Signals the ready ports that `mode` can serve, parks the other ready ones, and watches again those whose time
    /// has come.
    #[inline(never)]
    pub(super) fn sort(&mut self, mode: Mode, items: &mut ItemTable) {
        if let Backend::Waiter(watcher) = &self.backend {
            let ready = &mut watcher.0.borrow_mut().ready;
            if !ready.is_empty() {
                self.last_found = ready.len();
                self.reported.append(ready);
            }
        }
        if mem::replace(&mut self.parked_in, mode) != mode {
            self.to_recheck.append(&mut self.parked);
        }
        let can_serve = |port: &Item| port.is_in(mode) && !port.is_calling();
        for id in self.reported.drain(..) {
            let Some(port) = items.get(ItemId(id.0)).cloned() else { continue };
            if can_serve(&port) {
                items.signal(&port, Urgency::Waking);
            }
            match &self.backend {
                Backend::Waiter(_) if can_serve(&port) => continue,
                Backend::Waiter(watcher) => watcher.0.borrow_mut().set_parked(id, true),
                Backend::Thread(_) => {}
            }
            self.parked.insert(port.id);
        }
        while let Some(port) = self.to_recheck.pop_first() {
            if !items.get(port).is_some_and(|port| can_serve(port) && !port.is_signalled()) {
                self.parked.insert(port);
                continue;
            }
            let id = WatchId(port.0);
            match &self.backend {
                Backend::Waiter(watcher) => watcher.0.borrow_mut().set_parked(id, false),
                Backend::Thread(thread) => thread.iter().for_each(|thread| thread.send(Command::Unpark(id))),
            }
        }
    }
}

impl Drop for Descriptors {
    /// A waiter that has been replaced may be installed again, and must come back empty.
    fn drop(&mut self) {
        if let Backend::Waiter(watcher) = &self.backend {
            let mut reactor = watcher.0.borrow_mut();
            self.watched.keys().for_each(|&id| reactor.unwatch(id));
            reactor.ready.clear();
        }
    }
}
