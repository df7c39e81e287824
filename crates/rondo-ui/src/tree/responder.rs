//! What a view says about the input that it takes.

use super::node::{FocusPolicy, View};
use crate::cursor::Cursor;
use crate::event::Response;
use crate::geometry::{Point, Rect};
use crate::platform::Clipboard;

impl View {
    /// Whether the pointer can hit this view, whatever its ancestors allow.
    pub fn is_interactive(&self) -> bool {
        self.0.look.get().interactive
    }

    /// Sets whether the pointer can hit this view and its subviews. If not, it reaches what is behind them.
    pub fn set_interactive(&self, interactive: bool) {
        if self.restyle(|look| look.interactive = interactive)
            && let Some(context) = self.context()
        {
            // The commit sees to the hover and the layers.
            context.clock.request_commit();
        }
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
        if let Some(input) = self.input_owner().filter(|_| !enabled) {
            input.release(self);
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

    /// Has this view, or else the first inside it that [can be edited](crate::Behavior::begin_editing), take the focus and
    /// let the user edit it, as F2 does in a list. Returns whether one did.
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
