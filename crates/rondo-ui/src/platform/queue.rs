//! Events between the platform, which cannot be re-entered, and handlers, which may start nested runs.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::Instant;

use rondo_loop::Port;

use super::{PlatformEvent, WindowId};

pub(crate) enum QueuedEvent {
    Window(WindowId, PlatformEvent, Instant),
    DisplayLost,
}

/// A queue behind a port in the common modes.
pub(crate) struct EventQueue {
    events: RefCell<VecDeque<QueuedEvent>>,
    port: Port,
}

impl EventQueue {
    /// `deliver` is called when events wait, and takes them with [`pop`](Self::pop).
    pub(crate) fn new(deliver: impl Fn() + 'static) -> Self {
        Self { events: RefCell::default(), port: Port::new().start(deliver) }
    }

    pub(crate) fn push(&self, event: QueuedEvent) {
        self.events.borrow_mut().push_back(event);
        self.port.trigger();
    }

    pub(crate) fn len(&self) -> usize {
        self.events.borrow().len()
    }

    /// Leaves the port ready while more events wait, so that a nested run or the next mode's run carries on.
    pub(crate) fn pop(&self) -> Option<QueuedEvent> {
        let event = self.events.borrow_mut().pop_front();
        if self.len() > 0 {
            self.port.trigger();
        }
        event
    }
}
