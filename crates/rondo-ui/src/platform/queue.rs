//! Events between the platform, which cannot be re-entered, and handlers, which may start nested runs.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::time::Instant;

use rondo_loop::Port;

use super::{PlatformEvent, WindowId};

pub(crate) enum QueuedEvent {
    Window(WindowId, PlatformEvent, Instant),
    SettingsChanged,
    QuitRequested,
    DisplayLost,
}

/// A queue behind a port in the common modes.
pub(crate) struct EventQueue {
    events: RefCell<VecDeque<QueuedEvent>>,
    port: Port,
    redraw: Box<dyn Fn()>,
    awaits_answer: Box<dyn Fn() -> bool>,
    is_held: Cell<bool>,
}

impl EventQueue {
    /// `deliver` is called when events wait, and takes them with [`pop`](Self::pop). For the others, see
    /// [`redraw_now`](Self::redraw_now) and [`awaits_answer`](Self::awaits_answer).
    pub(crate) fn new(
        deliver: impl Fn() + 'static,
        redraw: impl Fn() + 'static,
        awaits_answer: impl Fn() -> bool + 'static,
    ) -> Self {
        Self {
            events: RefCell::default(),
            port: Port::new().label("input").start(deliver),
            redraw: Box::new(redraw),
            awaits_answer: Box::new(awaits_answer),
            is_held: Cell::new(false),
        }
    }

    /// Whether the loop's turns come from inside the system's own loop, so that no event can reach a nested run.
    pub(crate) fn is_held(&self) -> bool {
        self.is_held.get()
    }

    pub(super) fn set_held(&self, is_held: bool) {
        self.is_held.set(is_held);
    }

    /// Whether a dialog is open.
    pub(super) fn awaits_answer(&self) -> bool {
        (self.awaits_answer)()
    }

    pub(crate) fn push(&self, event: QueuedEvent) {
        self.events.borrow_mut().push_back(event);
        self.port.signal();
    }

    /// Queues `event` ahead of all that wait.
    pub(crate) fn push_front(&self, event: QueuedEvent) {
        self.events.borrow_mut().push_front(event);
        self.port.signal();
    }

    /// Returns events that a window could not handle yet. They are older than any that wait.
    pub(crate) fn put_back(&self, id: WindowId, events: Vec<(PlatformEvent, Instant)>) {
        events.into_iter().rev().for_each(|(event, time)| self.push_front(QueuedEvent::Window(id, event, time)));
    }

    /// Gets resized windows repainted without a turn of the loop, for systems that keep the thread while a border is
    /// dragged.
    pub(crate) fn redraw_now(&self) {
        (self.redraw)();
    }

    /// Takes the waiting events that only call for a new frame.
    pub(crate) fn take_redraws(&self) -> VecDeque<QueuedEvent> {
        let is_redraw = |event: &QueuedEvent| matches!(event, QueuedEvent::Window(_, event, _) if event.is_redraw());
        let (redraws, others) = self.events.take().into_iter().partition(is_redraw);
        self.events.replace(others);
        redraws
    }

    pub(crate) fn len(&self) -> usize {
        self.events.borrow().len()
    }

    /// Leaves the port ready while more events wait, so that a nested run or the next mode's run carries on.
    pub(crate) fn pop(&self) -> Option<QueuedEvent> {
        let event = self.events.borrow_mut().pop_front();
        if self.len() > 0 {
            self.port.signal();
        }
        event
    }
}
