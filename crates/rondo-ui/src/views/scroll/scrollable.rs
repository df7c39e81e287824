//! The methods that scroll views, lists and grids share.

use std::rc::Rc;

use super::options::{Animation, ScrollAxes};
use super::scroller::Scroller;
use crate::geometry::Point;
use crate::tree::View;
use crate::view_handle::view_handle;

/// A view whose content scrolls: a [`ScrollView`](crate::ScrollView), a [`ListView`](crate::ListView) or a
/// [`GridView`](crate::GridView), all of which dereference to this.
///
/// The wheel, a touchpad, a finger, the scrollbar and the keys each start a gesture. The main loop is in
/// [`Mode::TRACKING`](rondo_loop::Mode::TRACKING) from then until the content has come to rest.
#[derive(Clone)]
pub struct Scrollable {
    view: View,
    scroller: Rc<Scroller>,
}

view_handle!(Scrollable, view: View, scroller);

impl Scrollable {
    /// Has `scroller` scroll a view of your own along `axes`, and adds the scrollbars to it. Subviews that are added
    /// later must be [inserted](View::insert_subview) behind those.
    ///
    /// # Panics
    /// If `scroller` already serves a view.
    #[track_caller]
    pub fn new(view: View, scroller: &Rc<Scroller>, axes: ScrollAxes) -> Self {
        scroller.attach(&view, axes);
        Self { view, scroller: scroller.clone() }
    }

    /// How far the content is scrolled from its start. It is outside the content while the rubber band is stretched.
    pub fn scroll_offset(&self) -> Point {
        self.scroller.offset()
    }

    /// Scrolls to `offset` at the next commit, clamped to the content. NaN counts as zero. This is not a gesture.
    pub fn scroll_to(&self, offset: Point, animation: Animation) {
        self.scroller.scroll_to(offset, animation);
    }

    /// Sets whether the mouse acts as a finger does: a drag moves the content and lets it coast, and a list selects when
    /// the button comes up and draws no rubber band. At first it does not.
    pub fn set_pans_with_mouse(&self, pans: bool) {
        self.scroller.pans_with_mouse.set(pans);
    }

    /// Calls `handler` from the loop, in the common modes, when a gesture has begun.
    pub fn on_scroll_begin(&self, handler: impl Fn() + 'static) {
        self.scroller.on_begin.set(Rc::new(handler));
    }

    /// Calls `handler` with the offset whenever it changes. It runs during layout, so that what it moves shows in the
    /// same frame, and so cannot start a run.
    pub fn on_scroll(&self, handler: impl Fn(Point) + 'static) {
        self.scroller.on_move.set(Rc::new(handler));
    }

    /// Calls `handler` from the loop, in the common modes, when a gesture and its momentum are over or cancelled.
    /// Inside a list's cell, it is not called for a gesture whose item has gone.
    pub fn on_scroll_end(&self, handler: impl Fn() + 'static) {
        self.scroller.on_end.set(Rc::new(handler));
    }
}
