//! The ring around a list or a scroll view that has the focus. Their content covers them, so they cannot draw it.

use std::cell::RefCell;
use std::rc::Rc;

use crate::color::Color;
use crate::geometry::Rect;
use crate::paint::Canvas;
use crate::view::{Behavior, FocusPolicy, View, WeakView};

const WIDTH: f64 = 2.0;

#[derive(Default)]
pub(super) struct FocusRing(RefCell<WeakView>);

impl FocusRing {
    /// Call when layout is done.
    pub(super) fn follow(&self, root: &View, focus: Option<View>) {
        let ring = self.0.borrow().upgrade();
        let Some(focus) = focus.filter(|view| view.shows_focus() && view.focus_policy() == FocusPolicy::ByDefault)
        else {
            return ring.iter().for_each(View::remove_from_superview);
        };
        let ring = ring.unwrap_or_else(|| View::with_behavior(Rc::new(Ring)));
        self.0.replace(ring.downgrade());
        ring.set_interactive(false);
        ring.set_frame(focus.ancestry().map(|view| view.frame_in_window()).fold(root.bounds(), overlap));
        // Just in front of the focused view's layer, and so behind any overlay that covers that.
        let layers = root.subviews();
        let index = layers.iter().filter(|layer| **layer != ring).position(|layer| focus.is_descendant_of(layer));
        if let Some(index) = index.map(|index| index + 1).filter(|&index| layers.get(index) != Some(&ring)) {
            root.insert_or_panic(&ring, index);
        }
    }
}

fn overlap(a: Rect, b: Rect) -> Rect {
    let (x, y) = (a.x.max(b.x), a.y.max(b.y));
    Rect::new(x, y, a.right().min(b.right()) - x, a.bottom().min(b.bottom()) - y)
}

struct Ring;

impl Behavior for Ring {
    /// As four edges, so that scrolling under it repaints only those.
    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        let bounds = canvas.bounds();
        let (top, left) = (Rect { height: WIDTH, ..bounds }, Rect { width: WIDTH, ..bounds });
        for edge in [top, left, Rect { y: bounds.height - WIDTH, ..top }, Rect { x: bounds.width - WIDTH, ..left }] {
            canvas.fill_rect(edge, Color::ACCENT);
        }
    }

    fn type_name(&self) -> &'static str {
        "FocusRing"
    }
}
