//! What a view says about the input that it takes.

use super::node::{FocusPolicy, View};
use crate::cursor::Cursor;
use crate::event::Response;
use crate::geometry::{Point, Rect};
use crate::platform::Clipboard;

impl View {
    /// Whether the pointer can hit this view. This ignores the view's ancestors.
    pub fn is_interactive(&self) -> bool {
        self.0.look.get().interactive
    }

    /// Sets whether the pointer can hit this view and its subviews. If it cannot, presses go to whatever is behind
    /// them.
    pub fn set_interactive(&self, interactive: bool) {
        if self.restyle(|look| look.interactive = interactive)
            && let Some(context) = self.context()
        {
            // The commit updates the hover state and the layers.
            context.clock.request_commit();
        }
    }

    /// Whether this view and all of its ancestors are enabled.
    pub fn is_enabled(&self) -> bool {
        self.ancestry().all(|view| view.0.look.get().enabled)
    }

    /// Enables or disables this view and everything inside it.
    ///
    /// A disabled view loses the focus and any press, and its input goes to the nearest enabled ancestor. Disabled
    /// controls are drawn faded.
    pub fn set_enabled(&self, enabled: bool) {
        if !self.restyle(|look| look.enabled = enabled) {
            return;
        }
        self.set_needs_display_throughout();
        if let Some(input) = self.input_owner().filter(|_| !enabled) {
            input.release(self);
        }
    }

    /// Sets the shape of the mouse pointer while it is over this view or pressing it. With `None`, the view uses its
    /// superview's cursor.
    pub fn set_cursor(&self, cursor: Option<Cursor>) {
        if self.restyle(|look| look.cursor = cursor)
            && let Some(context) = self.context()
        {
            context.clock.request_commit();
        }
    }

    /// Sets whether the window draws its ring around this list or scroll view while it has the focus. Turn the ring off
    /// only where the user can tell without it, as in a viewer that fills the window. Controls draw their own rings, and
    /// ignore this.
    pub fn set_wants_focus_ring(&self, wants: bool) {
        if self.restyle(|look| look.wants_focus_ring = wants) {
            self.set_needs_display();
        }
    }

    /// The system's clipboard, if this view is in a window.
    pub fn clipboard(&self) -> Option<Clipboard> {
        self.context().map(|context| context.clipboard.clone())
    }

    /// Finds the frontmost view at `point`, among this view and those inside it. The point is in this view's
    /// coordinates.
    ///
    /// Views that are hidden or not [interactive](Self::set_interactive) are skipped.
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

    /// Starts editing this view, or the first [editable](crate::Behavior::begin_editing) view inside it, as F2 does in
    /// a list. Returns whether there was a view to edit.
    pub fn begin_editing(&self) -> bool {
        let begins = |view: View| view.is_enabled() && view.0.behavior.begin_editing(&view) == Response::Handled;
        self.bring_up_to_date() && self.unhidden_tree().any(begins)
    }

    pub(crate) fn can_scroll(&self, direction: Point) -> bool {
        self.0.behavior.can_scroll(direction)
    }

    pub(crate) fn focus_policy(&self) -> FocusPolicy {
        self.0.behavior.focus_policy()
    }

    pub(crate) fn wants_focus_ring(&self) -> bool {
        self.0.look.get().wants_focus_ring
            && self.focus_policy() == FocusPolicy::ByDefault
            && self.0.behavior.wants_focus_ring()
    }

    pub(crate) fn takes_first_focus(&self) -> bool {
        self.takes_focus() && !matches!(self.focus_policy(), FocusPolicy::WhenChosen | FocusPolicy::OnTab)
    }

    pub(crate) fn takes_focus_on_click(&self) -> bool {
        self.takes_focus() && self.focus_policy() != FocusPolicy::OnTab
    }

    /// Whether Tab would give this view the focus.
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
}
