//! Laying a text view out, and keeping its scroller and the viewport of its text together.
//!
//! The viewport stays on its text while estimates above it give way to measurements. The scroller is shifted along with
//! it, so only the scrollbar shows that anything has changed.

use super::state::State;
use crate::geometry::{Axis, Point, Rect, Size};
use crate::scroll_physics::ScrollExtent;
use crate::text::{TextFlow, TextLine, TextPosition};
use crate::tree::View;
use crate::views::controls::ControlLook;
use crate::views::editing::TextDelegate;

/// Each round lays out what the last has brought into sight. A second or third is needed only at the end of the text.
const MAX_ROUNDS: usize = 6;

impl State {
    pub(super) fn lay_out(&self, view: &View) {
        let frame = self.text_frame(view);
        let range = self.sync.borrow_mut().range.take().map(|range| self.text.editor().in_flow(range));
        self.text.configure(|flow| {
            view.fit_text(flow, Some(frame.width));
            flow.set_viewport(Rect::at(flow.viewport().origin(), frame.size()));
            if let Some(range) = range {
                flow.scroll_to_show(if range.is_empty() { range.start.into() } else { TextPosition::after(range.end) });
                flow.scroll_to_show(range.start.into());
            }
        });
        let has_jumped = std::mem::take(&mut self.sync.borrow_mut().has_jumped);
        if has_jumped {
            self.sync.borrow_mut().offset = self.scroller.offset();
        }
        let size = self.follow_text(view, [false; 2]);
        self.scroller.lay_out(size, |corner| {
            // It is the rows inside the page that move, and not always as far as the scroller has said.
            view.note_scroll(std::mem::replace(&mut self.sync.borrow_mut().corner, corner) - corner);
            let lines = self.sync_viewport(view, frame);
            self.show(view, frame, lines);
        });
    }

    /// Moves the viewport to where the scroller is, until the two agree. Returns the lines in sight.
    fn sync_viewport(&self, view: &View, frame: Rect) -> Vec<TextLine> {
        let look = ControlLook::of(view);
        let wanted = || Point::new(look.snapped(self.scroller.offset().x), look.snapped(self.scroller.offset().y));
        let vertical = self.scroller.physics(Axis::Vertical);
        let is_at_end = vertical.extent().travel() > 0.0 && vertical.position() >= vertical.extent().max;
        let mut lines = Vec::new();
        for _ in 0..MAX_ROUNDS {
            let offset = wanted();
            self.sync.borrow_mut().offset = offset;
            let is_steady = self.text.configure(|flow| {
                flow.set_viewport(Rect::at(flow.content_bounds().origin() + offset, frame.size()));
                // Text also shows in the insets, as it scrolls through them.
                let viewport = flow.viewport();
                lines = flow.lines_in(Rect::at(viewport.origin() - frame.origin(), view.bounds().size()));
                flow.viewport() == viewport
            });
            self.follow_text(view, [false, is_at_end]);
            if is_steady && (wanted() - self.sync.borrow().offset).length() < 0.01 {
                break;
            }
        }
        lines
    }

    /// Gives the scroller the text's extent, and moves it as far as the viewport has moved by itself, or along an axis
    /// that `keeps_end`, as far as the end has. Returns the size of the content.
    fn follow_text(&self, view: &View, keeps_end: [bool; 2]) -> Size {
        let (viewport, content) = (self.text.editor().flow().viewport(), self.text.editor().flow().content_bounds());
        let (offset, look, room) = (viewport.origin() - content.origin(), ControlLook::of(view), view.bounds());
        let drift = offset - std::mem::replace(&mut self.sync.borrow_mut().offset, offset);
        let travel = |content: f64, viewport: f64| look.snapped(content - viewport).max(0.0);
        let size = Point::new(
            room.width + travel(content.width, viewport.width),
            room.height + travel(content.height, viewport.height),
        );
        for (axis, keeps_end) in [Axis::Horizontal, Axis::Vertical].into_iter().zip(keeps_end) {
            let extent = ScrollExtent::new(0.0, axis.of(size), axis.of(Point::new(room.width, room.height)));
            self.scroller.update_physics(axis, |physics| match keeps_end {
                true => physics.follow_end(extent),
                false => physics.shift(axis.of(drift), extent),
            });
        }
        Size::new(size.x, size.y)
    }

    fn show(&self, view: &View, frame: Rect, lines: Vec<TextLine>) {
        let border = if self.is_bordered.get() { ControlLook::of(view).snapped(ControlLook::RING_WIDTH) } else { 0.0 };
        let (corner, origin) = (Point::new(border, border), self.text.origin(view));
        self.lines_view.set_frame(view.bounds().inset(border, border));
        self.lines.show(&self.lines_view, view, lines, origin - corner);
        let room = self
            .text
            .editor()
            .is_empty()
            .then(|| (Rect::at(frame.origin() - corner, frame.size()), view.scale_factor()));
        if self.placeholder_fits.replace(room) != room || room.is_none() {
            let placeholder = room.map(|(room, _)| (self.placeholder_in(view, room.size()), room.origin()));
            self.lines.set_placeholder(&self.lines_view, placeholder);
        }
        if let Some(rect) = self.sync.borrow_mut().rect.take() {
            let (insets, top) = (self.insets(view), (rect.y + origin.y).min(frame.bottom() - rect.height).max(frame.y));
            let x = (rect.x + origin.x).min(frame.right()).max(frame.x);
            view.scroll_rect_into_view(Rect::new(
                x,
                top - insets.top,
                rect.width,
                rect.height + insets.top + insets.bottom,
            ));
        }
    }

    fn placeholder_in(&self, view: &View, room: Size) -> TextFlow {
        let mut flow = self.sample(view, &self.placeholder.borrow(), room.width);
        flow.set_line_limit(Some(((room.height + 0.01) / self.line_height(view)) as usize));
        flow
    }

    pub(super) fn height_at(&self, view: &View, width: f64) -> f64 {
        let (insets, line, (fewest, most)) = (self.insets(view), self.line_height(view), self.line_range.get());
        let measure = |flow: &mut TextFlow| {
            let shown = flow.width();
            view.fit_text(flow, Some(width - insets.left - insets.right));
            let height = flow.height_up_to(most as f64 * line);
            flow.set_width(shown.or(flow.width()));
            height
        };
        let text = if fewest == most { 0.0 } else { self.text.configure(measure) };
        text.max(fewest as f64 * line) + insets.top + insets.bottom
    }
}
