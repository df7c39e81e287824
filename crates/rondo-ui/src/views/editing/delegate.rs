//! The calls that a `TextInteraction` makes to its view.

use crate::error::Error;
use crate::event::{KeyEvent, Response};
use crate::geometry::Rect;
use crate::text::TextChange;
use crate::tree::View;

/// The callbacks of a [`TextInteraction`](crate::TextInteraction). Implement them on the view's behaviour.
///
/// The interaction holds no borrow while it calls them, so they may read and edit the text.
#[expect(unused_variables, reason = "the names show in the documentation")]
pub trait TextDelegate {
    /// Returns the rectangle of `view` in which the text's [viewport](crate::TextFlow::viewport) shows.
    fn text_frame(&self, view: &View) -> Rect;

    /// Called when the text, the selection or the caret must be drawn again.
    fn redraw(&self, view: &View) {
        view.set_needs_display();
    }

    /// Called when the caret or a link should be scrolled into view. It is now at `rect` of `view`.
    fn reveal(&self, view: &View, rect: Rect) {
        view.scroll_rect_into_view(rect);
    }

    /// Called when the user has changed the text.
    fn text_changed(&self, view: &View, change: TextChange) {}

    /// Called when the user has changed the selection or moved the caret.
    fn selection_changed(&self, view: &View) {}

    /// Called when the user presses Enter in editable text, with any modifiers. If it returns `Ignored`, Enter and
    /// Shift+Enter insert a line break in text of several lines.
    fn submit(&self, view: &View, key: &KeyEvent) -> Response {
        Response::Ignored
    }

    /// Called when the user follows a link.
    fn open_link(&self, view: &View, target: &str) {}

    /// Called when a paste has failed. The text has not changed. By default the error is logged.
    fn paste_failed(&self, view: &View, error: Error) {
        log::warn!("{error}");
    }
}
