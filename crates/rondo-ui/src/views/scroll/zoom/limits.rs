//! The scales at which a zoom can rest, and the rubber band beyond them.

use std::ops::RangeInclusive;

const LEAST: f64 = 1.0 / 1024.0;
const MOST: f64 = 1024.0;
/// In natural logarithms of the scale: how much of the first step past a limit shows, and the most that ever does.
const GIVE: f64 = 0.55;
const REACH: f64 = 0.4;
/// Pulling further than this is forgotten, so that turning back shows at once.
const MOST_PULL: f64 = 1.5;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Limits {
    min: f64,
    max: f64,
}

impl Limits {
    pub(crate) fn new(range: RangeInclusive<f64>) -> Self {
        let usable = |scale: f64| if scale.is_nan() { 1.0 } else { scale.clamp(LEAST, MOST) };
        let min = usable(*range.start());
        Self { min, max: usable(*range.end()).max(min) }
    }

    pub(crate) fn range(self) -> RangeInclusive<f64> {
        self.min..=self.max
    }

    pub(crate) fn allow_zooming(self) -> bool {
        self.min < self.max
    }

    pub(super) fn clamp(self, scale: f64) -> f64 {
        scale.clamp(self.min, self.max)
    }

    /// What becomes of `scale` when the user pinches by `factor`: past a limit, less and less.
    pub(super) fn pull(self, scale: f64, factor: f64) -> f64 {
        let shown = (scale / self.clamp(scale)).ln().clamp(-0.999 * REACH, 0.999 * REACH);
        let pulled = self.clamp(scale) * (shown / (GIVE * (1.0 - shown.abs() / REACH))).exp() * factor;
        let beyond = (pulled / self.clamp(pulled)).ln().clamp(-MOST_PULL, MOST_PULL) * GIVE;
        self.clamp(pulled) * (beyond / (1.0 + beyond.abs() / REACH)).exp()
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { min: 1.0, max: 1.0 }
    }
}
