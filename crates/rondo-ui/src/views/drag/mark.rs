//! Showing where a drop would land.

use std::cell::Cell;
use std::rc::Rc;

use crate::color::Color;
use crate::geometry::{Axis, Rect};
use crate::paint::Canvas;
use crate::tree::{Behavior, View};

const LINE: f64 = 2.0;
/// The width of the ring at the start of an insertion line.
const RING: f64 = 8.0;
const TINT: Color = Color::ACCENT.with_alpha(0.14);

/// The mark that shows where a drop would land. Its rectangle is in the target view's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum DropMark {
    /// A tint and an outline, for a drop onto something.
    Highlight(Rect),
    /// An insertion line through the middle of the rectangle, along its longer side.
    Line(Rect),
}

/// Draws the marks of one target, in front of its subviews and so behind whatever covers it. Dropping it takes it away.
pub(super) struct MarkView {
    view: View,
    shape: Rc<Shape>,
}

/// The axis of a line, or `None` for a highlight.
#[derive(Default)]
struct Shape(Cell<Option<Axis>>);

impl MarkView {
    pub(super) fn new() -> Self {
        let shape = Rc::<Shape>::default();
        let view = View::with_behavior(shape.clone());
        view.mark_as_decoration();
        Self { view, shape }
    }

    pub(super) fn show(&self, mark: Option<(View, DropMark)>) {
        let Some((target, mark)) = mark else { return self.view.remove_from_superview() };
        let (frame, axis) = match mark {
            DropMark::Highlight(rect) => (breadth_in(rect.clamped(), target.bounds()), None),
            DropMark::Line(rect) => line_frame(rect.clamped(), target.bounds()),
        };
        // A tree that is as deep as it may be shows no mark.
        if self.view.superview().as_ref() != Some(&target) && target.insert_subview(&self.view, usize::MAX).is_err() {
            return;
        }
        let is_rounded = frame == target.bounds() && target.corner_radius() > 0.0;
        self.view.set_corner_radius(match axis {
            Some(_) => 0.0,
            None if is_rounded => target.corner_radius(),
            None => target.theme().corner_radius(),
        });
        self.view.set_frame(frame);
        if self.shape.0.replace(axis) != axis {
            self.view.set_needs_display();
        }
    }
}

impl Drop for MarkView {
    fn drop(&mut self) {
        self.view.remove_from_superview();
    }
}

/// A table's row can be far broader than its viewport, and the outline must close where it can be seen.
fn breadth_in(rect: Rect, bounds: Rect) -> Rect {
    if rect.width > bounds.width { Rect { x: bounds.x, width: bounds.width, ..rect } } else { rect }
}

/// A line at the very edge of its target is moved in, so that all of it shows.
fn line_frame(rect: Rect, bounds: Rect) -> (Rect, Option<Axis>) {
    let around = |middle: f64, room: f64| {
        let is_at_edge = (-RING..=room + RING).contains(&middle);
        (if is_at_edge { middle.min(room - RING / 2.0).max(RING / 2.0) } else { middle }).round() - RING / 2.0
    };
    if rect.width >= rect.height {
        let y = around(rect.center().y, bounds.height);
        (Rect { y, height: RING, ..breadth_in(rect, bounds) }.inset(LINE, 0.0), Some(Axis::Horizontal))
    } else {
        let x = around(rect.center().x, bounds.width);
        (Rect { x, width: RING, ..rect }.inset(0.0, LINE), Some(Axis::Vertical))
    }
}

impl Behavior for Shape {
    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let (bounds, margin) = (canvas.bounds(), (RING - LINE) / 2.0);
        let line = match self.0.get() {
            Some(Axis::Horizontal) => bounds.split_left(RING - LINE).1.inset(0.0, margin),
            Some(Axis::Vertical) => bounds.split_top(RING - LINE).1.inset(margin, 0.0),
            None => {
                canvas.fill_rect(bounds, TINT);
                return canvas.stroke_rounded_rect(bounds, view.corner_radius(), LINE, Color::ACCENT);
            }
        };
        canvas.fill_rounded_rect(line, LINE / 2.0, Color::ACCENT);
        canvas.stroke_rounded_rect(Rect::new(0.0, 0.0, RING, RING), RING / 2.0, LINE, Color::ACCENT);
    }

    fn type_name(&self) -> &'static str {
        "DropMark"
    }
}
