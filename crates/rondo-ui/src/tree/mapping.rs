//! The one mapping from a view to its superview, and the conversions that are built on it.

use super::animation::Property;
use super::node::{Needs, View};
use super::pose::in_logical_pixels;
use crate::geometry::{Point, Rect, clamp_coordinate};
use crate::pixels::{Offset, PixelRect, Scale};
use crate::transform::Transform;

/// Takes a view's device pixels to its superview's.
#[derive(Clone, Copy)]
pub(super) enum Mapping {
    Offset(Offset),
    Warp(Transform),
}

impl Mapping {
    pub(super) fn to_transform(self) -> Transform {
        match self {
            Self::Offset(by) => Transform::translation(by.x.into(), by.y.into()),
            Self::Warp(transform) => transform,
        }
    }

    /// The rectangle around where `rect` goes.
    pub(super) fn apply(self, rect: PixelRect) -> PixelRect {
        match self {
            Self::Offset(by) => rect + by,
            Self::Warp(transform) => Scale::ONE.snap_rect(transform.apply_to_rect(Scale::ONE.logical_rect(rect))),
        }
    }
}

impl View {
    /// The transform that was last [set](Self::set_transform), or its current value during an animation.
    pub fn transform(&self) -> Transform {
        self.0.transform.get().unwrap_or_default()
    }

    /// Scales, rotates or moves this view and its subviews, around the centre of its frame.
    ///
    /// The transform does not affect layout or [`frame`](Self::frame). A transform that only moves the view is rounded
    /// to device pixels, and does not make the view draw again.
    pub fn set_transform(&self, transform: Transform) {
        self.interrupt(Property::Transform);
        self.store_transform(transform);
    }

    pub(super) fn store_transform(&self, transform: Transform) {
        let old = self.transform();
        if old == transform {
            return;
        }
        self.0.transform.set((transform != Transform::IDENTITY).then_some(transform));
        self.0.pixel_frame.set(self.snap_frame());
        self.mark(Needs::MOVED, Needs::COMPOSE);
        if (old.magnification() - transform.magnification()).abs() > 1e-9 {
            self.review_nearness();
        }
    }

    /// A translation counts as part of the frame, so that it is as cheap as any other move.
    pub(super) fn snap_frame(&self) -> PixelRect {
        let (scale, frame) = (self.scale(), self.scale().snap_rect(self.frame()));
        let Some(translation) = self.0.transform.get().filter(|transform| transform.is_translation()) else {
            return frame;
        };
        let by = translation.apply(Point::ZERO);
        let corner = |edge: i32, by: f64| (edge + scale.snap(clamp_coordinate(by))).clamp(-1 << 28, 1 << 28);
        PixelRect::at(Offset::new(corner(frame.left, by.x), corner(frame.top, by.y)), frame.size())
    }

    #[inline]
    pub(super) fn is_warped(&self) -> bool {
        self.0.transform.get().is_some_and(|transform| !transform.is_translation())
    }

    pub(super) fn mapping(&self) -> Mapping {
        let frame = self.0.pixel_frame.get();
        if !self.is_warped() {
            return Mapping::Offset(frame.origin());
        }
        let ([a, b, c, d, tx, ty], factor) = (self.transform().coefficients(), self.scale_factor());
        let middle = Scale::ONE.logical_rect(PixelRect::of(frame.size())).center();
        let own = Transform::new(a, b, c, d, tx * factor, ty * factor).about(middle);
        Mapping::Warp(own.then(Mapping::Offset(frame.origin()).to_transform()))
    }

    /// Takes this view's coordinates to its superview's.
    pub(crate) fn transform_to_superview(&self) -> Transform {
        in_logical_pixels(self.mapping().to_transform(), self.scale())
    }

    pub(super) fn point_from_superview(&self, point: Point) -> Option<Point> {
        match self.mapping() {
            Mapping::Offset(by) => Some(point - self.scale().logical_rect(PixelRect::EMPTY + by).origin()),
            Mapping::Warp(_) => Some(self.transform_to_superview().inverse()?.apply(point)),
        }
    }

    /// The transform from this view's coordinates to its window's. It includes every frame, scroll offset and transform
    /// in between.
    pub fn transform_to_window(&self) -> Transform {
        self.ancestry().fold(Transform::IDENTITY, |so_far, view| so_far.then(view.transform_to_superview()))
    }

    /// Converts a point from this view's coordinates to the window's.
    pub fn convert_point_to_window(&self, point: Point) -> Point {
        self.transform_to_window().apply(point)
    }

    /// Converts a point from the window's coordinates to this view's. Returns `None` if a transform has flattened the
    /// view to a line or a point.
    pub fn convert_point_from_window(&self, point: Point) -> Option<Point> {
        Some(self.transform_to_window().inverse()?.apply(point))
    }

    /// Converts a rectangle from this view's coordinates to the window's. A rotated rectangle gives its bounding box.
    pub fn convert_rect_to_window(&self, rect: Rect) -> Rect {
        self.transform_to_window().apply_to_rect(rect)
    }

    /// Converts a point from this view's coordinates to those of `other`.
    ///
    /// Returns `None` if the two views are in different trees, or if a transform has flattened `other` to a line or a
    /// point.
    pub fn convert_point(&self, point: Point, other: impl AsRef<View>) -> Option<Point> {
        Some(self.transform_to(other.as_ref())?.apply(point))
    }

    /// Converts a rectangle from this view's coordinates to those of `other`. A rotated rectangle gives its bounding
    /// box.
    ///
    /// Returns `None` in the same cases as [`convert_point`](Self::convert_point).
    pub fn convert_rect(&self, rect: Rect, other: impl AsRef<View>) -> Option<Rect> {
        Some(self.transform_to(other.as_ref())?.apply_to_rect(rect))
    }

    fn transform_to(&self, other: &View) -> Option<Transform> {
        let from_window = other.transform_to_window().inverse()?;
        (self.ancestry().last() == other.ancestry().last()).then(|| self.transform_to_window().then(from_window))
    }

    /// For events, which must always have a position. A flattened view is treated as if it were only moved to its
    /// corner.
    pub(crate) fn transform_from_window(&self) -> Transform {
        let to_window = self.transform_to_window();
        to_window.inverse().unwrap_or_else(|| {
            let corner = to_window.apply(Point::ZERO);
            Transform::translation(-corner.x, -corner.y)
        })
    }

    /// This view's area in the window's coordinates, including any part that its ancestors clip. A rotated view gives
    /// its bounding box.
    pub fn frame_in_window(&self) -> Rect {
        self.convert_rect_to_window(self.bounds())
    }

    /// The part of [`frame_in_window`](Self::frame_in_window) that this view's ancestors do not clip.
    ///
    /// If the view is scrolled out of sight, the result is an empty rectangle on the edge where the view disappeared.
    pub fn clipped_frame_in_window(&self) -> Rect {
        self.ancestry().skip(1).map(|outer| outer.frame_in_window()).fold(self.frame_in_window(), |part, outer| {
            let [left, right] = [part.x, part.right()].map(|x| x.min(outer.right()).max(outer.x));
            let [top, bottom] = [part.y, part.bottom()].map(|y| y.min(outer.bottom()).max(outer.y));
            Rect::new(left, top, right - left, bottom - top)
        })
    }

    pub(super) fn frame_in_superview(&self) -> Rect {
        self.transform_to_superview().apply_to_rect(self.bounds())
    }

    /// Whether a point of the window is in the part of this view that its ancestors let show.
    pub(crate) fn shows_at(&self, point: Point) -> bool {
        self.ancestry().all(|view| view.convert_point_from_window(point).is_some_and(|at| view.bounds().contains(at)))
    }
}
