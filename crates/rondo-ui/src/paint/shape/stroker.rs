//! The edge of a line along any outline. It goes clockwise, so that lines which cross add up.

use std::f64::consts::FRAC_PI_2;

use vello_common::kurbo::{CubicBez, ParamCurveArclen};

use super::pen::Pen;
use super::polygons::Polygons;
use super::trim::{Piece, Trimmer};
use crate::geometry::{Point, Rect};
use crate::paint::stroke::LineCap;
use crate::path::Contour;

/// How far, in pixels, a join or an end may be from round.
const TOLERANCE: f64 = 0.03;
/// Points nearer to each other than this give no direction.
const TINY: f64 = 1e-6;

/// Adds the edge of what `pen` draws along `contour`, as far as `tile` can see it.
pub(super) fn outline(contour: Contour<'_>, pen: &Pen, tile: Rect, polygons: &mut Polygons) {
    let mut dashes = pen.dashes.as_ref().map(|dashes| dashes.start());
    // A closed outline that is cut out of sight still has to meet itself with a join.
    let is_loop = contour.is_closed && dashes.is_none();
    let cap = if is_loop { LineCap::Round } else { pen.cap };
    let turn = (2.0 * (1.0 - TOLERANCE / pen.radius).max(0.0).acos()).min(FRAC_PI_2);
    let mut stroker = Stroker { pen, cap, turn: Point::new(turn.cos(), turn.sin()), run: Vec::new(), polygons };
    let to_pen = |point| pen.distortion.map_or(point, |distortion| distortion.from_device.apply(point));
    let mut is_whole = true;
    Trimmer::new(tile, pen.reach()).trim(contour, contour.is_closed, &mut |piece| match (piece, &mut dashes) {
        (Piece::Seen(start, end), None) => [start, end].into_iter().for_each(|point| stroker.add(to_pen(point))),
        (Piece::Seen(start, end), Some(place)) => {
            let (start, end) = (to_pen(start), to_pen(end));
            let (length, mut gone) = (norm(end - start), 0.0);
            if place.is_in_dash() {
                stroker.add(start);
            }
            while let Some(step) = place.advance(length - gone) {
                gone += step;
                stroker.add(start + (end - start) * (gone / length.max(TINY)));
                if !place.is_in_dash() {
                    stroker.finish_open();
                }
            }
            if place.is_in_dash() {
                stroker.add(end);
            }
        }
        (Piece::Unseen(points), dashes) => {
            is_whole = false;
            stroker.finish_open();
            if let Some(place) = dashes {
                place.skip(length(points, to_pen));
            }
        }
    });
    if is_loop && is_whole && stroker.run.len() > 2 { stroker.finish_loop() } else { stroker.finish_open() }
}

fn length(segment: &[Point], to_pen: impl Fn(Point) -> Point) -> f64 {
    let legs = segment.windows(2).map(|leg| norm(to_pen(leg[1]) - to_pen(leg[0]))).sum();
    let Ok(curve) = <[Point; 4]>::try_from(segment) else { return legs };
    let [a, b, c, d] = curve.map(to_pen).map(|point| (point.x, point.y));
    if f64::is_finite(legs) { CubicBez::new(a, b, c, d).arclen(1e-4 + legs * 1e-9) } else { legs }
}

struct Stroker<'a> {
    pen: &'a Pen,
    cap: LineCap,
    /// The cosine and the sine of one step round a join.
    turn: Point,
    /// The line so far, in the pen's space.
    run: Vec<Point>,
    polygons: &'a mut Polygons,
}

/// One straight part of a run.
#[derive(Clone, Copy)]
struct Leg {
    /// The unit vector to its left.
    normal: Point,
    length: f64,
}

impl Leg {
    fn new(from: Point, to: Point) -> Self {
        let (along, length) = (to - from, norm(to - from));
        Self { normal: Point::new(along.y / length, -along.x / length), length }
    }
}

impl Stroker<'_> {
    fn add(&mut self, point: Point) {
        if self.run.last().is_none_or(|&last| dot(point - last, point - last) > TINY * TINY) {
            self.run.push(point);
        }
    }

    fn finish_open(&mut self) {
        match self.run[..] {
            [] => return,
            [only] => [-1.0, 1.0].into_iter().for_each(|y| self.cap(only, Point::new(0.0, y))),
            _ => {
                for _side in 0..2 {
                    let last = self.joins(Leg::new(self.run[0], self.run[1]), 1);
                    self.cap(self.run[self.run.len() - 1], last.normal);
                    self.run.reverse();
                }
            }
        }
        self.polygons.close();
        self.run.clear();
    }

    /// The run ends where it starts.
    fn finish_loop(&mut self) {
        for _side in 0..2 {
            self.joins(Leg::new(self.run[self.run.len() - 2], self.run[self.run.len() - 1]), 0);
            self.polygons.close();
            self.run.reverse();
        }
    }

    /// Goes up the left side from the point at `first`, to which `leg` leads. Returns the last leg.
    fn joins(&mut self, mut leg: Leg, first: usize) -> Leg {
        for index in first..self.run.len() - 1 {
            let next = Leg::new(self.run[index], self.run[index + 1]);
            self.join(self.run[index], leg, next);
            leg = next;
        }
        leg
    }

    fn join(&mut self, at: Point, before: Leg, after: Leg) {
        let (from, to) = (before.normal, after.normal);
        let (cos, sin) = (dot(from, to), from.x * to.y - from.y * to.x);
        let is_outer = sin >= 0.0;
        let edges_meet = if is_outer {
            cos > self.turn.x
        } else {
            2.0 * self.pen.radius * -sin < (1.0 + cos) * before.length.min(after.length) && cos > -0.999
        };
        if edges_meet {
            self.emit(at, (from + to) * (1.0 / (1.0 + cos)));
        } else if is_outer {
            self.round(at, from, to);
        } else {
            [from, Point::ZERO, to].into_iter().for_each(|offset| self.emit(at, offset));
        }
    }

    /// Goes from the left of an end to its right.
    fn cap(&mut self, at: Point, left: Point) {
        let (right, ahead) = (left * -1.0, Point::new(-left.y, left.x));
        match self.cap {
            LineCap::Round => self.round(at, left, right),
            LineCap::Butt => [left, right].into_iter().for_each(|offset| self.emit(at, offset)),
            LineCap::Square => [left + ahead, right + ahead].into_iter().for_each(|offset| self.emit(at, offset)),
        }
    }

    /// Turns clockwise by at most half a turn.
    fn round(&mut self, at: Point, mut from: Point, to: Point) {
        self.emit(at, from);
        while dot(from, to) < self.turn.x {
            let Point { x: cos, y: sin } = self.turn;
            from = Point::new(from.x * cos - from.y * sin, from.x * sin + from.y * cos);
            self.emit(at, from);
            if from.x * to.y - from.y * to.x <= 0.0 {
                break;
            }
        }
        self.emit(at, to);
    }

    #[inline]
    fn emit(&mut self, at: Point, radii: Point) {
        let point = at + radii * self.pen.radius;
        self.polygons.push(self.pen.distortion.map_or(point, |distortion| distortion.to_device.apply(point)));
    }
}

fn dot(a: Point, b: Point) -> f64 {
    a.x * b.x + a.y * b.y
}

/// Quicker than `Point::length`, which guards against overflow.
fn norm(vector: Point) -> f64 {
    dot(vector, vector).sqrt()
}
