//! Animating any number.

use std::ops::ControlFlow;
use std::time::Duration;

use rondo_loop::RunLoop;

use super::display_link::DisplayLink;
use super::timing::{Easing, Motion, Spring, Timing};
use crate::tree::node::{Tick, View};

/// A spring ends once this share of its way is left.
const TOLERANCE: f64 = 1e-4;

/// A number that goes from one value to another, as a function of frame time.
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
    /// A change from `from` to `to` that takes `duration`.
    pub fn new(from: f64, to: f64, duration: Duration) -> Self {
        Self::timed(from, to, Timing::Eased(duration, Easing::default()))
    }

    /// A change from `from` to `to` that `spring` drives.
    pub fn spring(from: f64, to: f64, spring: Spring) -> Self {
        Self::timed(from, to, Timing::Spring(spring))
    }

    fn timed(from: f64, to: f64, timing: Timing) -> Self {
        Self(Motion { timing, from, velocity: None, to, tolerance: (to - from).abs() * TOLERANCE })
    }

    /// Sets the curve. A spring has none.
    pub fn easing(self, easing: Easing) -> Self {
        Self(Motion { timing: self.0.timing.with_easing(easing), ..self.0 })
    }

    /// Starts now, and calls `apply` with `view` and the value in each frame. The last value is exactly the target,
    /// also when the item leaves the list's cell that `view` is in. Where the view's theme
    /// [reduces motion](crate::Theme::reduces_motion), the next frame has the target.
    pub fn start(self, view: impl AsRef<View>, mut apply: impl FnMut(&View, f64) + 'static) -> DisplayLink {
        let start = RunLoop::current().now();
        DisplayLink::tick(view.as_ref(), move |view, tick| {
            if let Tick::Frame(time) = tick
                && !view.theme().reduces_motion()
                && let (moment, false) = self.0.at(time.saturating_duration_since(start))
            {
                apply(view, moment.position);
                return ControlFlow::Continue(());
            }
            apply(view, self.0.to);
            ControlFlow::Break(())
        })
    }
}
