//! Noticing that the system keeps the thread inside a pump. winit does not say so, and a border that is held still
//! sends no event at all.
//!
//! A pump returns as soon as it has had an event or its deadline has come. If it is still running at several
//! alarms after that, the system holds it in a loop of its own.

use std::time::{Duration, Instant};

use winit::event_loop::ControlFlow;

const INTERVAL: Duration = Duration::from_millis(5);
/// The first may be left over from an earlier pump, and the second may come while the thread is merely slow.
const ALARMS_UNTIL_HELD: u8 = 3;

/// The state of one pump.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HoldDetector {
    /// It has had no event, and may be asleep.
    Quiet,
    Overdue {
        alarms: u8,
    },
    Held,
}

impl HoldDetector {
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
    pub(crate) fn on_event(&mut self, now: Instant) -> Option<Instant> {
        match self {
            Self::Quiet => self.count(0, now),
            Self::Overdue { .. } => None,
            Self::Held => Some(now),
        }
    }

    /// Returns the alarm's next date, until the pump is held. From then on the loop's timers set it.
    pub(crate) fn on_alarm(&mut self, now: Instant) -> Option<Instant> {
        match *self {
            Self::Quiet => self.count(1, now),
            Self::Overdue { alarms } => self.count(alarms + 1, now),
            Self::Held => None,
        }
    }

    fn count(&mut self, alarms: u8, now: Instant) -> Option<Instant> {
        *self = if alarms < ALARMS_UNTIL_HELD { Self::Overdue { alarms } } else { Self::Held };
        (alarms < ALARMS_UNTIL_HELD).then(|| now + INTERVAL)
    }
}
