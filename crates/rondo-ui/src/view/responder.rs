//! A view's part in input: hit testing, focus and tracking.

use std::rc::Rc;

use rondo_loop::Mode;

use super::node::{FocusPolicy, Host, View, Visibility, WeakView};
use crate::event::{Event, Response};
use crate::geometry::Point;

impl View {
    /// Whether the pointer can hit this view and its subviews. If not, it reaches what is behind them.
    pub fn set_interactive(&self, interactive: bool) {
        self.restyle(|look| look.interactive = interactive);
    }

    /// The frontmost view of this subtree under `point`, which is in this view's coordinates.
    pub fn hit_test(&self, point: Point) -> Option<View> {
        let look = self.0.look.get();
        if look.hidden || !look.interactive || !self.bounds().contains(point) {
            return None;
        }
        let inside = |subview: &View| point - self.scale().logical_rect(subview.0.pixel_frame.get()).origin();
        let hit = self.shared_subviews().iter().rev().find_map(|subview| subview.hit_test(inside(subview)));
        hit.or_else(|| Some(self.clone()))
    }

    /// Whether this view gets its window's keys.
    pub fn has_focus(&self) -> bool {
        self.host().is_some_and(|host| host.focused.borrow().is(self))
    }

    /// Sends the window's keys to this view. It does nothing unless the view is in a window and not hidden.
    pub fn focus(&self) {
        if let Some(host) = self.live_host() {
            host.set_focus(Some(self));
        }
    }

    /// Keeps the main loop in [`Mode::TRACKING`] until [`end_tracking`](Self::end_tracking), or until this view is
    /// sent [`Event::Cancelled`]. The gesture's first frame does not wait for the display's next refresh.
    pub fn begin_tracking(&self) {
        if let Some(host) = self.live_host().filter(|_| !self.is_tracking()) {
            host.tracking.borrow_mut().push((self.downgrade(), host.modes.push(Mode::TRACKING)));
            host.clock.restart();
        }
    }

    /// Ends this view's gesture. The loop leaves [`Mode::TRACKING`] once no view has one.
    pub fn end_tracking(&self) {
        if let Some(host) = self.host() {
            host.tracking.borrow_mut().retain(|(view, _)| !view.is(self));
        }
    }

    /// Whether this view is in a gesture.
    pub fn is_tracking(&self) -> bool {
        self.host().is_some_and(|host| host.tracking.borrow().iter().any(|(view, _)| view.is(self)))
    }

    pub(crate) fn can_scroll(&self, direction: Point) -> bool {
        self.0.behavior.can_scroll(direction)
    }

    pub(crate) fn focus_policy(&self) -> FocusPolicy {
        self.0.behavior.focus_policy()
    }

    /// Hands an event, whose positions are the window's, to this view alone.
    pub(crate) fn deliver(&self, event: &Event) -> Response {
        self.0.behavior.handle_event(self, &event.relative_to(|| self.frame_in_window().origin()))
    }

    pub(crate) fn offer_capture(&self, event: &Event) -> Response {
        self.0.behavior.capture_event(self, &event.relative_to(|| self.frame_in_window().origin()))
    }

    /// The window's side of this view, if input can reach the view.
    fn live_host(&self) -> Option<Rc<Host>> {
        self.host().filter(|_| self.visibility() != Visibility::Absent)
    }
}

impl Host {
    pub(crate) fn is_tracking(&self) -> bool {
        !self.tracking.borrow().is_empty()
    }

    pub(crate) fn set_focus(&self, view: Option<&View>) {
        let old = self.focused.replace(view.map(View::downgrade).unwrap_or_default()).upgrade();
        if old.as_ref() == view {
            return;
        }
        if let Some(old) = old {
            old.deliver(&Event::FocusLost);
        }
        if let Some(view) = view.filter(|view| view.has_focus()) {
            view.deliver(&Event::FocusGained);
        }
    }

    /// Ends the press and the gestures inside `subtree`. Their modes are popped here, whatever the views do.
    pub(crate) fn cancel_gestures(&self, subtree: &View) {
        let inside = |view: &WeakView| view.upgrade().is_none_or(|view| view.is_descendant_of(subtree));
        let mut tracking = self.tracking.borrow_mut();
        let ended = tracking.extract_if(.., |(view, _)| inside(view));
        let mut views: Vec<_> = ended.filter_map(|(view, _guard)| view.upgrade()).collect();
        drop(tracking);
        if inside(&self.pressed.borrow()) {
            views.extend(self.pressed.take().upgrade().filter(|pressed| !views.contains(pressed)));
        }
        for view in views {
            view.deliver(&Event::Cancelled);
        }
    }

    /// Takes every kind of input from `subtree`.
    pub(super) fn release(&self, subtree: &View) {
        self.cancel_gestures(subtree);
        let focused = self.focused.borrow().upgrade();
        if focused.is_some_and(|view| view.is_descendant_of(subtree)) {
            self.set_focus(None);
        }
    }
}
