//! Selecting and following links with the pointer.

use std::time::Duration;

use rondo_loop::Timer;

use super::interaction::{CaretScroll, Press, TextAccess, TextInteraction};
use crate::cursor::Cursor;
use crate::event::{Modifiers, PointerButton, PointerEvent, PointerKind, Response};
use crate::geometry::Point;
use crate::text::{Granularity, Motion, TextLink};
use crate::tree::View;

/// A press on a link that moves less than this is still a click.
const CLICK_SLOP: f64 = 4.0;
/// While a drag is held beyond an edge, the text scrolls this often, by the pointer's distance from the edge.
const AUTOSCROLL_PERIOD: Duration = Duration::from_millis(40);
/// A shorter step might not reach the next character.
const LEAST_AUTOSCROLL_EMS: f64 = 0.75;

impl TextInteraction {
    pub(super) fn pointer_down(&self, view: &View, pointer: &PointerEvent) -> Response {
        let (point, link) = (pointer.position - self.origin(view), self.link_under(view, pointer));
        let is_single_line = self.editor().is_single_line();
        let has_primary = || view.clipboard().is_some_and(|clipboard| clipboard.primary_selection().is_some());
        let press = match pointer.button {
            PointerButton::Middle if self.is_editable() && has_primary() => {
                self.edit_for_user(view, CaretScroll::Stay, |editor| editor.move_caret(Motion::ToPoint(point)));
                view.paste_primary_selection(self.paste_handler());
                return Response::Handled;
            }
            PointerButton::Primary if self.access() == TextAccess::Links && link.is_none() => return Response::Ignored,
            PointerButton::Primary if self.access() == TextAccess::Links => Press::Tap { link },
            PointerButton::Primary
                if pointer.kind == PointerKind::Touch && pointer.click_count < 2 && !is_single_line =>
            {
                Press::Tap { link }
            }
            PointerButton::Primary => {
                let extends = pointer.modifiers.contains(Modifiers::SHIFT);
                let link = link.filter(|_| pointer.click_count == 1 && !extends);
                self.press.replace(Press::Still { at: pointer.window_position, link });
                self.edit_for_user(view, CaretScroll::Stay, |editor| match pointer.click_count {
                    1 if extends => editor.extend_selection(Motion::ToPoint(point)),
                    1 => editor.select_at(point, Granularity::Character),
                    2 => editor.select_at(point, Granularity::Word),
                    _ => editor.select_at(point, Granularity::Paragraph),
                });
                return Response::Handled;
            }
            _ => return Response::Ignored,
        };
        self.press.replace(press);
        Response::Handled
    }

    pub(super) fn pointer_dragged(&self, view: &View, pointer: &PointerEvent) -> Response {
        let (press, at) = (self.press.borrow().clone(), pointer.window_position);
        match press {
            Press::None | Press::Tap { .. } => return Response::Ignored,
            Press::Still { at: start, link: Some(_) } if (at - start).length() < CLICK_SLOP => {
                return Response::Handled;
            }
            Press::Still { .. } | Press::Dragging(_) => self.press.replace(Press::Dragging(at)),
        };
        let running = self.autoscroll.take().filter(|timer| timer.is_valid());
        self.autoscroll.set(Some(running.unwrap_or_else(|| self.start_autoscroll(view))));
        let point = pointer.position - self.origin(view);
        self.edit_for_user(view, CaretScroll::Stay, |editor| editor.extend_selection(Motion::ToPoint(point)));
        Response::Handled
    }

    pub(super) fn pointer_up(&self, view: &View, pointer: &PointerEvent) -> Response {
        let link = match self.end_press() {
            Press::None => return Response::Ignored,
            Press::Dragging(_) => None,
            Press::Still { link, .. } => link,
            Press::Tap { link } => {
                if self.access() != TextAccess::Links {
                    let point = pointer.position - self.origin(view);
                    self.edit_for_user(view, CaretScroll::Stay, |editor| {
                        editor.select_at(point, Granularity::Character)
                    });
                }
                link
            }
        };
        if let Some(link) = link.filter(|link| self.link_under(view, pointer).as_ref() == Some(link)) {
            self.notify_delegate(|delegate| delegate.open_link(view, &link.target));
        }
        Response::Handled
    }

    pub(super) fn choose_cursor(&self, view: &View, pointer: &PointerEvent) {
        let over_link = self.link_under(view, pointer).map(|_| Cursor::PointingHand);
        view.set_cursor(over_link.or((self.access() != TextAccess::Links).then_some(Cursor::Text)));
    }

    /// In editable text a click places the caret, so a link needs the command key.
    fn link_under(&self, view: &View, pointer: &PointerEvent) -> Option<TextLink> {
        let reacts = !self.is_editable() || pointer.modifiers.contains(Modifiers::COMMAND);
        let point =
            (reacts && view.bounds().contains(pointer.position)).then(|| pointer.position - self.origin(view))?;
        self.editor().flow().link_at(point)
    }

    fn start_autoscroll(&self, view: &View) -> Timer {
        let (this, weak, mut last) = (self.this.clone(), view.downgrade(), None);
        Timer::every(AUTOSCROLL_PERIOD).start(move |timer| {
            let reached = this.upgrade().zip(weak.upgrade()).and_then(|(this, view)| this.follow_drag(&view));
            // Once nothing moves under the pointer, only the next drag can change anything.
            if reached.is_none() || std::mem::replace(&mut last, reached) == reached {
                timer.invalidate();
            }
        })
    }

    /// Selects up to the pointer and shows that place. Returns the point of the text that it was over.
    fn follow_drag(&self, view: &View) -> Option<Point> {
        let Press::Dragging(at) = self.press.borrow().clone() else { return None };
        let (at, frame) = (view.convert_point_from_window(at)?, self.text_frame(view));
        let least = LEAST_AUTOSCROLL_EMS * view.theme().text_size();
        let pushed = |at: f64, start: f64, end: f64| match at {
            _ if at < start => at.min(start - least),
            _ if at > end => at.max(end + least),
            _ => at,
        };
        let at = Point::new(pushed(at.x, frame.x, frame.right()), pushed(at.y, frame.y, frame.bottom()));
        let point = at - self.origin(view);
        self.edit_for_user(view, CaretScroll::Stay, |editor| editor.extend_selection(Motion::ToPoint(point)));
        // Selecting may have laid out more, and moved the origin.
        let point = at - self.origin(view);
        let position = self.editor().flow().position_at(point);
        self.show(view, position);
        Some(point)
    }
}
