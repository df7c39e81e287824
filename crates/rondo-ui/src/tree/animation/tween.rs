//! Animating any number.

use std::ops::ControlFlow;
use std::time::Duration;

use rondo_loop::RunLoop;

use super::display_link::DisplayLink;
use super::timing::{Easing, Motion, Spring, Timing};
use crate::tree::node::{Tick, View};

/// A spring ends once this fraction of its distance is left.
const TOLERANCE: f64 = 1e-4;

/// Animates a number from one value to another, and passes it to your closure in each frame.
///
/// ```
/// # use std::time::Duration;
/// # use rondo_ui::{Tween, View};
/// # let banner = View::new();
/// Tween::new(0.0, 12.0, Duration::from_millis(200)).start(&banner, View::set_corner_radius).detach();
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Tween(Motion);

impl Tween {
    /// Creates a tween that goes from `from` to `to` in `duration`.
    pub fn new(from: f64, to: f64, duration: Duration) -> Self {
        Self::timed(from, to, Timing::Eased(duration, Easing::default()))
    }

    /// Creates a tween that goes from `from` to `to` like `spring`.
    pub fn spring(from: f64, to: f64, spring: Spring) -> Self {
        Self::timed(from, to, Timing::Spring(spring))
    }

    fn timed(from: f64, to: f64, timing: Timing) -> Self {
        Self(Motion { timing, from, velocity: None, to, tolerance: (to - from).abs() * TOLERANCE })
    }

    /// Sets the timing curve. It has no effect on a spring.
    pub fn easing(self, easing: Easing) -> Self {
        Self(Motion { timing: self.0.timing.with_easing(easing), ..self.0 })
    }

    /// Starts the tween, which calls `apply` with `view` and the current value before each frame is laid out.
    ///
    /// The last value is always exactly the target, even if `view` is in a list's cell that is reused early. If the
    /// view's theme [reduces motion](crate::Theme::reduces_motion), the first value is already the target. Dropping the
    /// returned link stops the tween at its current value.
    pub fn start(self, view: impl AsRef<View>, mut apply: impl FnMut(&View, f64) + 'static) -> DisplayLink {
        let start = RunLoop::current().now();
        DisplayLink::tick(view.as_ref(), move |view, tick| {
            if let Tick::Frame(time) = tick
                && !view.theme().reduces_motion()
                && let (state, false) = self.0.at(time.saturating_duration_since(start))
            {
                apply(view, state.position);
                return ControlFlow::Continue(());
            }
            apply(view, self.0.to);
            ControlFlow::Break(())
        })
    }
}
