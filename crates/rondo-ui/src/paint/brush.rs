//! What a shape is filled with.

use crate::color::Color;
use crate::geometry::Point;
use crate::path::clamp_point;

/// What a shape is painted with: a colour or a gradient. [`Color`] and `&Gradient` both convert into a brush.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Brush<'a> {
    /// A single colour.
    Color(Color),
    /// A gradient.
    Gradient(&'a Gradient),
}

impl From<Color> for Brush<'_> {
    fn from(color: Color) -> Self {
        Self::Color(color)
    }
}

impl<'a> From<&'a Gradient> for Brush<'a> {
    fn from(gradient: &'a Gradient) -> Self {
        Self::Gradient(gradient)
    }
}

/// A smooth blend between colours, positioned in the canvas's coordinates.
///
/// ```
/// # use rondo_ui::{Color, Gradient};
/// let fade = Gradient::linear((0.0, 0.0), (0.0, 80.0), [(0.0, Color::ACCENT), (1.0, Color::CLEAR)]);
/// ```
///
/// Each stop is a position from 0 to 1 and a colour. The first and last colours continue beyond the ends. Colours blend
/// in sRGB with premultiplied alpha, as in CSS, so a fade to [`Color::CLEAR`] does not pass through grey.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Gradient {
    pub(super) shape: GradientShape,
    /// In order of position.
    pub(super) stops: Vec<(f64, Color)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum GradientShape {
    Linear { start: Point, end: Point },
    Radial { center: Point, radius: f64 },
}

impl Gradient {
    /// Creates a gradient that runs from `start` to `end`. If those are the same point, it has its last colour
    /// everywhere.
    pub fn linear(
        start: impl Into<Point>,
        end: impl Into<Point>,
        stops: impl IntoIterator<Item = (f64, Color)>,
    ) -> Self {
        Self::new(GradientShape::Linear { start: clamp_point(start), end: clamp_point(end) }, stops)
    }

    /// Creates a gradient that runs outwards from `center` to a circle of `radius`. If the radius is zero, it has its
    /// last colour everywhere.
    pub fn radial(center: impl Into<Point>, radius: f64, stops: impl IntoIterator<Item = (f64, Color)>) -> Self {
        Self::new(GradientShape::Radial { center: clamp_point(center), radius: radius.max(0.0) }, stops)
    }

    fn new(shape: GradientShape, stops: impl IntoIterator<Item = (f64, Color)>) -> Self {
        let within = |(at, color): (f64, _)| (if at > 0.0 { at.min(1.0) } else { 0.0 }, color);
        let mut stops: Vec<_> = stops.into_iter().map(within).collect();
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { shape, stops }
    }
}
