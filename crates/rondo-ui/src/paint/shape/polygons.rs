//! Closed outlines of straight lines, which is what every fill and stroke comes down to.

use crate::geometry::Point;

#[derive(Default)]
pub(super) struct Polygons {
    points: Vec<Point>,
    ends: Vec<usize>,
}

impl Polygons {
    #[inline]
    pub(super) fn push(&mut self, point: Point) {
        if self.points.len() == self.open_start() || self.points.last() != Some(&point) {
            self.points.push(point);
        }
    }

    /// Ends the polygon that is being added.
    pub(super) fn close(&mut self) {
        let start = self.open_start();
        if self.points.len() - start < 3 { self.points.truncate(start) } else { self.ends.push(self.points.len()) }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[Point]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.points[std::mem::replace(start, end)..end]))
    }

    fn open_start(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }
}
