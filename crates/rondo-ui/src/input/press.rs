//! One pointer that is down, and the recipients of its events.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use rondo_loop::Timer;

use super::recipient::Recipient;
use crate::event::{Modifiers, PointerEvent};
use crate::geometry::{Point, Rect};
use crate::transform::Transform;
use crate::tree::{View, WeakView};

pub(super) struct Press {
    pub(super) down: PointerEvent,
    pub(super) position: Cell<Point>,
    /// The recipient that owns the press. Events bubble up from a view, but go only to a watcher that has claimed it.
    pub(super) holder: RefCell<Recipient>,
    /// The other watchers that saw it begin and have not heard of its end, outermost first.
    pub(super) watchers: RefCell<Vec<Recipient>>,
    /// The views that an earlier pointer's events can reach. A behaviour hears one pointer at a time.
    busy: Vec<WeakView>,
    /// Where the holder was when it was pressed, until the user drags or scrolls it away.
    pub(super) place: Cell<Option<PressedArea>>,
    /// Asks for a context menu once a finger has rested.
    pub(super) rest: Cell<Option<Timer>>,
    pub(super) is_over: Cell<bool>,
}

impl Press {
    pub(super) fn new(down: PointerEvent, target: &View, busy: Vec<WeakView>) -> Self {
        let (watchers, place, rest, is_over) = Default::default();
        let (position, holder) = (Cell::new(down.window_position), RefCell::new(Recipient::of(target)));
        Self { down, position, holder, watchers, busy, place, rest, is_over }
    }

    pub(super) fn holder(&self) -> Recipient {
        self.holder.borrow().clone()
    }

    pub(super) fn is_held_by(&self, recipient: &Recipient) -> bool {
        !self.is_over.get() && *self.holder.borrow() == *recipient
    }

    pub(super) fn is_first(&self) -> bool {
        self.busy.is_empty()
    }

    pub(super) fn is_heard_by(&self, recipient: &Recipient) -> bool {
        recipient.is_watcher() || !self.busy.contains(recipient.weak_view())
    }

    pub(super) fn involves(&self, is_it: impl Fn(&WeakView) -> bool) -> bool {
        is_it(self.holder.borrow().weak_view()) || self.watchers.borrow().iter().any(|each| is_it(each.weak_view()))
    }

    pub(super) fn take_watchers(&self, which: impl Fn(&Recipient) -> bool) -> Vec<Recipient> {
        self.watchers.borrow_mut().extract_if(.., |watcher| which(watcher)).collect()
    }

    pub(super) fn event(&self, modifiers: Modifiers, time: Instant) -> PointerEvent {
        let position = self.position.get();
        PointerEvent { position, window_position: position, modifiers, time, ..self.down }
    }
}

#[derive(Clone, Copy)]
pub(super) struct PressedArea {
    bounds: Rect,
    from_window: Transform,
}

impl PressedArea {
    pub(super) fn of(view: &View) -> Self {
        Self { bounds: view.bounds(), from_window: view.transform_from_window() }
    }

    /// Where a point of the window is in the view, if it is inside.
    pub(super) fn find(self, point: Point) -> Option<Point> {
        Some(self.from_window.apply(point)).filter(|&point| self.bounds.contains(point))
    }
}
