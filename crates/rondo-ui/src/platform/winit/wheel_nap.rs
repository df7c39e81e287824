//! Sleeping through a spinning wheel's events, to take them together just before the frame that shows them.
//!
//! A wheel or an X11 touchpad sends several events in each frame, and waking for one costs more than handling it.
//! Whatever else comes during a nap waits too. Only a wheel starts one, because winit's events carry no time, and the
//! speed of a drag needs it.

use std::cell::Cell;
use std::thread;
use std::time::{Duration, Instant};

use winit::event::{MouseScrollDelta, WindowEvent};

/// A wheel is spinning while its events come closer together than this.
const SPINNING: Duration = Duration::from_millis(34);
/// The loop's next deadline is no frame's if it is further off than this.
const LONGEST_NAP: Duration = Duration::from_millis(17);

#[derive(Default)]
pub(super) struct WheelNap {
    last_event: Cell<Option<Instant>>,
}

impl WheelNap {
    pub(super) fn observe(&self, event: &WindowEvent) {
        if let WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(..), .. } = event {
            self.last_event.set(Some(Instant::now()));
        }
    }

    /// Sleeps until `deadline`, or until this thread is unparked, if the wheel is spinning. Returns whether it did.
    pub(super) fn take_until(&self, deadline: Instant) -> bool {
        let Some(last_event) = self.last_event.take() else { return false };
        let length = length(last_event, Instant::now(), deadline);
        self.last_event.set(length.map(|_| last_event));
        length.map(thread::park_timeout).is_some()
    }
}

fn length(last_event: Instant, now: Instant, deadline: Instant) -> Option<Duration> {
    Some(deadline.saturating_duration_since(now)).filter(|&nap| nap <= LONGEST_NAP && deadline < last_event + SPINNING)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nap_ends_within_a_frame_and_soon_after_the_last_event() {
        let (start, ms) = (Instant::now(), Duration::from_millis);
        let nap = |now, deadline| length(start, start + ms(now), start + ms(deadline));
        assert_eq!([nap(1, 16), nap(17, 33), nap(5, 4)], [Some(ms(15)), Some(ms(16)), Some(ms(0))]);
        assert_eq!([nap(1, 30), nap(33, 49), nap(500, 501)], [None; 3]);
    }
}
