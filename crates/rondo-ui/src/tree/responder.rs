//! A view's part in input: hit testing, focus and tracking.

use std::rc::Rc;

use rondo_loop::Mode;

use super::node::{FocusPolicy, View, Visibility, WindowContext};
use crate::cursor::Cursor;
use crate::event::{Event, Response};
use crate::geometry::{Point, Rect};
use crate::platform::Clipboard;

impl View {
    /// Whether the pointer can hit this view, whatever its ancestors allow.
    pub fn is_interactive(&self) -> bool {
        self.0.look.get().interactive
    }

    /// Sets whether the pointer can hit this view and its subviews. If not, it reaches what is behind them.
    pub fn set_interactive(&self, interactive: bool) {
        self.restyle(|look| look.interactive = interactive);
    }

    /// Whether neither this view nor any of its ancestors is disabled.
    pub fn is_enabled(&self) -> bool {
        self.ancestry().all(|view| view.0.look.get().enabled)
    }

    /// Enables or disables this view with everything inside it. Disabled views lose their presses and the focus, and
    /// their input goes to the nearest enabled ancestor. Controls draw themselves faded.
    pub fn set_enabled(&self, enabled: bool) {
        if !self.restyle(|look| look.enabled = enabled) {
            return;
        }
        self.set_needs_display_throughout();
        if let Some(context) = self.context().filter(|_| !enabled) {
            context.release(self);
        }
    }

    /// Sets the pointer's shape over this view, and during a press on it. With `None`, its superview decides.
    pub fn set_cursor(&self, cursor: Option<Cursor>) {
        if self.restyle(|look| look.cursor = cursor)
            && let Some(context) = self.context()
        {
            context.clock.request_commit();
        }
    }

    /// The system's clipboard, if this view is in a window.
    pub fn clipboard(&self) -> Option<Clipboard> {
        self.context().map(|context| context.clipboard.clone())
    }

    /// Asks each ancestor, from the inside out, to [scroll](crate::Behavior::scroll_to_show) so that this view shows.
    pub fn scroll_into_view(&self) {
        let mut rect = self.frame_in_superview();
        for ancestor in self.ancestry().skip(1) {
            ancestor.0.behavior.scroll_to_show(&ancestor, rect);
            // Where it will be once that ancestor has scrolled.
            let room = ancestor.bounds();
            let (width, height) = (rect.width.min(room.width), rect.height.min(room.height));
            let corner = Point::new(rect.x.clamp(0.0, room.width - width), rect.y.clamp(0.0, room.height - height));
            rect = ancestor.transform_to_superview().apply_to_rect(Rect::new(corner.x, corner.y, width, height));
        }
    }

    /// The frontmost view of this subtree under `point`, which is in this view's coordinates.
    pub fn hit_test(&self, point: Point) -> Option<View> {
        let look = self.0.look.get();
        if look.hidden || !look.interactive || !self.bounds().contains(point) {
            return None;
        }
        let hit = self
            .shared_subviews()
            .iter()
            .rev()
            .find_map(|subview| subview.hit_test(subview.point_from_superview(point)?));
        hit.or_else(|| Some(self.clone()))
    }

    /// Whether this view gets its window's keys.
    pub fn has_focus(&self) -> bool {
        self.context().is_some_and(|context| context.focused.borrow().is(self))
    }

    pub(crate) fn contains_focus(&self) -> bool {
        self.context().and_then(|context| context.focused()).is_some_and(|view| view.is_descendant_of(self))
    }

    /// Takes the focus unless another view has it.
    pub(crate) fn take_free_focus(&self) {
        if self.context().is_some_and(|context| context.focused().is_none()) {
            self.focus();
        }
    }

    /// Whether this view should draw a focus ring: it has the focus, and the user is using keys rather than the pointer.
    pub fn shows_focus(&self) -> bool {
        self.has_focus() && self.context().is_some_and(|context| context.focus_is_shown.get())
    }

    /// Whether this view's window has the keyboard.
    pub fn is_in_active_window(&self) -> bool {
        self.context().is_some_and(|context| context.active.get())
    }

    /// Sends the window's keys to this view. It does nothing unless the view is in a window, enabled and not hidden.
    /// A view behind a dialog gets the focus when the dialog ends.
    pub fn focus(&self) {
        let Some(context) = self.live_context() else { return };
        let dialog = context.dialog.borrow().upgrade();
        if dialog.is_some_and(|dialog| !self.is_descendant_of(&dialog)) {
            context.awaiting_focus.replace(self.downgrade());
        } else {
            context.set_focus(Some(self));
        }
    }

    /// Keeps the main loop in [`Mode::TRACKING`] until [`end_tracking`](Self::end_tracking), or until this view is
    /// sent [`Event::Cancelled`]. The gesture's first frame does not wait for the display's next refresh.
    pub fn begin_tracking(&self) {
        if let Some(context) = self.live_context().filter(|_| !self.is_tracking()) {
            context.tracking.borrow_mut().push((self.downgrade(), context.modes.push(Mode::TRACKING)));
            context.clock.restart();
        }
    }

    /// Ends this view's gesture. The loop leaves [`Mode::TRACKING`] once no view has one.
    pub fn end_tracking(&self) {
        if let Some(context) = self.context() {
            context.tracking.borrow_mut().retain(|(view, _)| !view.is(self));
        }
    }

    /// Whether this view is in a gesture.
    pub fn is_tracking(&self) -> bool {
        self.context().is_some_and(|context| context.tracking.borrow().iter().any(|(view, _)| view.is(self)))
    }

    /// Takes back the focus that was borrowed from this view.
    pub(crate) fn restore_focus(&self) {
        let Some(context) = self.context() else { return };
        let Some(claim) = context.owed_focus.borrow().iter().position(|view| view.is(self)) else { return };
        context.owed_focus.borrow_mut().remove(claim);
        self.focus_quietly();
    }

    /// Takes the focus without its seeming to have come by Tab, which would make a field select its text.
    pub(crate) fn focus_quietly(&self) {
        let Some(context) = self.context() else { return };
        let shown = context.focus_is_shown.replace(false);
        self.focus();
        context.set_focus_shown(shown);
    }

    pub(crate) fn can_scroll(&self, direction: Point) -> bool {
        self.0.behavior.can_scroll(direction)
    }

    pub(crate) fn focus_policy(&self) -> FocusPolicy {
        self.0.behavior.focus_policy()
    }

    /// Whether a click or Tab would give this view the focus.
    pub(crate) fn takes_focus(&self) -> bool {
        self.focus_policy() != FocusPolicy::Never && self.is_enabled()
    }

    pub(crate) fn cursor(&self) -> Cursor {
        self.ancestry().find_map(|view| view.0.look.get().cursor.filter(|_| view.is_enabled())).unwrap_or_default()
    }

    /// In the window's coordinates.
    pub(crate) fn text_input_area(&self) -> Option<Rect> {
        let area = self.0.behavior.text_input_area(self)?.clamped();
        Some(self.convert_rect_to_window(area).clamped())
    }

    /// Hands an event, whose positions are the window's, to this view alone.
    pub(crate) fn deliver(&self, event: &Event) -> Response {
        // A view whose item has gone still hears the end of what it heard begin.
        if !self.bring_up_to_date() && !matches!(event, Event::FocusLost | Event::Cancelled | Event::PointerExited) {
            return Response::Ignored;
        }
        self.0.behavior.handle_event(self, &event.relative_to(|| self.transform_from_window()))
    }

    pub(crate) fn offer_capture(&self, event: &Event) -> Response {
        self.0.behavior.capture_event(self, &event.relative_to(|| self.transform_from_window()))
    }

    /// The window's side of this view, if input can reach the view.
    pub(super) fn live_context(&self) -> Option<Rc<WindowContext>> {
        self.context().filter(|_| self.visibility() != Visibility::Absent && self.is_enabled())
    }
}
