//! How a view that is scaled or turned lies within its upright box of pixels.

use super::outline::{Outline, round_finely};
use crate::geometry::{PixelSize, Point};
use crate::path::Path;
use crate::pixels::{Offset, Scale};
use crate::transform::Transform;

#[derive(PartialEq)]
pub(super) struct Pose {
    /// From the view's device pixels to those of its box.
    pub(super) transform: Transform,
    /// Of the box.
    pub(super) size: PixelSize,
    /// The part of the box that the view and its subviews may paint, if that is not all of it.
    pub(super) outline: Option<Outline>,
}

impl Pose {
    /// How far pixels move when the view's subviews move `by` so much, or zero if they do not stay the same.
    pub(super) fn shift(&self, by: Offset) -> Offset {
        let moved = round_finely(self.transform.apply_to_vector(Point::new(by.x.into(), by.y.into())));
        let is_whole = |length: f64| length.fract() == 0.0 && length.abs() < f64::from(1 << 20);
        let keeps_pixels = self.outline.is_none() && is_whole(moved.x) && is_whole(moved.y);
        if keeps_pixels { Offset::new(moved.x as i32, moved.y as i32) } else { Offset::ZERO }
    }

    /// What the view is clipped to, in the logical coordinates of its box, if that is not the whole box.
    pub(super) fn shape(&self, scale: Scale) -> Option<Path> {
        let to_logical = Transform::scale(1.0 / scale.factor(), 1.0 / scale.factor());
        Some(self.outline.clone()?.transformed(to_logical).to_path())
    }

    /// From the view's logical coordinates to those of its box.
    pub(super) fn transform(&self, scale: Scale) -> Transform {
        in_logical_pixels(self.transform, scale)
    }
}

/// What a transform of device pixels is in logical ones.
pub(super) fn in_logical_pixels(transform: Transform, scale: Scale) -> Transform {
    let [a, b, c, d, tx, ty] = transform.coefficients();
    Transform::new(a, b, c, d, tx / scale.factor(), ty / scale.factor())
}
