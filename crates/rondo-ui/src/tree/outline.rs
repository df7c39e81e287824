//! Convex polygons: what is left of a rectangle once it is turned and clipped.

use crate::geometry::{Point, Rect};
use crate::path::Path;
use crate::transform::Transform;

/// Its corners go round clockwise.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Outline(Vec<Point>);

impl Outline {
    pub(super) fn of(rect: Rect) -> Self {
        let (left, top, right, bottom) = (rect.x, rect.y, rect.right(), rect.bottom());
        Self([(left, top), (right, top), (right, bottom), (left, bottom)].map(Point::from).into())
    }

    pub(super) fn transformed(mut self, transform: Transform) -> Self {
        self.0.iter_mut().for_each(|corner| *corner = transform.apply(*corner));
        if transform.determinant() < 0.0 {
            self.0.reverse();
        }
        self
    }

    /// Puts the corners on a fine grid, so that rounding errors do not make equal shapes differ.
    pub(super) fn rounded(mut self) -> Self {
        self.0.iter_mut().for_each(|corner| *corner = round_finely(*corner));
        self
    }

    pub(super) fn intersection(self, other: &Self) -> Self {
        // Rounding decides the direction of a very short edge, which could then cut anything off.
        let edges = other.edges().filter(|&(start, end)| (end - start).length() > 0.05);
        let (common, count) = edges.fold((self, 0), |(rest, count), edge| (rest.right_of(edge), count + 1));
        if count < 3 { Self(Vec::new()) } else { common }
    }

    fn right_of(&self, (start, end): (Point, Point)) -> Self {
        let depth = |point: Point| (end.x - start.x) * (point.y - start.y) - (end.y - start.y) * (point.x - start.x);
        let mut corners = Vec::with_capacity(self.0.len() + 1);
        for (from, to) in self.edges() {
            let (here, there) = (depth(from), depth(to));
            corners.extend((here >= 0.0).then_some(from));
            if here * there < 0.0 {
                let share = here / (here - there);
                corners.push(Point::new(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share));
            }
        }
        Self(corners)
    }

    fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        self.0.iter().copied().zip(self.0.iter().copied().cycle().skip(1))
    }

    /// The smallest upright rectangle around it.
    pub(super) fn bounds(&self) -> Rect {
        let extreme = |pick: fn(f64, f64) -> f64| {
            self.0.iter().copied().reduce(|a, b| Point::new(pick(a.x, b.x), pick(a.y, b.y))).unwrap_or_default()
        };
        let (least, most) = (extreme(f64::min), extreme(f64::max));
        Rect::new(least.x, least.y, most.x - least.x, most.y - least.y)
    }

    pub(super) fn to_path(&self) -> Path {
        let start = Path::new().move_to(self.0.first().copied().unwrap_or_default());
        self.0.iter().skip(1).fold(start, |path, corner| path.line_to(*corner)).close()
    }
}

pub(super) fn round_finely(point: Point) -> Point {
    const STEPS: f64 = 4096.0;
    Point::new((point.x * STEPS).round() / STEPS, (point.y * STEPS).round() / STEPS)
}
