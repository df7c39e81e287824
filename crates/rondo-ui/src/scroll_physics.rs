//! Scrolling along one axis. Every motion is a closed formula of time, so it is the same at any frame rate.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::geometry::Point;

/// A wheel or touchpad gesture is over after this long without an event.
pub(crate) const GESTURE_QUIET: Duration = Duration::from_millis(150);

/// A fling loses all but 1/e of its speed in this many seconds.
const FLING_DECAY: f64 = 0.42;
/// In pixels per second: slower releases do not coast, a fling ends at the second, and none starts above the third.
const MIN_FLING_SPEED: f64 = 80.0;
const REST_SPEED: f64 = 12.0;
const MAX_FLING_SPEED: f64 = 12_000.0;
/// The spring is critically damped, at this many radians per second, and is within a pixel of rest after its time.
const SPRING_RATE: f64 = 16.0;
const SPRING_SECONDS: f64 = 0.55;
/// How much of the first pixel pulled past an edge shows.
const RUBBER_GIVE: f64 = 0.55;

#[derive(Clone, Copy, Debug, Default)]
enum Motion {
    #[default]
    Rest,
    /// A cubic that leaves `from` at `velocity` and comes to rest at `to`.
    Glide {
        start: Instant,
        seconds: f64,
        from: f64,
        to: f64,
        velocity: f64,
    },
    Fling {
        start: Instant,
        from: f64,
        velocity: f64,
    },
    Spring {
        start: Instant,
        from: f64,
        edge: f64,
        velocity: f64,
    },
}

/// The range of positions at which scrolling content can rest along one axis, and the viewport's length.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ScrollExtent {
    /// The position at the start of the content.
    pub min: f64,
    /// The position at which the end of the content shows.
    pub max: f64,
    /// The length that is visible.
    pub viewport: f64,
}

impl ScrollExtent {
    /// Creates the extent of content that begins at `min` and is `length` long. NaN and negative lengths count as zero.
    pub fn new(min: f64, length: f64, viewport: f64) -> Self {
        let (min, viewport) = (finite(min), finite(viewport).max(0.0));
        Self { min, max: min + (finite(length) - viewport).max(0.0), viewport }
    }

    /// Returns how far the content can scroll.
    pub fn travel(self) -> f64 {
        self.max - self.min
    }

    /// Returns the nearest position at which the content can rest. For NaN, that is the start.
    pub fn clamp(self, position: f64) -> f64 {
        position.max(self.min).min(self.max)
    }

    /// Its fields are public, so they may hold anything.
    fn checked(self) -> Self {
        let min = finite(self.min);
        Self { min, max: finite(self.max).max(min), viewport: finite(self.viewport).max(0.0) }
    }
}

/// A list can be far longer than a view, so the bound is only there to keep sums finite.
fn finite(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value.clamp(-1e18, 1e18) }
}

/// Computes the position of scrolling content along one axis.
///
/// It models three motions. A *glide* is an animated move to a given position. *Momentum* carries the content on after
/// a release. The *rubber band* resists a drag past an edge, and springs back.
///
/// This type is plain arithmetic: it knows no view and reads no clock. A [`Scroller`](crate::Scroller) has one for each
/// axis. Use one directly for anything else that should feel like scrolling, such as a dial.
///
/// ```
/// # use std::time::{Duration, Instant};
/// # use rondo_ui::{ScrollExtent, ScrollPhysics};
/// let (mut physics, now) = (ScrollPhysics::default(), Instant::now());
/// physics.set_extent(ScrollExtent::new(0.0, 1000.0, 300.0));
/// physics.drag_by(-80.0);
/// assert!(physics.position() < 0.0);
/// physics.release(0.0, now);
/// physics.advance(now + Duration::from_secs(1));
/// assert_eq!((physics.position(), physics.is_moving()), (0.0, false));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ScrollPhysics {
    position: f64,
    velocity: f64,
    extent: ScrollExtent,
    motion: Motion,
}

impl ScrollPhysics {
    /// Returns the position of the viewport's start. It lies outside the extent while the rubber band is stretched.
    pub fn position(&self) -> f64 {
        self.position
    }

    /// Returns the range of positions at which the content can rest.
    pub fn extent(&self) -> ScrollExtent {
        self.extent
    }

    /// Returns whether a motion is under way, so that you should go on calling [`advance`](Self::advance).
    pub fn is_moving(&self) -> bool {
        !matches!(self.motion, Motion::Rest)
    }

    /// Returns whether the content is moving by momentum or springing back. A press should then only stop it.
    pub fn is_coasting(&self) -> bool {
        matches!(self.motion, Motion::Fling { .. } | Motion::Spring { .. })
    }

    /// Returns whether the content is at its end, or gliding there.
    pub fn is_bound_for_end(&self) -> bool {
        self.destination() >= self.extent.max - 0.5
    }

    /// Returns whether the content can scroll further than any current glide takes it: towards the end if `direction`
    /// is positive, and towards the start if it is negative.
    pub fn can_move(&self, direction: f64) -> bool {
        self.extent.clamp(self.destination() + direction.signum()) != self.destination() && direction != 0.0
    }

    /// Changes the extent. The content moves only if it would otherwise be further outside the new extent than it was
    /// outside the old one.
    pub fn set_extent(&mut self, extent: ScrollExtent) {
        let (stretch, extent) = (self.stretch(), extent.checked());
        self.extent = extent;
        let position = self.position.clamp(extent.min + stretch.min(0.0), extent.max + stretch.max(0.0));
        if let Motion::Fling { from, .. } = &mut self.motion {
            *from += position - self.position;
        }
        self.position = position;
        if let Motion::Spring { from, edge, .. } = &mut self.motion {
            let moved = extent.clamp(self.position) - *edge;
            if stretch != 0.0 && extent.clamp(self.position) == self.position {
                self.stop();
            } else if stretch != 0.0 {
                (*from, *edge) = (*from + moved, *edge + moved);
            }
        }
    }

    /// Changes the extent, and moves the content and its motion by as much as the end has moved.
    pub fn follow_end(&mut self, extent: ScrollExtent) {
        let extent = extent.checked();
        self.shift(extent.max - self.extent.max, extent);
    }

    /// Changes the extent, and moves the content and its motion by the distance `by`, as far as the new extent allows.
    pub fn shift(&mut self, by: f64, extent: ScrollExtent) {
        let by = finite(by);
        self.position += by;
        match &mut self.motion {
            Motion::Rest => {}
            Motion::Fling { from, .. } => *from += by,
            Motion::Glide { from, to, .. } | Motion::Spring { from, edge: to, .. } => {
                (*from, *to) = (*from + by, *to + by)
            }
        }
        (self.extent.min, self.extent.max) = (self.extent.min + by, self.extent.max + by);
        self.set_extent(extent);
    }

    /// Ends any motion where it is, even beyond an edge.
    pub fn stop(&mut self) {
        (self.motion, self.velocity) = (Motion::Rest, 0.0);
    }

    /// Ends any motion, and moves to `position`, clamped to the extent.
    pub fn jump_to(&mut self, position: f64) {
        self.stop();
        self.position = self.extent.clamp(position);
    }

    /// Moves the content by `delta`, as a finger does. Past an edge the rubber band resists more and more, so the
    /// content never moves a whole viewport beyond it.
    pub fn drag_by(&mut self, delta: f64) {
        self.stop();
        let limit = self.extent.viewport.max(1.0);
        let shown = self.stretch().clamp(-0.999 * limit, 0.999 * limit);
        let pulled =
            self.extent.clamp(self.position) + shown / (RUBBER_GIVE * (1.0 - shown.abs() / limit)) + finite(delta);
        let beyond = (pulled - self.extent.clamp(pulled)) * RUBBER_GIVE;
        self.position = self.extent.clamp(pulled) + beyond / (1.0 + beyond.abs() / limit);
    }

    /// Starts a glide of `delta`, or extends the current glide by that much. `start` is the time at which the content
    /// was at its current position.
    pub fn glide_by(&mut self, delta: f64, start: Instant, duration: Duration) {
        self.glide_to(self.destination() + finite(delta), start, duration);
    }

    /// Starts a glide to `to`, clamped to the extent. `start` is the time at which the content was at its current
    /// position.
    pub fn glide_to(&mut self, to: f64, start: Instant, duration: Duration) {
        let (from, to, seconds) = (self.position, self.extent.clamp(to), duration.as_secs_f64());
        if to == from || duration.is_zero() {
            return self.jump_to(to);
        }
        // Keeping the speed makes a turning wheel smooth. Slower would lag, and faster would overshoot.
        let mean = (to - from) / seconds;
        let velocity = (self.velocity / mean).clamp(1.5, 3.0) * mean;
        self.motion = Motion::Glide { start, seconds, from, to, velocity };
    }

    /// Moves the end of a glide that is under way, keeping its timing.
    pub fn retarget(&mut self, position: f64) {
        if let Motion::Glide { to, .. } = &mut self.motion {
            *to = self.extent.clamp(position);
        }
    }

    /// Ends a drag at `velocity`, in pixels per second. The content then coasts, or springs back if it is beyond an
    /// edge.
    pub fn release(&mut self, velocity: f64, start: Instant) {
        let (from, stretch) = (self.position, self.stretch());
        let velocity = finite(velocity).clamp(-MAX_FLING_SPEED, MAX_FLING_SPEED);
        let returns = velocity * stretch < 0.0 && (velocity.abs() - REST_SPEED) * FLING_DECAY > stretch.abs();
        if velocity.abs() >= MIN_FLING_SPEED && (stretch == 0.0 || returns) {
            self.motion = Motion::Fling { start, from, velocity };
        } else if stretch != 0.0 {
            self.motion = Motion::Spring { start, from, edge: from - stretch, velocity: 0.0 };
        }
    }

    /// Moves to where the motion is at `time`.
    pub fn advance(&mut self, time: Instant) {
        let since = |start: Instant| time.saturating_duration_since(start).as_secs_f64();
        match self.motion {
            Motion::Rest => {}
            Motion::Glide { start, seconds, to, .. } if since(start) >= seconds => self.jump_to(to),
            Motion::Glide { start, seconds, from, to, velocity } => {
                let (s, to) = (since(start) / seconds, self.extent.clamp(to));
                let position =
                    from + (to - from) * s * s * (3.0 - 2.0 * s) + velocity * seconds * s * (1.0 - s).powi(2);
                let lowest = self.extent.min.min(self.position);
                self.position =
                    position.clamp(from.min(to), from.max(to)).clamp(lowest, self.extent.max.max(self.position));
                self.velocity = (to - from) / seconds * 6.0 * s * (1.0 - s) + velocity * (1.0 - s) * (1.0 - 3.0 * s);
            }
            Motion::Fling { start, from, velocity } => {
                let share = (-since(start) / FLING_DECAY).exp().max(REST_SPEED / velocity.abs());
                (self.position, self.velocity) = (from + velocity * FLING_DECAY * (1.0 - share), velocity * share);
                if self.stretch() * velocity > 0.0 {
                    self.bounce(start, from, velocity);
                    self.advance(time);
                } else if share <= REST_SPEED / velocity.abs() {
                    self.jump_to(self.position);
                }
            }
            Motion::Spring { start, edge, .. } if since(start) >= SPRING_SECONDS => self.jump_to(edge),
            Motion::Spring { start, from, edge, velocity } => {
                let (t, stretch) = (since(start), from - edge);
                self.position = edge + (stretch + (velocity + SPRING_RATE * stretch) * t) * (-SPRING_RATE * t).exp();
                self.velocity = 0.0;
            }
        }
    }

    /// Turns a fling that has crossed an edge into a spring, from the moment at which it crossed.
    fn bounce(&mut self, start: Instant, from: f64, velocity: f64) {
        let edge = self.extent.clamp(self.position);
        let share = (1.0 - (edge - from) / (velocity * FLING_DECAY)).clamp(REST_SPEED / MAX_FLING_SPEED, 1.0);
        // A spring's furthest stretch is its speed over `e` times its rate. Keep that within a fifth of the viewport.
        let fastest = self.extent.viewport / 5.0 * SPRING_RATE * std::f64::consts::E;
        let start = start + Duration::from_secs_f64((-FLING_DECAY * share.ln()).abs());
        self.motion = Motion::Spring { start, from: edge, edge, velocity: (velocity * share).clamp(-fastest, fastest) };
    }

    fn destination(&self) -> f64 {
        self.extent.clamp(if let Motion::Glide { to, .. } = self.motion { to } else { self.position })
    }

    /// How far the content is past its nearer edge.
    fn stretch(&self) -> f64 {
        self.position - self.extent.clamp(self.position)
    }
}

/// Estimates the speed of a drag from its last 100 ms, for [`ScrollPhysics::release`].
#[derive(Clone, Debug, Default)]
pub struct VelocityTracker(VecDeque<(Instant, Point)>);

impl VelocityTracker {
    const WINDOW: Duration = Duration::from_millis(100);
    /// A hand that has been still for this long has stopped.
    const PAUSE: Duration = Duration::from_millis(60);
    /// Events are stamped as they arrive, in batches, so a shorter span says nothing.
    const MIN_SPAN: Duration = Duration::from_millis(8);

    /// Notes that the drag has moved by `delta` at `time`.
    pub fn record(&mut self, time: Instant, delta: Point) {
        while self.0.front().is_some_and(|&(oldest, _)| oldest + Self::WINDOW < time) {
            self.0.pop_front();
        }
        self.0.push_back((time, Point::new(finite(delta.x), finite(delta.y))));
    }

    /// Returns the speed at `time`, in pixels per second. It is zero if the drag has not moved for 60 ms.
    pub fn velocity(&self, time: Instant) -> Point {
        let samples = &self.0;
        let Some((&(first, _), &(last, _))) = samples.front().zip(samples.back()) else { return Point::ZERO };
        if last + Self::PAUSE < time || last < first + Self::MIN_SPAN {
            return Point::ZERO;
        }
        let distance = samples.iter().skip(1).fold(Point::ZERO, |sum, &(_, delta)| sum + delta);
        let seconds = (last - first).as_secs_f64();
        Point::new(distance.x / seconds, distance.y / seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_that_fits_follows_its_end_whatever_the_rounding() {
        let mut axis = ScrollPhysics::default();
        for start in [-1000.0, 0.1, 1000.0, 0.1] {
            axis.follow_end(ScrollExtent::new(start, 50.0, 300.0));
            assert!((axis.position() - start).abs() < 1e-9);
        }
    }

    #[test]
    fn no_number_leaves_the_position_outside_the_extent() {
        let (now, second) = (Instant::now(), Duration::from_secs(1));
        for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -1.0] {
            let mut axis = ScrollPhysics::default();
            axis.set_extent(ScrollExtent { min: 5.0, max: bad, viewport: bad });
            axis.shift(bad, ScrollExtent::new(bad, bad, bad));
            axis.set_extent(ScrollExtent::new(0.0, 1000.0, 300.0));
            axis.glide_by(bad, now, Duration::ZERO);
            axis.drag_by(bad);
            axis.release(bad, now);
            axis.advance(now + 60 * second);
            assert!(!axis.is_moving() && (0.0..=700.0).contains(&axis.position()), "{bad}");
        }
    }
}
