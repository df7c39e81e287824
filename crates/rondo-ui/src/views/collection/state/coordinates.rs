//! From positions in a list's content to its view's coordinates, and back.
//!
//! The core works as if every list scrolled down: `y` runs along the flow of the rows and `x` across it. For a list
//! that scrolls sideways, the two are swapped here.

use super::collection::Collection;
use crate::geometry::{Axis, Point, Rect};
use crate::scroll_physics::ScrollPhysics;

/// One row's bottom and the next one's top can differ in the last bit. Half way between pixels they must still snap
/// alike.
const TIE_BREAK: f64 = 1.0 / 4096.0;

/// A point that stays with the content while that scrolls, or is edited out of sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ContentPoint(Point);

pub(crate) fn across(axis: Axis) -> Axis {
    if axis == Axis::Vertical { Axis::Horizontal } else { Axis::Vertical }
}

impl Collection {
    /// The axis along which the rows follow each other.
    pub(crate) fn flow(&self) -> Axis {
        self.flow.get()
    }

    pub(crate) fn across(&self) -> Axis {
        across(self.flow())
    }

    pub(crate) fn physics(&self) -> ScrollPhysics {
        self.scroller.physics(self.flow())
    }

    /// Swaps the axes of a list that scrolls sideways. It is its own inverse.
    pub(crate) fn oriented(&self, rect: Rect) -> Rect {
        if self.flow() == Axis::Vertical { rect } else { Rect::new(rect.y, rect.x, rect.height, rect.width) }
    }

    pub(crate) fn oriented_point(&self, point: Point) -> Point {
        Point::new(self.across().of(point), self.flow().of(point))
    }

    /// The position that lies at the view's origin, in whole device pixels.
    pub(crate) fn corner(&self) -> Point {
        let scale = self.view().map(|view| view.scale());
        let [x, y] = [self.across(), self.flow()].map(|axis| {
            let position = self.scroller.physics(axis).position();
            scale.map_or(position, |scale| scale.align(position))
        });
        Point::new(x, y - self.wide_content.pinned_length.get())
    }

    pub(crate) fn content_point(&self, point: Point) -> ContentPoint {
        ContentPoint(self.oriented_point(point) + self.corner())
    }

    pub(crate) fn view_point(&self, content_point: ContentPoint) -> Point {
        self.oriented_point(content_point.0 - self.corner())
    }

    /// The positions that `rect` of the view covers.
    pub(super) fn in_content(&self, rect: Rect) -> Rect {
        Rect::at(self.content_point(rect.origin()).0, self.oriented(rect).size())
    }

    /// Where the view shows `area`. Both of its ends and the viewport snap on their own, so rows meet exactly and all
    /// move by the same whole pixels.
    pub(crate) fn in_view(&self, area: Rect) -> Rect {
        let scale = self.view().map(|view| view.scale());
        let [top, bottom] = [area.y, area.bottom()].map(|at| scale.map_or(at, |scale| scale.align(at + TIE_BREAK)));
        Rect::at(
            self.view_point(ContentPoint(Point::new(area.x, top))),
            self.oriented(Rect { height: bottom - top, ..area }).size(),
        )
    }

    /// The part of the view that the pinned header leaves to the rows.
    pub(crate) fn row_area(&self, view_bounds: Rect) -> Rect {
        self.oriented(self.oriented(view_bounds).split_top(self.wide_content.pinned_length.get()).1)
    }
}
