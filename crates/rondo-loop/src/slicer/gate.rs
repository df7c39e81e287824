//! Decides whether a task may start, given when the next frame is due.

use std::time::{Duration, Instant};

const LEAST_MARGIN: Duration = Duration::from_millis(2);
/// Half a frame at 60 Hz, so that one slow task does not close the gate for whole frames.
const GREATEST_MARGIN: Duration = Duration::from_millis(8);
/// How long after a deadline a loop that never reaches `BEFORE_WAITING` is left to draw its frame.
const GRACE: Duration = Duration::from_millis(4);

/// What is offering to run a task.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Driver {
    BeforeWaiting,
    /// The timer that stands in when busy sources keep the loop from waiting.
    StarvationTimer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Decision {
    Run,
    /// This turn belongs to the frame.
    NextTurn,
    WaitUntil(Instant),
}

#[derive(Clone, Copy, Default)]
enum Phase {
    #[default]
    Open,
    /// A task is waiting for this deadline. It is kept apart from the latest one, which may go on moving.
    Held(Instant),
    /// A task has waited for one frame, and runs next whatever the deadline.
    HasWaited,
}

#[derive(Default)]
pub(super) struct FrameGate {
    deadline: Option<Instant>,
    phase: Phase,
    /// The longest of the recent tasks. It shrinks by a quarter with each shorter one.
    task_time: Duration,
}

impl FrameGate {
    fn near_deadline(&self, now: Instant) -> Option<Instant> {
        let margin = self.task_time.clamp(LEAST_MARGIN, GREATEST_MARGIN);
        self.deadline.filter(|deadline| deadline.saturating_duration_since(now) <= margin)
    }

    /// Returns whether that released a held task.
    pub(super) fn set_deadline(&mut self, deadline: Option<Instant>, now: Instant) -> bool {
        self.deadline = deadline;
        let released = matches!(self.phase, Phase::Held(until) if now < until) && self.near_deadline(now).is_none();
        if released {
            self.reopen();
        }
        released
    }

    pub(super) fn reopen(&mut self) {
        self.phase = Phase::Open;
    }

    pub(super) fn record_task(&mut self, time: Duration) {
        self.task_time = time.max(self.task_time - self.task_time / 4);
    }

    pub(super) fn decide(&mut self, driver: Driver, now: Instant) -> Decision {
        if let (Phase::Open, Some(deadline)) = (self.phase, self.near_deadline(now)) {
            self.phase = Phase::Held(deadline);
        }
        let (phase, decision) = match self.phase {
            Phase::Held(until) if now < until => return Decision::WaitUntil(until),
            Phase::Held(_) if driver == Driver::BeforeWaiting => (Phase::HasWaited, Decision::NextTurn),
            Phase::Held(until) if now < until + GRACE => return Decision::WaitUntil(until + GRACE),
            Phase::Held(_) | Phase::HasWaited | Phase::Open => (Phase::Open, Decision::Run),
        };
        self.phase = phase;
        self.deadline.take_if(|deadline| *deadline <= now);
        decision
    }
}
