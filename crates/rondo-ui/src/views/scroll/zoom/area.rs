//! Where zoomed content lies in its viewport.

use crate::geometry::{Axis, Point, Rect, Size};
use crate::scroll_physics::ScrollExtent;

/// How large the content shows, and where in the viewport its top left corner is.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ZoomPosition {
    pub(super) scale: f64,
    pub(super) corner: Point,
}

impl ZoomPosition {
    /// At another scale, with the same part of the content at `pivot`.
    pub(super) fn scaled_about(self, scale: f64, pivot: Point) -> Self {
        Self { scale, corner: pivot + (self.corner - pivot) * (scale / self.scale) }
    }

    /// Part of the way to `end`. The scale changes by equal factors, and a point that both have in one place stays
    /// there.
    pub(super) fn towards(self, end: Self, progress: f64) -> Self {
        if progress == 1.0 {
            return end;
        }
        let (scale, growth) = (self.scale * (end.scale / self.scale).powf(progress), end.scale - self.scale);
        let share = if growth.abs() > 1e-9 { (scale - self.scale) / growth } else { progress };
        Self { scale, corner: self.corner + (end.corner - self.corner) * share }
    }
}

/// The content's own size, and that of the viewport.
#[derive(Clone, Copy, Default)]
pub(crate) struct ZoomArea {
    pub(crate) content: Size,
    pub(crate) viewport: Size,
}

impl ZoomArea {
    pub(crate) fn size_at(self, scale: f64) -> Size {
        Size::new(self.content.width * scale, self.content.height * scale).clamped()
    }

    /// The room to the left of and above content that is smaller than the viewport.
    pub(crate) fn margin_at(self, scale: f64) -> Point {
        let size = self.size_at(scale);
        Point::new((self.viewport.width - size.width).max(0.0), (self.viewport.height - size.height).max(0.0)) * 0.5
    }

    pub(super) fn extent_at(self, scale: f64, axis: Axis) -> ScrollExtent {
        let length = |size: Size| axis.of(Point::new(size.width, size.height));
        ScrollExtent::new(0.0, length(self.size_at(scale)), length(self.viewport))
    }

    pub(super) fn middle(self) -> Point {
        Rect::at(Point::ZERO, self.viewport).center()
    }

    /// The nearest to `position` that scrolling can reach.
    pub(super) fn clamp(self, position: ZoomPosition) -> ZoomPosition {
        let margin = self.margin_at(position.scale);
        let [x, y] =
            Axis::BOTH.map(|axis| self.extent_at(position.scale, axis).clamp(axis.of(margin - position.corner)));
        ZoomPosition { corner: margin - Point::new(x, y), ..position }
    }

    /// The scale at which `rect` of the content just fits. It is infinite for a mere point.
    pub(super) fn scale_to_fit(self, rect: Rect) -> f64 {
        let fit = |room: f64, length: f64| if length > 0.0 { room / length } else { f64::INFINITY };
        fit(self.viewport.width, rect.width).min(fit(self.viewport.height, rect.height))
    }
}
