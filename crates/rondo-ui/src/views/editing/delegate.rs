//! What a view and the handler of its text say to each other.

use crate::error::Error;
use crate::event::{KeyEvent, Response};
use crate::geometry::Rect;
use crate::text::TextChange;
use crate::tree::View;

/// The view's side of a [`TextInteraction`](crate::TextInteraction). Nothing is borrowed while its methods run, so they
/// may read and edit the text.
#[expect(unused_variables, reason = "the names show in the documentation")]
pub trait TextDelegate {
    /// Where in `view` the [viewport](crate::TextFlow::viewport) of the text is.
    fn text_frame(&self, view: &View) -> Rect;

    /// Called when the text, the selection or the caret looks different.
    fn redraw(&self, view: &View) {
        view.set_needs_display();
    }

    /// Called when the viewport has been moved to show a place that the user is at, which is now at `rect` of `view`.
    fn reveal(&self, view: &View, rect: Rect) {
        view.scroll_rect_into_view(rect);
    }

    /// Called when the user has changed the text.
    fn text_changed(&self, view: &View, change: TextChange) {}

    /// Called when the user has changed the selection or moved the caret.
    fn selection_changed(&self, view: &View) {}

    /// Called when the user presses Enter, with any modifiers, in editable text. If it is ignored, text of several lines
    /// gets a line break.
    fn submit(&self, view: &View, key: &KeyEvent) -> Response {
        Response::Ignored
    }

    /// Called when the user follows a link.
    fn open_link(&self, view: &View, target: &str) {}

    /// Called when a paste has failed, and so left the text alone.
    fn paste_failed(&self, view: &View, error: Error) {
        log::warn!("{error}");
    }
}
