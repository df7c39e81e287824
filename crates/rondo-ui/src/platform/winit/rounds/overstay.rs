//! Noticing that the system keeps the thread inside a pump. winit does not say so, and a border that is held still
//! sends no event at all.
//!
//! A pump returns as soon as it has had an event or its deadline has come. One that is still there to hear an alarm
//! after that, again and again, is in a loop of the system's.

use std::time::{Duration, Instant};

use winit::event_loop::ControlFlow;

const INTERVAL: Duration = Duration::from_millis(5);
/// The first may be left over from an earlier pump, and the second may come while the thread is merely slow.
const RINGS: u8 = 3;

/// What one pump has heard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Overstay {
    /// Nothing: it may be asleep.
    Quiet,
    Overdue {
        rings: u8,
    },
    Held,
}

impl Overstay {
    /// When the alarm must ring for a pump that begins with `flow`.
    pub(crate) fn first_alarm(flow: ControlFlow, now: Instant) -> Option<Instant> {
        match flow {
            ControlFlow::Poll => Some(now + INTERVAL),
            ControlFlow::WaitUntil(deadline) => deadline.max(now).checked_add(INTERVAL),
            ControlFlow::Wait => None,
        }
    }

    /// Returns the alarm's new date, if it needs one. A held pump takes its turns from the alarm rather than from inside
    /// the system's painting or sizing.
    pub(crate) fn hear_event(&mut self, now: Instant) -> Option<Instant> {
        match self {
            Self::Quiet => self.count(0, now),
            Self::Overdue { .. } => None,
            Self::Held => Some(now),
        }
    }

    /// Returns the alarm's next date, until the pump is held. From then on the loop's timers set it.
    pub(crate) fn hear_alarm(&mut self, now: Instant) -> Option<Instant> {
        match *self {
            Self::Quiet => self.count(1, now),
            Self::Overdue { rings } => self.count(rings + 1, now),
            Self::Held => None,
        }
    }

    fn count(&mut self, rings: u8, now: Instant) -> Option<Instant> {
        *self = if rings < RINGS { Self::Overdue { rings } } else { Self::Held };
        (rings < RINGS).then(|| now + INTERVAL)
    }
}
