//! Finding the gap between rows that a point means. It goes by the frames of the cells, and so suits any layout.

use crate::geometry::{Axis, Point, Rect};
use crate::views::collection::state::across;

/// Frames that overlap by less than this only touch.
const TOUCHING: f64 = 1.0;
/// This share at each end of a row means its gap, where a drop could also go onto the row.
const MARGIN: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Before,
    After,
}

/// The gap on one side of a row. At the end of a line or a section, two such gaps have the same index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Gap {
    pub(crate) row: usize,
    pub(super) side: Side,
}

impl Gap {
    /// The index that a row gets which is inserted here.
    pub(crate) fn index(self) -> usize {
        self.row + usize::from(self.side == Side::After)
    }
}

/// The way from one row to the next, and the room between them.
#[derive(Clone, Copy)]
pub(super) struct RowFlow {
    axis: Axis,
    spacing: f64,
}

impl RowFlow {
    /// What most of `cells`, which are in the order of their rows, do. `fallback` decides if they do not tell.
    pub(crate) fn of(cells: &[(usize, Rect)], fallback: Axis) -> Self {
        let spacings = |axis: Axis| -> Vec<f64> {
            let neighbors = cells.windows(2).filter(|pair| pair[0].0 + 1 == pair[1].0);
            let spacing = |a: Rect, b: Rect| {
                let ([_, end], [start, _]) = (ends(a, axis), ends(b, axis));
                let (a, b) = (ends(a, across(axis)), ends(b, across(axis)));
                let are_in_line = a[1].min(b[1]) - a[0].max(b[0]) > TOUCHING;
                (are_in_line && start - end > -TOUCHING).then_some((start - end).max(0.0))
            };
            neighbors.filter_map(|pair| spacing(pair[0].1, pair[1].1)).collect()
        };
        let (likely, other) = (spacings(fallback), spacings(across(fallback)));
        let (axis, spacings) = if other.len() > likely.len() { (across(fallback), other) } else { (fallback, likely) };
        Self { axis, spacing: spacings.into_iter().reduce(f64::min).unwrap_or(0.0) }
    }

    /// The gap nearest to `point`, among `count` rows. Room beyond the last row means the end.
    pub(super) fn gap_at(self, cells: &[(usize, Rect)], count: usize, point: Point) -> Option<Gap> {
        let &(row, frame) = cells.iter().min_by(|a, b| distance(a.1, point).total_cmp(&distance(b.1, point)))?;
        let &(last, last_frame) = cells.last()?;
        let is_past = |axis: Axis| axis.of(point) >= ends(last_frame, axis)[1];
        let is_level = |axis: Axis| axis.of(point) >= ends(last_frame, axis)[0];
        let is_beyond = is_past(across(self.axis)) || is_past(self.axis) && is_level(across(self.axis));
        if last + 1 == count && is_beyond && distance(frame, point) > self.spacing {
            return Some(Gap { row: last, side: Side::After });
        }
        Some(Gap { row, side: if self.share(frame, point) < 0.5 { Side::Before } else { Side::After } })
    }

    pub(super) fn is_in_middle(self, frame: Rect, point: Point) -> bool {
        (MARGIN..1.0 - MARGIN).contains(&self.share(frame, point))
    }

    /// The line, of no thickness, through the gap on that `side` of `frame`.
    pub(super) fn line(self, frame: Rect, side: Side) -> Rect {
        let [start, end] = ends(frame, self.axis);
        let at = if side == Side::Before { start - self.spacing / 2.0 } else { end + self.spacing / 2.0 };
        match self.axis {
            Axis::Horizontal => Rect { x: at, width: 0.0, ..frame },
            Axis::Vertical => Rect { y: at, height: 0.0, ..frame },
        }
    }

    fn share(self, frame: Rect, point: Point) -> f64 {
        let [start, end] = ends(frame, self.axis);
        (self.axis.of(point) - start) / (end - start)
    }
}

pub(super) fn ends(rect: Rect, axis: Axis) -> [f64; 2] {
    [axis.of(rect.origin()), axis.of(Point::new(rect.right(), rect.bottom()))]
}

fn distance(rect: Rect, point: Point) -> f64 {
    let outside =
        |axis: Axis| (ends(rect, axis)[0] - axis.of(point)).max(axis.of(point) - ends(rect, axis)[1]).max(0.0);
    outside(Axis::Horizontal).hypot(outside(Axis::Vertical))
}
