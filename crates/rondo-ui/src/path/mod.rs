//! Outlines of any shape.

mod svg;

use std::f64::consts::{FRAC_PI_2, TAU};

pub use svg::{SvgPathError, SvgPathErrorKind};

use crate::geometry::{Point, Rect};
use crate::transform::Transform;

/// Up to here a coordinate is still exact to a small part of a pixel.
const MAX_COORDINATE: f64 = 1e13;

/// A shape made of lines and curves. Draw it with [`Canvas::fill_path`](crate::Canvas::fill_path) or
/// [`Canvas::stroke_path`](crate::Canvas::stroke_path), or clip to it with
/// [`Canvas::with_clip_path`](crate::Canvas::with_clip_path).
///
/// ```
/// # use rondo_ui::Path;
/// let triangle = Path::new().move_to((0.0, 20.0)).line_to((10.0, 0.0)).line_to((20.0, 20.0)).close();
/// assert_eq!(Path::from_svg("M0 20 10 0l10 20z"), Ok(triangle));
/// ```
///
/// A path can contain several separate outlines. Coordinates are clamped to ±10¹³, and NaN counts as zero.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Path {
    verbs: Vec<Verb>,
    points: Vec<Point>,
    /// Where the last outline began.
    start: Point,
    fill_rule: FillRule,
}

/// Which points are inside a path whose outlines cross or surround each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FillRule {
    /// A point is inside if the outlines wind around it more often in one direction than in the other.
    #[default]
    NonZero,
    /// A point is inside if an odd number of outlines surround it.
    EvenOdd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verb {
    Move,
    Line,
    Curve,
    Close,
}

impl Verb {
    fn points(self) -> usize {
        match self {
            Self::Move | Self::Line => 1,
            Self::Curve => 3,
            Self::Close => 0,
        }
    }
}

impl Path {
    /// Creates an empty path. The first point that you add starts its first outline.
    pub fn new() -> Self {
        Self::default()
    }

    /// Creates a path of straight lines through `points`.
    pub fn polyline(points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        let points: Vec<_> = points.into_iter().map(clamp_point).collect();
        let Some(&start) = points.first() else { return Self::new() };
        let mut verbs = vec![Verb::Line; points.len()];
        verbs[0] = Verb::Move;
        Self { verbs, points, start, ..Self::new() }
    }

    /// A rectangle, clockwise.
    pub fn rect(rect: Rect) -> Self {
        Self::rounded_rect(rect, 0.0)
    }

    /// A rectangle with round corners, clockwise. A radius of half its shorter side, or more, gives a capsule or a disc.
    pub fn rounded_rect(rect: Rect, radius: f64) -> Self {
        let rect = clamp_rect(rect);
        let radius = radius.max(0.0).min(rect.width.min(rect.height) / 2.0);
        let inner = rect.inset(radius, radius);
        let (left, top, right, bottom) = (inner.x, inner.y, inner.right(), inner.bottom());
        let centers = [(left, top), (right, top), (right, bottom), (left, bottom)];
        let corner = |path: Self, (center, turns)| path.arc(center, radius, turns * FRAC_PI_2, FRAC_PI_2);
        centers.into_iter().zip([2.0, 3.0, 0.0, 1.0]).fold(Self::new(), corner).close()
    }

    /// The ellipse that fits in `rect`.
    pub fn ellipse(rect: Rect) -> Self {
        let center = rect.center();
        let oval = Transform::new(rect.width / 2.0, 0.0, 0.0, rect.height / 2.0, center.x, center.y);
        Self::new().move_to(oval.apply(Point::new(1.0, 0.0))).sweep(oval, 0.0, TAU).close()
    }

    /// Parses SVG path data, such as the `d` attribute of a `<path>` element.
    ///
    /// # Errors
    /// Fails if the data is malformed. The error says what was expected, and at which byte.
    pub fn from_svg(data: &str) -> Result<Self, SvgPathError> {
        svg::parse(data)
    }

    /// Starts another outline at `point`.
    pub fn move_to(mut self, point: impl Into<Point>) -> Self {
        self.start = clamp_point(point);
        self.verbs.push(Verb::Move);
        self.points.push(self.start);
        self
    }

    /// Adds a straight line.
    pub fn line_to(self, point: impl Into<Point>) -> Self {
        if self.verbs.is_empty() { self.move_to(point) } else { self.with(Verb::Line, [clamp_point(point)]) }
    }

    /// Adds a quadratic Bézier curve with one control point.
    pub fn quad_to(self, control: impl Into<Point>, end: impl Into<Point>) -> Self {
        let (control, end) = (clamp_point(control), clamp_point(end));
        let start = self.pen().unwrap_or(control);
        let towards = |from: Point| Point::new((from.x + 2.0 * control.x) / 3.0, (from.y + 2.0 * control.y) / 3.0);
        self.curve_to(towards(start), towards(end), end)
    }

    /// Adds a cubic Bézier curve with two control points.
    pub fn curve_to(self, first: impl Into<Point>, second: impl Into<Point>, end: impl Into<Point>) -> Self {
        let points = [clamp_point(first), clamp_point(second), clamp_point(end)];
        if self.verbs.is_empty() { self.move_to(points[0]) } else { self }.with(Verb::Curve, points)
    }

    /// Adds an arc of a circle. If an outline is open, a straight line joins it to the start of the arc.
    ///
    /// Angles are in radians, and run clockwise from three o'clock. A negative `sweep` runs anticlockwise. The arc is
    /// at most one full turn.
    pub fn arc(self, center: impl Into<Point>, radius: f64, start: f64, sweep: f64) -> Self {
        let (center, radius) = (clamp_point(center), clamp_path_coordinate(radius).max(0.0));
        let (circle, start) =
            (Transform::new(radius, 0.0, 0.0, radius, center.x, center.y), clamp_path_coordinate(start));
        let first = circle.apply(Point::new(start.cos(), start.sin()));
        let path = if self.verbs.last() == Some(&Verb::Close) { self.move_to(first) } else { self.line_to(first) };
        if radius > 0.0 { path.sweep(circle, start, sweep) } else { path }
    }

    /// Closes the current outline with a straight line back to its start.
    pub fn close(mut self) -> Self {
        if self.verbs.last().is_some_and(|&last| last != Verb::Close) {
            self.verbs.push(Verb::Close);
        }
        self
    }

    /// Adds the outlines of `other`.
    pub fn append(mut self, other: &Self) -> Self {
        self.verbs.extend(&other.verbs);
        self.points.extend(&other.points);
        Self { start: if other.verbs.is_empty() { self.start } else { other.start }, ..self }
    }

    /// Sets which points count as inside. The default is [`FillRule::NonZero`].
    pub fn with_fill_rule(self, fill_rule: FillRule) -> Self {
        Self { fill_rule, ..self }
    }

    /// Returns a copy with `transform` applied to every point. Unlike
    /// [`Canvas::with_transform`](crate::Canvas::with_transform), this does not scale the width of a stroke.
    pub fn transformed(&self, transform: Transform) -> Self {
        let place = |&point| clamp_point(transform.apply(point));
        let points = self.points.iter().map(place).collect();
        Self { verbs: self.verbs.clone(), points, start: place(&self.start), fill_rule: self.fill_rule }
    }

    pub(crate) fn fill_rule(&self) -> FillRule {
        self.fill_rule
    }

    /// A rectangle around every point, control points included.
    pub(crate) fn hull(&self) -> Option<Rect> {
        let (mut least, mut most) = (*self.points.first()?, self.points[0]);
        for point in &self.points {
            // There is no NaN here, and `min` and `max` take time to allow for one.
            let lesser = |a: f64, b: f64| if a < b { a } else { b };
            let greater = |a: f64, b: f64| if a > b { a } else { b };
            least = Point::new(lesser(least.x, point.x), lesser(least.y, point.y));
            most = Point::new(greater(most.x, point.x), greater(most.y, point.y));
        }
        Some(Rect::new(least.x, least.y, most.x - least.x, most.y - least.y))
    }

    pub(crate) fn contours(&self) -> impl Iterator<Item = Contour<'_>> {
        let mut rest = &self.points[..];
        self.verbs.chunk_by(|_, &next| next != Verb::Move).map(move |verbs| {
            let points;
            (points, rest) = rest.split_at(verbs.iter().map(|verb| verb.points()).sum());
            let is_closed = verbs.last() == Some(&Verb::Close);
            Contour { verbs: &verbs[1..verbs.len() - usize::from(is_closed)], points, is_closed }
        })
    }

    /// Where the next line or curve starts.
    fn pen(&self) -> Option<Point> {
        if self.verbs.last() == Some(&Verb::Close) { Some(self.start) } else { self.points.last().copied() }
    }

    /// Follows the unit circle, as `oval` maps it, from the angle `start`, where the pen is.
    fn sweep(self, oval: Transform, start: f64, sweep: f64) -> Self {
        let sweep = clamp_path_coordinate(sweep).clamp(-TAU, TAU);
        // An eighth of a turn as one curve is out by four millionths of the radius.
        let count = (sweep.abs() / (TAU / 8.0)).ceil();
        let (step, reach) = (sweep / count, (sweep / count / 4.0).tan() * 4.0 / 3.0);
        (0..count as u8).map(f64::from).fold(self, |path, index| {
            let at = |index: f64, along: f64| {
                let (sin, cos) = (start + index * step).sin_cos();
                oval.apply(Point::new(cos - along * sin, sin + along * cos))
            };
            path.curve_to(at(index, reach), at(index + 1.0, -reach), at(index + 1.0, 0.0))
        })
    }

    fn with<const N: usize>(mut self, verb: Verb, points: [Point; N]) -> Self {
        if self.verbs.last() == Some(&Verb::Close) {
            self.verbs.push(Verb::Move);
            self.points.push(self.start);
        }
        self.verbs.push(verb);
        self.points.extend(points);
        self
    }
}

/// One outline of a path.
#[derive(Clone, Copy)]
pub(crate) struct Contour<'a> {
    /// Only lines and curves.
    verbs: &'a [Verb],
    /// There is at least one.
    pub(crate) points: &'a [Point],
    pub(crate) is_closed: bool,
}

impl<'a> Contour<'a> {
    /// The two points of each line and the four of each curve, without the line that closes the outline.
    pub(crate) fn segments(self) -> impl Iterator<Item = &'a [Point]> {
        let mut rest = self.points;
        self.verbs.iter().map(move |verb| {
            let segment = &rest[..=verb.points()];
            rest = &rest[verb.points()..];
            segment
        })
    }

    pub(crate) fn has_curves(self) -> bool {
        self.points.len() != self.verbs.len() + 1
    }
}

#[inline]
fn clamp_path_coordinate(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value.clamp(-MAX_COORDINATE, MAX_COORDINATE) }
}

pub(crate) fn clamp_point(point: impl Into<Point>) -> Point {
    let point = point.into();
    Point::new(clamp_path_coordinate(point.x), clamp_path_coordinate(point.y))
}

pub(crate) fn clamp_rect(rect: Rect) -> Rect {
    let (origin, extent) = (clamp_point(rect.origin()), clamp_point((rect.width, rect.height)));
    Rect::new(origin.x, origin.y, extent.x.max(0.0), extent.y.max(0.0))
}
