//! Easings and springs, as closed formulas of time.

use std::f64::consts::TAU;
use std::time::Duration;

/// The timing curve of an animation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Easing {
    /// Constant speed.
    Linear,
    /// Starts slowly, and ends fast.
    In,
    /// Starts fast, and ends slowly.
    Out,
    /// Starts and ends slowly.
    #[default]
    InOut,
}

impl Easing {
    /// The fraction of the distance covered at the fraction `t` of the time, and the curve's slope there.
    fn at(self, t: f64) -> (f64, f64) {
        match self {
            Self::Linear => (t, 1.0),
            Self::In => (t.powi(3), 3.0 * t * t),
            Self::Out => (1.0 - (1.0 - t).powi(3), 3.0 * (1.0 - t).powi(2)),
            Self::InOut => (t * t * (3.0 - 2.0 * t), 6.0 * t * (1.0 - t)),
        }
    }
}

/// A damped spring that pulls a value to its target. The animation ends when the remaining motion is too small to see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    /// In radians per second, without damping.
    frequency: f64,
    damping_ratio: f64,
}

impl Spring {
    /// Creates a spring. `response` is roughly how long the movement seems to take. More exactly, it is the period of
    /// the undamped spring.
    ///
    /// A `damping_ratio` of 1 gives the fastest movement that does not overshoot. A lower ratio bounces, and a higher
    /// one approaches the target more slowly.
    ///
    /// The response is clamped to between a millisecond and a minute, and the ratio to between 0.05 and 10. A NaN ratio
    /// counts as 1.
    pub fn new(response: Duration, damping_ratio: f64) -> Self {
        let damping_ratio = if damping_ratio.is_nan() { 1.0 } else { damping_ratio.clamp(0.05, 10.0) };
        Self { frequency: TAU / response.as_secs_f64().clamp(0.001, 60.0), damping_ratio }
    }

    /// Where a motion is after `t` seconds. Its position is measured from the target.
    fn advance(self, MotionState { position, velocity }: MotionState, t: f64) -> MotionState {
        let (stiffness, decay) = (self.frequency.powi(2), self.frequency * self.damping_ratio);
        let rate = (stiffness - decay * decay).abs().sqrt();
        // The two solutions that start with only a position and with only a velocity are made of these.
        let (even, odd) = if rate < 1e-4 * self.frequency {
            ((-decay * t).exp(), t * (-decay * t).exp())
        } else if self.damping_ratio < 1.0 {
            ((-decay * t).exp() * (rate * t).cos(), (-decay * t).exp() * (rate * t).sin() / rate)
        } else {
            let (slow, fast) = (((rate - decay) * t).exp(), ((-rate - decay) * t).exp());
            ((slow + fast) / 2.0, (slow - fast) / (2.0 * rate))
        };
        MotionState {
            position: position * even + (velocity + decay * position) * odd,
            velocity: velocity * even - (decay * velocity + stiffness * position) * odd,
        }
    }
}

impl Default for Spring {
    /// A response of 350 ms, with no bounce.
    fn default() -> Self {
        Self::new(Duration::from_millis(350), 1.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Timing {
    Eased(Duration, Easing),
    Spring(Spring),
}

impl Timing {
    pub(super) fn with_easing(self, easing: Easing) -> Self {
        match self {
            Self::Eased(duration, _) => Self::Eased(duration, easing),
            Self::Spring(_) => self,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MotionState {
    pub(super) position: f64,
    /// Per second.
    pub(super) velocity: f64,
}

/// One number on its way to a target.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    pub(super) timing: Timing,
    pub(super) from: f64,
    /// The velocity of the motion that this one interrupted, if any.
    pub(super) velocity: Option<f64>,
    pub(super) to: f64,
    /// The greatest distance from the target that nobody would see.
    pub(super) tolerance: f64,
}

impl Motion {
    /// The state after `elapsed`, and whether the motion may end there. If it may, it may also end at any later time.
    pub(super) fn at(&self, elapsed: Duration) -> (MotionState, bool) {
        match self.timing {
            Timing::Eased(duration, _) if elapsed >= duration => {
                (MotionState { position: self.to, velocity: 0.0 }, true)
            }
            Timing::Eased(duration, easing) => {
                let (t, seconds, way) =
                    (elapsed.div_duration_f64(duration), duration.as_secs_f64(), self.to - self.from);
                let (share, slope) = easing.at(t);
                // The difference between the inherited velocity and the easing's initial velocity fades to zero by the
                // end.
                let extra = self.velocity.map_or(0.0, |velocity| velocity - way * easing.at(0.0).1 / seconds);
                let position = self.from + way * share + extra * seconds * t * (1.0 - t).powi(2);
                (MotionState { position, velocity: way * slope / seconds + extra * (1.0 - t) * (1.0 - 3.0 * t) }, false)
            }
            Timing::Spring(spring) => {
                let start = MotionState { position: self.from - self.to, velocity: self.velocity.unwrap_or(0.0) };
                let MotionState { position, velocity } = spring.advance(start, elapsed.as_secs_f64());
                // It can swing no further than its energy allows, and that only falls.
                let reach = position.hypot(velocity / spring.frequency);
                (MotionState { position: self.to + position, velocity }, reach <= self.tolerance || !reach.is_finite())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_motion_starts_as_it_is_told_and_reports_its_true_velocity() {
        let time = Duration::from_millis(300);
        let eased = [Easing::Linear, Easing::In, Easing::Out, Easing::InOut].map(|easing| Timing::Eased(time, easing));
        let springs = [0.2, 0.999_999_999, 1.0, 3.0].map(|ratio| Timing::Spring(Spring::new(time, ratio)));
        for timing in eased.into_iter().chain(springs) {
            let motion = Motion { timing, from: 10.0, velocity: Some(-400.0), to: 90.0, tolerance: 0.01 };
            let at = |micros| motion.at(Duration::from_micros(micros)).0;
            assert!((at(0).position - 10.0).abs() < 1e-9 && (at(0).velocity + 400.0).abs() < 1e-9, "{timing:?}");
            for micros in (1..299_000).step_by(7000) {
                let slope = (at(micros + 1).position - at(micros - 1).position) / 2e-6;
                assert!((slope - at(micros).velocity).abs() < 0.01, "{timing:?} at {micros}");
            }
            assert!(motion.at(Duration::from_secs(5)).1, "{timing:?}");
        }
    }
}
