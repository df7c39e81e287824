//! A rounded rectangle under a Gaussian blur. All its corners are alike, and nothing changes along its sides, so a
//! small table of one corner serves at any size.

use crate::color::{attenuate, coverage};
use crate::geometry::Point;

/// Lengths here are standard deviations. Beyond this many there is nothing to see.
const REACH: f64 = 3.0;
const SAMPLES_PER_DEVIATION: f64 = 4.0;
/// An edge that curves more gently than this blurs like a straight one.
const GENTLE_RADIUS: f64 = 8.0;

/// Its middle is the origin.
pub(in crate::paint) struct Shadow {
    color: u32,
    radius: f64,
    /// Half of the part that is cut out of the middle, across and down.
    middle: Point,
    /// Half of what is left.
    half: Point,
    /// Rows of coverage from the middle outwards, unless the corners are gentle.
    table: Vec<Vec<f64>>,
}

impl Shadow {
    pub(in crate::paint) const REACH: f64 = REACH;

    pub(in crate::paint) fn new(half_size: Point, radius: f64, color: u32) -> Self {
        let radius = radius.min(half_size.x).min(half_size.y);
        let half = Point::new(half_size.x.min(radius + REACH), half_size.y.min(radius + REACH));
        let table = if radius < GENTLE_RADIUS { corner(half, radius) } else { Vec::new() };
        Self { color, radius, middle: half_size - half, half, table }
    }

    /// The colour at each point. Runs along a side are worked out once.
    pub(super) fn colors(&self) -> impl FnMut(Point) -> u32 {
        let mut last = (Point::new(-1.0, -1.0), 0);
        move |at| {
            let folded = Point::new((at.x.abs() - self.middle.x).max(0.0), (at.y.abs() - self.middle.y).max(0.0));
            if folded != last.0 {
                last = (folded, attenuate(self.color, coverage(self.share(folded)).into()));
            }
            last.1
        }
    }

    fn share(&self, at: Point) -> f64 {
        if self.table.is_empty() {
            let (x, y) = (at.x - self.half.x + self.radius, at.y - self.half.y + self.radius);
            return below(self.radius - (x.max(0.0).powi(2) + y.max(0.0).powi(2)).sqrt());
        }
        let (x, y) = (at.x * SAMPLES_PER_DEVIATION, at.y * SAMPLES_PER_DEVIATION);
        let (column, row) = (x as u32, y as u32);
        let level = |samples: &[f64]| match samples.get(column as usize..) {
            Some([from, to, ..]) => from + (to - from) * (x - f64::from(column)),
            _ => 0.0,
        };
        match self.table.get(row as usize..) {
            Some([from, to, ..]) => level(from) + (level(to) - level(from)) * (y - f64::from(row)),
            _ => 0.0,
        }
    }
}

/// Blurs thin slices of the shape across, and adds them up down.
fn corner(half: Point, radius: f64) -> Vec<Vec<f64>> {
    let samples = |half: f64| {
        (0..=((half + REACH) * SAMPLES_PER_DEVIATION) as u32 + 1).map(|index| f64::from(index) / SAMPLES_PER_DEVIATION)
    };
    let count = (2.0 * half.y * SAMPLES_PER_DEVIATION).ceil().max(8.0);
    let thickness = 2.0 * half.y / count;
    let mut table = vec![vec![0.0; samples(half.x).count()]; samples(half.y).count()];
    for slice in 0..count as u32 {
        let center = (f64::from(slice) + 0.5) * thickness - half.y;
        let into_corner = (center.abs() - half.y + radius).max(0.0);
        let width = half.x - radius + (radius * radius - into_corner * into_corner).max(0.0).sqrt();
        let across: Vec<_> = samples(half.x).map(|x| below(x + width) - below(x - width)).collect();
        for (row, y) in table.iter_mut().zip(samples(half.y)) {
            let weight = below(y - center + thickness / 2.0) - below(y - center - thickness / 2.0);
            row.iter_mut().zip(&across).for_each(|(sum, share)| *sum += weight * share);
        }
    }
    table
}

/// The share of a normal distribution that lies below `x`, to within a thousandth.
fn below(x: f64) -> f64 {
    if x.abs() > 4.0 { f64::from(x > 0.0) } else { 1.0 / (1.0 + (-x * (1.5976 + 0.070_566 * x * x)).exp()) }
}
