//! The ring around a list or a scroll view that has the focus. Their content covers them, so they cannot draw it.

use std::cell::RefCell;
use std::rc::Rc;

use crate::color::Color;
use crate::geometry::Rect;
use crate::paint::Canvas;
use crate::tree::{Behavior, View, WeakView};

const WIDTH: f64 = 2.0;

#[derive(Default)]
pub(super) struct FocusRing(RefCell<WeakView>);

impl FocusRing {
    /// Keeps the ring in front of the focused view's subviews, and so behind whatever covers that view.
    pub(super) fn follow(&self, focus: Option<View>) {
        let ring = self.0.borrow().upgrade();
        let Some(focus) = focus.filter(|view| view.shows_focus() && view.wants_focus_ring()) else {
            return ring.iter().for_each(View::remove_from_superview);
        };
        let ring = ring.unwrap_or_else(|| View::with_behavior(Rc::new(Ring)));
        self.0.replace(ring.downgrade());
        if focus.shared_subviews().last() != Some(&ring) {
            ring.mark_as_decoration();
            focus.place(&ring, |bounds| bounds);
        }
    }
}

struct Ring;

impl Behavior for Ring {
    /// As four edges, so that scrolling under it repaints only those.
    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        let bounds = canvas.bounds();
        let (top, left) = (Rect { height: WIDTH, ..bounds }, Rect { width: WIDTH, ..bounds });
        for edge in [top, left, Rect { y: bounds.height - WIDTH, ..top }, Rect { x: bounds.width - WIDTH, ..left }] {
            canvas.fill_rect(edge, Color::FOCUS_RING);
        }
    }

    fn type_name(&self) -> &'static str {
        "FocusRing"
    }
}
