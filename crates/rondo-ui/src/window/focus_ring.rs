//! The ring around a list or a scroll view that has the focus. Their content covers them, so they cannot draw it.

use std::cell::RefCell;
use std::rc::Rc;

use crate::color::Color;
use crate::geometry::Rect;
use crate::paint::Canvas;
use crate::tree::{Behavior, FocusPolicy, Outline, View, WeakView};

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
        let ring = ring.unwrap_or_else(|| View::with_behavior(Rc::new(Ring::default())));
        self.0.replace(ring.downgrade());
        ring.set_interactive(false);
        // Just in front of the focused view's layer, and so behind any overlay that covers that.
        let layers = root.subviews();
        let index = layers.iter().filter(|layer| **layer != ring).position(|layer| focus.is_descendant_of(layer));
        if let Some(index) = index.map(|index| index + 1).filter(|&index| layers.get(index) != Some(&ring)) {
            root.insert_or_panic(&ring, index);
        }
        Ring::surround(&ring, focus.visible_outline());
    }
}

/// It holds its shape if that is not an upright rectangle.
#[derive(Default)]
struct Ring(RefCell<Option<Outline>>);

impl Ring {
    fn surround(view: &View, outline: Outline) {
        let is_upright = outline.is_upright();
        view.set_frame(if is_upright { outline.bounds() } else { outline.bounds().inset(-1.0, -1.0) });
        let shape = (!is_upright).then(|| outline.transformed(view.transform_from_window()));
        if view.behavior::<Self>().is_some_and(|ring| ring.0.replace(shape.clone()) != shape) {
            view.set_needs_display();
        }
    }
}

impl Behavior for Ring {
    /// As four edges, so that scrolling under it repaints only those.
    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        if let Some(path) = self.0.borrow().as_ref().map(Outline::to_path) {
            return canvas.with_clip_path(&path, |canvas| canvas.stroke_path(&path, 2.0 * WIDTH, Color::ACCENT));
        }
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
