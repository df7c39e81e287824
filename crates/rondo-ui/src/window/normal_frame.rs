//! The position and size that a window has while it is neither maximised nor full screen.
//!
//! No system tells them for a window that is enlarged, so they are remembered from its reports. A change of state and the
//! resize that belongs to it may be reported apart, in either order.

use std::time::{Duration, Instant};

use crate::geometry::{Point, Size};
use crate::platform::WindowStates;

/// Reports that follow each other within this time can be parts of one change.
const ONE_CHANGE: Duration = Duration::from_millis(250);
/// A size within this share of an enlarged one can be the end of the way to it.
const NEARLY: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Frame {
    pub(super) position: Option<Point>,
    pub(super) size: Size,
}

#[derive(Clone, Copy)]
pub(super) struct NormalFrame {
    latest: Frame,
    changed: Option<Instant>,
    /// What it was before the latest run of changes.
    settled: Frame,
    enlarged: Enlarged,
}

#[derive(Clone, Copy)]
enum Enlarged {
    Never,
    Now(Size),
    Until(Instant, Size),
}

impl NormalFrame {
    pub(super) fn new(frame: Frame) -> Self {
        Self { latest: frame, changed: None, settled: frame, enlarged: Enlarged::Never }
    }

    pub(super) fn get(self) -> Frame {
        self.latest
    }

    pub(super) fn after(mut self, frame: Frame, states: WindowStates, time: Instant) -> Self {
        let is_recent = |then: Instant| time.saturating_duration_since(then) < ONE_CHANGE;
        if states.contains(WindowStates::MINIMIZED) {
            return self;
        }
        if states.intersects(WindowStates::ENLARGED) {
            if self.changed.is_some_and(is_recent) && self.led_to(frame.size) {
                (self.latest, self.changed) = (self.settled, None);
            }
            return Self { enlarged: Enlarged::Now(frame.size), ..self };
        }
        if let Enlarged::Now(size) = self.enlarged {
            self.enlarged = Enlarged::Until(time, size);
        }
        let is_yet_to_shrink =
            matches!(self.enlarged, Enlarged::Until(end, size) if is_recent(end) && size == frame.size);
        if frame != self.latest && !is_yet_to_shrink {
            if !self.changed.replace(time).is_some_and(is_recent) {
                self.settled = self.latest;
            }
            self.latest = frame;
        }
        self
    }

    /// Whether the latest changes look like the window's growth to `enlarged`.
    fn led_to(self, enlarged: Size) -> bool {
        let (from, to) = (self.settled.size, self.latest.size);
        let is_near = |a: f64, b: f64| a.min(b) >= a.max(b) * NEARLY;
        (to.width > from.width || to.height > from.height)
            && is_near(to.width, enlarged.width)
            && is_near(to.height, enlarged.height)
    }
}
