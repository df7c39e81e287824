//! The edge of a line through crowded points that never turn back, such as a chart's.
//!
//! Any vertical line meets such a stroke in one piece, so the stroke is all that lies between an upper and a lower edge.
//! Those depend only on how high and how low the points reach in each sliver of a pixel. The cost is then a glance at
//! each point, however much the line zigzags.

use std::borrow::Cow;

use super::pen::Pen;
use super::polygons::Polygons;
use crate::geometry::{Point, Rect};
use crate::paint::stroke::LineCap;
use crate::path::Contour;

const SLIVERS_PER_PIXEL: f64 = 16.0;
/// With more pixels to a point than this, following each line costs less.
const MAX_SPACING: f64 = 4.0;
const MIN_POINTS: usize = 16;
/// How far, in pixels, an edge may move up or down to save a corner.
const TOLERANCE: f32 = 0.03;

pub(super) fn suits(contour: Contour<'_>, pen: &Pen) -> bool {
    let points = contour.points;
    let is_plain = pen.cap == LineCap::Round && pen.dashes.is_none() && pen.distortion.is_none();
    is_plain
        && (0.03..=32.0).contains(&pen.radius)
        && !(contour.is_closed || contour.has_curves())
        && points.len() >= MIN_POINTS
        && (points[points.len() - 1].x - points[0].x).abs() <= MAX_SPACING * points.len() as f64
        && (points.is_sorted_by(|a, b| a.x <= b.x) || points.is_sorted_by(|a, b| a.x >= b.x))
}

/// Adds the edge, clockwise, of a line of `radius` through `points`, as far as `tile` can see it.
pub(super) fn outline(points: &[Point], radius: f64, tile: Rect, polygons: &mut Polygons) {
    let is_backwards = points[0].x > points[points.len() - 1].x;
    let points: Cow<'_, [Point]> = if is_backwards { points.iter().rev().copied().collect() } else { points.into() };
    let seen = tile.inset(-radius - 1.0, -radius - 1.0);
    let (left, right) = (points[0].x.max(seen.x), points[points.len() - 1].x.min(seen.right()));
    if left > right {
        return;
    }
    // A whole number of slivers to the radius keeps a steep line's width exact.
    let taps = (radius * SLIVERS_PER_PIXEL).ceil().clamp(2.0, 128.0);
    let sliver = radius / taps;
    let [highest, lowest] = extremes(&points, Rect { x: left, width: right - left, ..seen }, sliver);
    // The pen's half height at the far side of each sliver under it, which is where a slope has its extreme.
    let height = |tap: usize| (sliver * (taps * taps - (tap * tap) as f64).sqrt()) as f32;
    let pen: Vec<_> = (1..=taps as usize).rev().chain(1..=taps as usize).map(height).collect();
    let place = |index: usize, y: f32| Point::new(left + (index as f64 + 1.0 - taps) * sliver, seen.y + f64::from(y));
    let (upper, lower) = (widen(&highest, &pen), widen(&lowest, &pen));
    corners(&upper).into_iter().for_each(|index| polygons.push(place(index, upper[index])));
    corners(&lower).into_iter().rev().for_each(|index| polygons.push(place(index, -lower[index])));
    polygons.close();
}

/// For each sliver of `area`, the least depth of the line below the top, and the least of that depth negated.
fn extremes(points: &[Point], area: Rect, sliver: f64) -> [Vec<f32>; 2] {
    let per_pixel = 1.0 / sliver;
    let count = (area.width * per_pixel) as usize + 1;
    // One more at each end takes in whatever lies beyond.
    let (mut highest, mut lowest) = (vec![f32::MAX; count + 2], vec![f32::MAX; count + 2]);
    let slot = |x: f64| (((x - area.x) * per_pixel + 1.0) as u32 as usize).min(count + 1);
    let mut reach = |slot: usize, y: f64| {
        let depth = (y - area.y).clamp(0.0, area.height) as f32;
        (highest[slot], lowest[slot]) = (lesser(highest[slot], depth), lesser(lowest[slot], -depth));
    };
    let first = points.partition_point(|point| slot(point.x) == 0).saturating_sub(1);
    let (mut last, mut last_slot) = (points[first], slot(points[first].x));
    for &point in &points[first..] {
        let this_slot = slot(point.x);
        for crossed in last_slot..this_slot {
            let share = (area.x + crossed as f64 * sliver - last.x) / (point.x - last.x);
            let y = last.y + (point.y - last.y) * share.clamp(0.0, 1.0);
            reach(crossed, y);
            reach(crossed + 1, y);
        }
        reach(this_slot, point.y);
        if this_slot > count {
            break;
        }
        (last, last_slot) = (point, this_slot);
    }
    [highest, lowest].map(|mut depths| {
        // Rounding may leave the last sliver just beyond the last point.
        depths.truncate(count + usize::from(depths[count] != f32::MAX));
        depths.split_off(1)
    })
}

/// The least depth that `pen` reaches at each border between slivers, when it is drawn along `depths`.
fn widen(depths: &[f32], pen: &[f32]) -> Vec<f32> {
    let mut edge = vec![f32::MAX; if depths.is_empty() { 0 } else { depths.len() + pen.len() - 1 }];
    for (offset, height) in pen.iter().enumerate().take(edge.len()) {
        edge[offset..].iter_mut().zip(depths).for_each(|(edge, depth)| *edge = lesser(*edge, depth - height));
    }
    edge
}

/// The indices of `edge` between which it is as good as straight.
fn corners(edge: &[f32]) -> Vec<usize> {
    let Some(last) = edge.len().checked_sub(1) else { return Vec::new() };
    let (mut corners, mut anchor, mut least, mut most) = (vec![0], 0, f32::MIN, f32::MAX);
    for index in 1..=last {
        let mut per_step = 1.0 / (index - anchor) as f32;
        if !(least..=most).contains(&((edge[index] - edge[anchor]) * per_step)) {
            (anchor, per_step, least, most) = (index - 1, 1.0, f32::MIN, f32::MAX);
            corners.push(anchor);
        }
        let rise = edge[index] - edge[anchor];
        (least, most) = (-lesser(-least, (TOLERANCE - rise) * per_step), lesser(most, (rise + TOLERANCE) * per_step));
    }
    corners.push(last);
    corners
}

/// One instruction, where `min` takes several to allow for a NaN.
#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
