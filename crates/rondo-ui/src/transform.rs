//! Affine transforms of logical coordinates.

use crate::geometry::{Point, Rect};

/// An affine transform, which moves, scales, rotates or shears. Apply one with
/// [`View::set_transform`](crate::View::set_transform) or [`Canvas::with_transform`](crate::Canvas::with_transform).
///
/// ```
/// # use rondo_ui::{Point, Transform};
/// let zoom = Transform::scale(2.0, 2.0).about(Point::new(10.0, 10.0)).then(Transform::translation(5.0, 0.0));
/// assert_eq!(zoom.apply(Point::new(11.0, 10.0)), Point::new(17.0, 10.0));
/// ```
///
/// A transform takes `(x, y)` to `(a * x + c * y + tx, b * x + d * y + ty)`. Its coefficients are always finite. Any
/// operation that would give other coefficients returns [`COLLAPSED`](Self::COLLAPSED).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Transform([f64; 6]);

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    /// Takes every point to the origin. A view with this transform is not drawn, and the pointer cannot hit it.
    pub const COLLAPSED: Self = Self([0.0; 6]);

    /// A transform from its coefficients, in the order of CSS's and SVG's `matrix`.
    pub fn new(a: f64, b: f64, c: f64, d: f64, tx: f64, ty: f64) -> Self {
        let coefficients = [a, b, c, d, tx, ty];
        if coefficients.iter().all(|each| each.is_finite()) { Self(coefficients) } else { Self::COLLAPSED }
    }

    /// Moves right by `x` and down by `y`.
    pub fn translation(x: f64, y: f64) -> Self {
        Self::new(1.0, 0.0, 0.0, 1.0, x, y)
    }

    /// Stretches away from the origin. A negative factor mirrors.
    pub fn scale(x: f64, y: f64) -> Self {
        Self::new(x, 0.0, 0.0, y, 0.0, 0.0)
    }

    /// Turns clockwise about the origin. Quarter turns are exact.
    pub fn rotation(radians: f64) -> Self {
        // Pi is rounded, which would leave a turned rectangle a hair off the pixel grid.
        let exact = |value: f64| if value.abs() < 1e-12 { 0.0 } else { value };
        let (sin, cos) = radians.sin_cos();
        Self::new(exact(cos), exact(sin), -exact(sin), exact(cos), 0.0, 0.0)
    }

    /// The coefficients, as `[a, b, c, d, tx, ty]`.
    pub fn coefficients(self) -> [f64; 6] {
        self.0
    }

    /// This transform followed by `next`.
    pub fn then(self, next: Self) -> Self {
        let [a, b, c, d, tx, ty] = self.0;
        let (across, down) = (next.apply_to_vector(Point::new(a, b)), next.apply_to_vector(Point::new(c, d)));
        let origin = next.apply(Point::new(tx, ty));
        Self::new(across.x, across.y, down.x, down.y, origin.x, origin.y)
    }

    /// Makes this transform scale and rotate around `pivot` instead of around the origin.
    pub fn about(self, pivot: Point) -> Self {
        let [a, b, c, d, tx, ty] = self.0;
        let back = pivot - self.apply_to_vector(pivot);
        Self::new(a, b, c, d, tx + back.x, ty + back.y)
    }

    /// The transform that undoes this one, or `None` if this one flattens everything to a line or a point.
    pub fn inverse(self) -> Option<Self> {
        let ([a, b, c, d, tx, ty], det) = (self.0, self.determinant());
        let inverse = Self::new(d / det, -b / det, -c / det, a / det, (c * ty - d * tx) / det, (b * tx - a * ty) / det);
        (inverse != Self::COLLAPSED).then_some(inverse)
    }

    /// The factor by which areas grow. It is negative if this transform mirrors.
    pub fn determinant(self) -> f64 {
        let [a, b, c, d, ..] = self.0;
        a * d - b * c
    }

    /// Transforms a point.
    pub fn apply(self, point: Point) -> Point {
        let [.., tx, ty] = self.0;
        self.apply_to_vector(point) + Point::new(tx, ty)
    }

    /// Transforms a displacement. This ignores the translation.
    pub fn apply_to_vector(self, Point { x, y }: Point) -> Point {
        let [a, b, c, d, ..] = self.0;
        Point::new(a * x + c * y, b * x + d * y)
    }

    /// Transforms a rectangle, and returns the smallest axis-aligned rectangle around the result.
    pub fn apply_to_rect(self, rect: Rect) -> Rect {
        let ([a, b, c, d, ..], corner) = (self.0, self.apply(rect.origin()));
        let span = |start: f64, u: f64, v: f64| (start + u.min(0.0) + v.min(0.0), u.abs() + v.abs());
        let (x, width) = span(corner.x, a * rect.width, c * rect.height);
        let (y, height) = span(corner.y, b * rect.width, d * rect.height);
        Rect::new(x, y, width, height)
    }

    /// Whether this transform only moves things, or does nothing.
    pub fn is_translation(self) -> bool {
        self.0[..4] == Self::IDENTITY.0[..4]
    }

    /// Whether axis-aligned rectangles stay axis-aligned. That holds for translations, scales, mirrors and quarter
    /// turns.
    pub fn is_rectilinear(self) -> bool {
        let [a, b, c, d, ..] = self.0;
        (b, c) == (0.0, 0.0) || (a, d) == (0.0, 0.0)
    }

    /// The greatest factor by which any length grows.
    pub fn magnification(self) -> f64 {
        let [a, b, c, d, ..] = self.0;
        ((a + d).hypot(b - c) + (a - d).hypot(b + c)) / 2.0
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn a_quarter_turn_is_clockwise_and_exact() {
        let turn = Transform::rotation(FRAC_PI_2).about(Point::new(10.0, 10.0));
        assert_eq!(turn.apply(Point::new(20.0, 10.0)), Point::new(10.0, 20.0));
        assert_eq!(turn.apply_to_rect(Rect::new(10.0, 10.0, 4.0, 2.0)), Rect::new(8.0, 10.0, 2.0, 4.0));
        assert!(turn.is_rectilinear() && !turn.is_translation());
    }

    #[test]
    fn the_inverse_undoes_a_composition() {
        let all = Transform::scale(2.0, -3.0).then(Transform::rotation(0.7)).then(Transform::translation(5.0, 9.0));
        let point = Point::new(3.0, 4.0);
        assert!((all.inverse().unwrap().apply(all.apply(point)) - point).length() < 1e-12);
        assert!((all.magnification() - 3.0).abs() < 1e-12);
    }

    #[test]
    fn what_is_not_finite_collapses_and_has_no_inverse() {
        let huge = Transform::scale(1e200, 1e200);
        for transform in [Transform::rotation(f64::NAN), Transform::translation(f64::INFINITY, 0.0), huge.then(huge)] {
            assert_eq!((transform, transform.inverse()), (Transform::COLLAPSED, None));
        }
        assert_eq!(Transform::scale(0.0, 1.0).inverse(), None);
    }
}
