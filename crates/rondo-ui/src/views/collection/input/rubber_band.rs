//! Selecting the rows in a rectangle that the mouse draws.

use std::rc::Rc;

use crate::color::Color;
use crate::event::{Modifiers, PointerEvent};
use crate::geometry::{Point, Rect};
use crate::gestures::TrackingHold;
use crate::paint::Canvas;
use crate::tree::{Behavior, View};
use crate::views::collection::rows::{Cursor, Selection};
use crate::views::collection::state::{Collection, ContentPoint};
use crate::views::scroll::{EdgeScroll, ScrollAxes};

/// How far beyond the viewport the band's view reaches at most, which keeps its edges out of sight.
const OVERHANG: f64 = 2.0;

pub(super) struct RubberBand {
    /// The corner at which it began, which scrolls with the rows.
    origin: ContentPoint,
    /// The other corner, in the window.
    pointer: Point,
    modifiers: Modifiers,
    /// The scroll offset at which it last selected.
    offset: Point,
    view: View,
    edges: EdgeScroll,
    _tracking: TrackingHold,
}

impl RubberBand {
    pub(crate) fn begin(list_view: &View, origin: ContentPoint, modifiers: Modifiers) -> Self {
        let view = View::with_behavior(Rc::new(BandBehavior));
        view.mark_as_decoration();
        list_view.add_subview(&view);
        // A layout that finds the rows moved, by this or by the wheel, has the band select again.
        let edges = EdgeScroll::new(list_view, ScrollAxes::Both, || {});
        let (pointer, offset) = Default::default();
        Self { origin, pointer, modifiers, offset, view, edges, _tracking: list_view.hold_tracking() }
    }

    pub(crate) fn follow(&mut self, pointer: &PointerEvent) {
        self.pointer = pointer.window_position;
        self.edges.follow(self.pointer);
    }

    /// Gives the band its frame. Returns whether the rows have scrolled under it since it last selected.
    pub(crate) fn place(&self, list: &Collection, list_view: &View) -> bool {
        let (rect, room) = (self.rect(list, list_view), list_view.bounds().inset(-OVERHANG, -OVERHANG));
        let (x, y) = (rect.x.max(room.x), rect.y.max(room.y));
        self.view.set_frame(Rect::new(x, y, rect.right().min(room.right()) - x, rect.bottom().min(room.bottom()) - y));
        self.offset != list.scroller.offset()
    }

    /// What is selected with the band as it is now, and where the keys go on from. The command key toggles the rows in
    /// it, and Shift adds them.
    pub(crate) fn selection(&mut self, list: &Collection, list_view: &View) -> (Selection, Option<Cursor>) {
        self.offset = list.scroller.offset();
        let inside = list.rows_in_rect(self.rect(list, list_view));
        let (start, end) = (list.view_point(self.origin), self.corner(list_view));
        let mut ends = [inside.first(), inside.rows().next_back()];
        if list.flow().of(end) < list.flow().of(start) {
            ends.reverse();
        }
        let mut selected = list.selected.borrow_mut();
        selected.pivot = selected.pivot.or(ends[0]);
        let rows = match self.modifiers {
            held if held.contains(Modifiers::SHIFT) => selected.before_press.union(&inside),
            held if held.contains(Modifiers::COMMAND) => selected.before_press.toggled(&inside),
            _ => inside,
        };
        (rows, ends[1].map(Cursor::On).or(selected.cursor))
    }

    fn corner(&self, list_view: &View) -> Point {
        list_view.convert_point_from_window(self.pointer).unwrap_or_default()
    }

    /// A straight drag must still touch rows, so it is never empty.
    fn rect(&self, list: &Collection, list_view: &View) -> Rect {
        let (a, b) = (list.view_point(self.origin), self.corner(list_view));
        Rect::new(a.x.min(b.x), a.y.min(b.y), (a.x - b.x).abs().max(1.0), (a.y - b.y).abs().max(1.0))
    }
}

impl Drop for RubberBand {
    fn drop(&mut self) {
        self.view.remove_from_superview();
    }
}

struct BandBehavior;

impl Behavior for BandBehavior {
    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        canvas.fill_rect(canvas.bounds(), Color::ACCENT.with_alpha(0.14));
        canvas.stroke_rounded_rect(canvas.bounds(), 0.0, 1.0, Color::ACCENT.with_alpha(0.8));
    }

    fn type_name(&self) -> &'static str {
        "RubberBand"
    }
}
