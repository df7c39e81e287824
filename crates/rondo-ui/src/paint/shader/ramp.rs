//! A gradient's colours, as a table.

use crate::color::{Color, coverage, mix};

const STEPS: usize = 1024;

/// The colour before the start, those along the way, and the colour from the end on.
pub(in crate::paint) struct Ramp(Box<[u32; STEPS + 2]>);

impl Ramp {
    /// The stops are in order.
    pub(in crate::paint) fn new(stops: &[(f64, Color)], pixel: impl Fn(Color) -> u32) -> Self {
        let stops: Vec<_> = stops.iter().map(|(at, color)| (*at, pixel(*color))).collect();
        let mut next = 0;
        Self(Box::new(std::array::from_fn(|index| {
            let at = (index as f64 - 0.5) / STEPS as f64;
            next += stops[next..].iter().take_while(|stop| stop.0 <= at).count();
            match (stops[..next].last(), stops.get(next)) {
                (Some(from), Some(to)) => mix(from.1, to.1, coverage((at - from.0) / (to.0 - from.0)).into()),
                (from, to) => from.or(to).map_or(0, |only| only.1),
            }
        })))
    }

    #[inline]
    pub(super) fn color(&self, at: f64) -> u32 {
        self.0[((at * STEPS as f64 + 1.0) as u32 as usize).min(STEPS + 1)]
    }
}
