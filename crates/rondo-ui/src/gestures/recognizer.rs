//! One handler for one kind of gesture. A handler that is told of a gesture's beginning is always told of its end.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rondo_loop::RunLoop;

use super::gesture::{Gesture, GestureKind, GestureState};
use super::tracking_hold::TrackingHold;
use crate::geometry::Point;
use crate::tree::View;

pub(super) type Handler = Rc<dyn Fn(Gesture)>;

/// A handle to one of a view's gesture recognisers, from [`View::on_tap`] or a similar method.
///
/// The view owns the recogniser. Keep this handle only if you want to disable or remove the recogniser later.
#[derive(Clone)]
pub struct GestureRecognizer(Rc<State>);

struct State {
    kind: GestureKind,
    /// `None` once it is removed.
    handler: RefCell<Option<Handler>>,
    is_enabled: Cell<bool>,
    /// The last report of the gesture that goes on.
    running: RefCell<Option<(Gesture, TrackingHold)>>,
    /// The end of a gesture that the handler has not been told of yet.
    unreported: RefCell<Option<(Handler, Gesture)>>,
}

impl GestureRecognizer {
    pub(super) fn new(kind: GestureKind, handler: Handler) -> Self {
        let (handler, is_enabled) = (RefCell::new(Some(handler)), Cell::new(true));
        Self(Rc::new(State { kind, handler, is_enabled, running: RefCell::default(), unreported: RefCell::default() }))
    }

    /// The kind of gesture that this recogniser recognises.
    pub fn kind(&self) -> GestureKind {
        self.0.kind
    }

    /// Whether the recogniser is neither disabled nor removed.
    pub fn is_enabled(&self) -> bool {
        self.0.is_enabled.get() && !self.is_removed()
    }

    /// Enables or disables the recogniser.
    ///
    /// Disabling it cancels any gesture in progress. The handler receives the cancellation later, from the run loop.
    pub fn set_enabled(&self, enabled: bool) {
        self.0.is_enabled.set(enabled);
        if !enabled {
            self.interrupt();
        }
    }

    /// Whether a gesture has begun and not yet ended.
    pub fn is_active(&self) -> bool {
        self.0.running.borrow().is_some()
    }

    /// Removes the recogniser from its view permanently, and drops its handler. Any gesture in progress is cancelled,
    /// as with [`set_enabled`](Self::set_enabled).
    pub fn remove(&self) {
        self.interrupt();
        drop(self.0.handler.take());
    }

    pub(super) fn is_removed(&self) -> bool {
        self.0.handler.borrow().is_none()
    }

    pub(super) fn set_handler(&self, handler: Handler) {
        drop(self.0.handler.replace(Some(handler)));
    }

    pub(super) fn report_tap(&self, tap: Gesture) {
        if self.is_enabled() {
            self.call(tap);
        }
    }

    pub(super) fn begin(&self, view: &View, gesture: Gesture) {
        if self.is_enabled() && !self.is_active() && self.0.unreported.borrow().is_none() {
            self.0.running.replace(Some((gesture, view.hold_tracking())));
            self.call(gesture);
        }
    }

    pub(super) fn change(&self, view: &View, gesture: Gesture) {
        if self.is_active() {
            // A claim may have ended the view's tracking, so the hold is taken anew.
            self.0.running.replace(Some((gesture, view.hold_tracking())));
            self.call(gesture);
        }
    }

    /// Ends the gesture with `last`, or cancels it. The handler is told by [`tell_end`](Self::tell_end).
    pub(super) fn finish(&self, last: Option<Gesture>) -> Option<TrackingHold> {
        let (latest, hold) = self.0.running.take()?;
        let cancelled = Gesture { state: GestureState::Cancelled, velocity: Point::ZERO, ..latest };
        self.0.unreported.replace(self.handler().map(|handler| (handler, last.unwrap_or(cancelled))));
        Some(hold)
    }

    pub(super) fn tell_end(&self) {
        if let Some((handler, gesture)) = self.0.unreported.take() {
            handler(gesture);
        }
    }

    /// Cancels the gesture from a place where no handler may run.
    pub(super) fn interrupt(&self) {
        if self.finish(None).is_some() {
            let this = self.clone();
            RunLoop::current().post(move || this.tell_end());
        }
    }

    fn handler(&self) -> Option<Handler> {
        self.0.handler.borrow().clone()
    }

    fn call(&self, gesture: Gesture) {
        if let Some(handler) = self.handler() {
            handler(gesture);
        }
    }
}

impl std::fmt::Debug for GestureRecognizer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("GestureRecognizer").field(&self.kind()).finish()
    }
}
