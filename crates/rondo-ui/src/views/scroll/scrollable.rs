//! The methods that scroll views, lists and grids share.

use std::rc::Rc;

use super::options::{Animation, ScrollAxes};
use super::scroller::Scroller;
use crate::geometry::Point;
use crate::tree::View;
use crate::view_handle::view_handle;

/// The methods that all scrolling views share. [`ScrollView`](crate::ScrollView), lists, grids, tables and outlines
/// dereference to this type.
///
/// ```
/// # use rondo_ui::{Animation, Label, ListView, Point};
/// let list = ListView::new(Label::default);
/// list.on_scroll_end(|| println!("at rest"));
/// list.scroll_to(Point::new(0.0, 500.0), Animation::Animated);
/// ```
///
/// A *gesture* is a scroll by the user, with the wheel, a touchpad, a finger, the scrollbar or the keys. The main loop
/// is in [`Mode::TRACKING`](rondo_loop::Mode::TRACKING) from the start of a gesture until the content has come to rest.
#[derive(Clone)]
pub struct Scrollable {
    view: View,
    scroller: Rc<Scroller>,
}

view_handle!(Scrollable, view: View, scroller);

impl Scrollable {
    /// Makes `scroller` scroll a view of your own along `axes`, and adds the scrollbars to that view.
    /// [Insert](View::insert_subview) any later subviews behind the scrollbars.
    ///
    /// # Panics
    /// If `scroller` already serves a view.
    #[track_caller]
    pub fn new(view: View, scroller: &Rc<Scroller>, axes: ScrollAxes) -> Self {
        scroller.attach(&view, axes);
        Self { view, scroller: scroller.clone() }
    }

    /// Returns how far the content is scrolled from its start. The offset is out of range while the user pulls the
    /// content past an edge.
    pub fn scroll_offset(&self) -> Point {
        self.scroller.offset()
    }

    /// Scrolls to `offset` at the next layout. The offset is clamped to the content, and NaN counts as zero. This does
    /// not count as a gesture.
    pub fn scroll_to(&self, offset: Point, animation: Animation) {
        self.scroller.scroll_to(offset, animation);
    }

    /// Sets whether dragging with the mouse scrolls the content, as a finger does. The default is `false`.
    ///
    /// If it does, a list selects a row when the button is released, and has no rubber-band selection.
    pub fn set_pans_with_mouse(&self, pans: bool) {
        self.scroller.pans_with_mouse.set(pans);
    }

    /// Calls `handler` from the loop, in the common modes, when a gesture has begun.
    pub fn on_scroll_begin(&self, handler: impl Fn() + 'static) {
        self.scroller.on_begin.set(Rc::new(handler));
    }

    /// Calls `handler` with the offset whenever that changes. The handler runs during layout, so what it moves shows in
    /// the same frame, and it cannot start a nested run.
    pub fn on_scroll(&self, handler: impl Fn(Point) + 'static) {
        self.scroller.on_move.set(Rc::new(handler));
    }

    /// Calls `handler` from the loop, in the common modes, when a gesture and its momentum are over or cancelled.
    /// Inside a list's cell, it is not called for a gesture whose item has gone.
    pub fn on_scroll_end(&self, handler: impl Fn() + 'static) {
        self.scroller.on_end.set(Rc::new(handler));
    }
}
