//! From positions in a list's content to its view's coordinates, and back.
//!
//! The core works as if every list scrolled down: `y` runs along the flow of the rows and `x` across it. For a list
//! that scrolls sideways, the two are swapped here.

use super::state::Collection;
use crate::geometry::{Axis, Point, Rect};
use crate::scroll_physics::ScrollPhysics;

/// One row's bottom and the next one's top can differ in the last bit. Half way between pixels they must still snap alike.
const TIE_BREAK: f64 = 1.0 / 4096.0;

/// A point that stays with the content while that scrolls, or is edited out of sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pin(Point);

impl Collection {
    /// The axis along which the rows follow each other.
    pub(super) fn flow(&self) -> Axis {
        self.flow.get()
    }

    pub(super) fn across(&self) -> Axis {
        if self.flow() == Axis::Vertical { Axis::Horizontal } else { Axis::Vertical }
    }

    pub(super) fn axis(&self) -> ScrollPhysics {
        self.scroller.physics(self.flow())
    }

    /// Swaps the axes of a list that scrolls sideways. It is its own inverse.
    pub(super) fn turned(&self, rect: Rect) -> Rect {
        if self.flow() == Axis::Vertical { rect } else { Rect::new(rect.y, rect.x, rect.height, rect.width) }
    }

    pub(super) fn turned_point(&self, point: Point) -> Point {
        Point::new(self.across().of(point), self.flow().of(point))
    }

    /// The position that lies at the view's origin, in whole device pixels.
    pub(super) fn corner(&self) -> Point {
        let scale = self.view().map(|view| view.scale());
        let [x, y] = [self.across(), self.flow()].map(|axis| {
            let position = self.scroller.physics(axis).position();
            scale.map_or(position, |scale| scale.align(position))
        });
        Point::new(x, y - self.surround.pinned_length.get())
    }

    pub(super) fn pin(&self, point: Point) -> Pin {
        Pin(self.turned_point(point) + self.corner())
    }

    pub(super) fn point_of(&self, pin: Pin) -> Point {
        self.turned_point(pin.0 - self.corner())
    }

    /// The positions that `rect` of the view covers.
    pub(super) fn in_content(&self, rect: Rect) -> Rect {
        Rect::at(self.pin(rect.origin()).0, self.turned(rect).size())
    }

    /// Where the view shows `area`. Both of its ends and the viewport snap on their own, so rows meet exactly and all
    /// move by the same whole pixels.
    pub(super) fn in_view(&self, area: Rect) -> Rect {
        let scale = self.view().map(|view| view.scale());
        let [top, bottom] = [area.y, area.bottom()].map(|at| scale.map_or(at, |scale| scale.align(at + TIE_BREAK)));
        Rect::at(self.point_of(Pin(Point::new(area.x, top))), self.turned(Rect { height: bottom - top, ..area }).size())
    }

    /// The part of the view that the pinned header leaves to the rows.
    pub(super) fn row_area(&self, view_bounds: Rect) -> Rect {
        self.turned(self.turned(view_bounds).split_top(self.surround.pinned_length.get()).1)
    }
}
