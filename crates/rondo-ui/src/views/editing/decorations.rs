//! Drawing text with its highlights, selection, composition and caret.

use std::ops::Range;

use super::interaction::{CARET_WIDTH, TextAccess, TextInteraction};
use crate::color::Color;
use crate::geometry::{Point, Rect};
use crate::paint::Canvas;
use crate::text::{TextFlow, TextLine};
use crate::tree::View;

const RING_WIDTH: f64 = 1.5;
const RING_RADIUS: f64 = 3.0;

/// The highlights, selection, composition underlines, link ring and caret of one line.
///
/// A view that caches drawn lines compares these to find out which lines to draw again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineDecorations {
    /// All are relative to the line's top left corner.
    behind: Vec<(Rect, Color)>,
    in_front: Vec<(Rect, Color)>,
    rings: Vec<Rect>,
}

impl LineDecorations {
    /// Draws `line` of `flow` with these decorations, with the line's top left corner at `origin`.
    pub fn draw(&self, canvas: &mut Canvas<'_>, flow: &TextFlow, line: &TextLine, origin: Point) {
        let place = |rect: &Rect| Rect::at(rect.origin() + origin, rect.size());
        let fill = |canvas: &mut Canvas<'_>, rects: &[(Rect, Color)]| {
            rects.iter().for_each(|(rect, color)| canvas.fill_rect(place(rect), *color));
        };
        canvas.draw_text_line(flow, line, origin, |canvas| fill(canvas, &self.behind));
        fill(canvas, &self.in_front);
        for ring in &self.rings {
            // A label has no room beside its text.
            let (ring, bounds) = (place(ring).inset(-RING_WIDTH, 0.0), canvas.bounds());
            let (x, right) = (ring.x.max(bounds.x), ring.right().min(bounds.right()));
            canvas.stroke_rounded_rect(
                Rect { x, width: right - x, ..ring },
                RING_RADIUS,
                RING_WIDTH,
                Color::FOCUS_RING,
            );
        }
    }
}

impl TextInteraction {
    /// Draws the text on the canvas of `view`, with its highlights, selection, composition and caret.
    pub fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        self.draw_at(view, canvas, self.origin(view));
    }

    /// Draws as [`draw`](Self::draw) does, but on any canvas and with the top left corner of the whole text at
    /// `origin`. Only the lines that overlap the canvas are drawn.
    pub fn draw_at(&self, view: &View, canvas: &mut Canvas<'_>, origin: Point) {
        let (editor, scale) = (self.editor(), canvas.scale_factor());
        let origin = Point::new((origin.x * scale).round() / scale, (origin.y * scale).round() / scale);
        // Glyphs may reach out of their lines.
        let near = Rect::at(Point::ZERO - origin, canvas.bounds().size()).inset(0.0, -2.0 * view.theme().text_size());
        let seen = editor.flow().viewport();
        let (top, bottom) = (near.y.max(seen.y), near.bottom().min(seen.bottom()));
        for line in editor.flow().lines_in(Rect { y: top, height: bottom - top, ..seen }) {
            self.decorations(view, &line).draw(canvas, editor.flow(), &line, line.rect.origin() + origin);
        }
    }

    /// Returns the current decorations of `line`.
    pub fn decorations(&self, view: &View, line: &TextLine) -> LineDecorations {
        let editor = self.editor();
        let (flow, caret, selection) = (editor.flow(), editor.caret(), editor.selected_range());
        let inside = |rect: Rect| Rect::at(rect.origin() - line.rect.origin(), rect.size());
        let rects = |range: Range<usize>| {
            let part = range.start.max(line.range.start)..range.end.min(line.range.end);
            if part.is_empty() { Vec::new() } else { flow.selection_rects(part) }.into_iter().map(inside)
        };
        let mut decorations = LineDecorations::default();
        for (range, color) in editor.highlights(line.range.clone()) {
            decorations.behind.extend(rects(range).map(|rect| (rect, color)));
        }
        // A document keeps showing what is selected, so that a toolbar or a search can act on it.
        let is_document = !editor.is_single_line() && flow.has_viewport();
        if self.access() != TextAccess::Links && (view.has_focus() || is_document) {
            let color =
                if view.has_focus() && view.is_in_active_window() { Color::TEXT_SELECTION } else { Color::SEPARATOR };
            decorations.behind.extend(rects(selection.clone()).map(|rect| (rect, color)));
        }
        decorations.rings.extend(self.focused_link().into_iter().flat_map(|link| rects(link.range)));
        let ink = flow.color();
        decorations
            .in_front
            .extend(editor.composition_rules(line.range.clone()).into_iter().map(|rule| (inside(rule), ink)));
        let is_near = (line.range.start..=line.range.end).contains(&caret.byte);
        let has_caret = self.caret_is_on.get() && selection.is_empty() && editor.active_clause().is_none();
        if has_caret && is_near && flow.line_at(caret).range == line.range {
            decorations.in_front.push((Rect { width: CARET_WIDTH, ..inside(flow.caret_rect(caret)) }, ink));
        }
        decorations
    }
}
