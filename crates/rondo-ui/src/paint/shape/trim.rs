//! Dividing an outline into short straight lines near a tile, and pieces that the tile cannot see.

use crate::geometry::{Point, Rect};
use crate::path::Contour;

/// How far beyond a tile's reach a line may end without being cut.
const SLACK: f64 = 128.0;
/// A curve whose control points bend by less than this many pixels counts as straight.
const FLATNESS: f64 = 0.05;

pub(super) enum Piece<'a> {
    Seen(Point, Point),
    /// A line or a curve that lies wholly to one side.
    Unseen(&'a [Point]),
}

pub(super) struct Trimmer {
    seen: Rect,
    near: Rect,
}

impl Trimmer {
    /// For an outline whose ink goes as far as `reach` from it.
    pub(super) fn new(tile: Rect, reach: f64) -> Self {
        let seen = tile.inset(-reach - 1.0, -reach - 1.0);
        Self { seen, near: seen.inset(-SLACK, -SLACK) }
    }

    pub(super) fn trim(&self, contour: Contour<'_>, close: bool, visit: &mut impl FnMut(Piece<'_>)) {
        for segment in contour.segments() {
            match *segment {
                [start, end] => self.halve([start, end], visit),
                [start, first, second, end] => self.halve([start, first, second, end], visit),
                _ => {}
            }
        }
        if close {
            self.halve([contour.points[contour.points.len() - 1], contour.points[0]], visit);
        }
    }

    /// Moves a point to where single precision is enough for it. What lay to one side of the tile still does.
    pub(super) fn pull_near(&self, point: Point) -> Point {
        let near = self.near;
        Point::new(point.x.clamp(near.x, near.right()), point.y.clamp(near.y, near.bottom()))
    }

    fn halve<const N: usize>(&self, points: [Point; N], visit: &mut impl FnMut(Piece<'_>)) {
        let seen = self.seen;
        if points.iter().all(|point| point.x < seen.x)
            || points.iter().all(|point| point.x > seen.right())
            || points.iter().all(|point| point.y < seen.y)
            || points.iter().all(|point| point.y > seen.bottom())
        {
            return visit(Piece::Unseen(&points));
        }
        let is_slight = |bend: Point| bend.x * bend.x + bend.y * bend.y < FLATNESS * FLATNESS;
        if points.iter().all(|&point| self.near.contains(point))
            && points.windows(3).all(|row| is_slight(row[0] + row[2] - row[1] - row[1]))
        {
            return visit(Piece::Seen(points[0], points[N - 1]));
        }
        // De Casteljau's construction, which leaves the second half in place.
        let (mut head, mut tail) = (points, points);
        for (round, next) in head.iter_mut().enumerate().skip(1) {
            for index in 0..N - round {
                let (from, to) = (tail[index], tail[index + 1]);
                tail[index] = Point::new((from.x + to.x) / 2.0, (from.y + to.y) / 2.0);
            }
            *next = tail[0];
        }
        self.halve(head, visit);
        self.halve(tail, visit);
    }
}
