//! Decides which callback is stuck, and for how long it has been. It has no thread and reads no clock.

use std::fmt;
use std::time::{Duration, Instant};

use crate::engine::monitor::{Callback, Span};
use crate::vocabulary::mode::Mode;

/// A [`Watchdog`](crate::Watchdog)'s report of a slow callback. Each such callback is reported twice: while it is
/// stuck, and when it is over.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hang {
    /// Whether the callback is still stuck.
    pub phase: HangPhase,
    /// The callback's name, or else where it was registered.
    pub label: String,
    /// What kind of callback it is, such as `timer` or `observer`.
    pub kind: &'static str,
    /// The mode of the run that called it.
    pub mode: Option<Mode>,
    /// How long the callback has held the loop so far or, once it is over, in all.
    pub duration: Duration,
}

/// Which of its two reports a [`Hang`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HangPhase {
    /// The callback has passed the threshold and has not returned.
    Stuck,
    /// It has returned, or has begun a nested run.
    Over,
}

impl fmt::Display for Hang {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { label, kind, duration, .. } = self;
        let verb = if self.phase == HangPhase::Stuck { "has held" } else { "held" };
        write!(f, "{kind} {label:?} {verb} the run loop for {duration:.0?}")?;
        self.mode.map_or(Ok(()), |mode| write!(f, ", in mode {:?}", mode.name()))
    }
}

struct Running {
    callback: Callback,
    held: Duration,
    counted_until: Instant,
    reported: bool,
}

impl Running {
    /// Far more time between two looks than was meant to pass shows that the process was suspended.
    fn count(&mut self, now: Instant, interval: Duration) {
        self.held += now.saturating_duration_since(self.counted_until).min(interval.saturating_mul(2));
        self.counted_until = now;
    }

    fn report(&self, phase: HangPhase) -> Hang {
        let Callback { callout, label, mode } = &self.callback;
        Hang { phase, label: label.to_string(), kind: callout.kind(), mode: *mode, duration: self.held }
    }
}

pub(super) struct HangDetector {
    threshold: Duration,
    /// The open spans, outermost first. `None` is a turn or a sleep, under which no callback is holding the loop.
    spans: Vec<Option<Running>>,
    /// Oldest first.
    pub(super) reports: Vec<Hang>,
}

impl HangDetector {
    pub(super) fn new(threshold: Duration) -> Self {
        Self { threshold, spans: Vec::new(), reports: Vec::new() }
    }

    /// The longest time between two looks.
    pub(super) fn interval(&self) -> Duration {
        (self.threshold / 8).clamp(Duration::from_millis(1), Duration::from_secs(60))
    }

    /// The callbacks that have been entered since the innermost turn began, innermost first.
    fn holders(spans: &mut [Option<Running>]) -> impl Iterator<Item = &mut Running> {
        spans.iter_mut().rev().map_while(Option::as_mut)
    }

    pub(super) fn is_in_callback(&self) -> bool {
        matches!(self.spans.last(), Some(Some(_)))
    }

    pub(super) fn begin(&mut self, span: &Span, now: Instant) {
        if let Span::Callback(callback) = span {
            let callback = callback.clone();
            self.spans.push(Some(Running { callback, held: Duration::ZERO, counted_until: now, reported: false }));
        } else {
            self.restart_counts(now);
            self.spans.push(None);
        }
    }

    pub(super) fn end(&mut self, now: Instant) {
        // The callbacks around a turn, or around the one that was blamed, are not to blame for that time.
        if self.spans.last().is_some_and(|span| span.as_ref().is_some_and(|running| running.reported)) {
            self.restart_counts(now);
        }
        if let Some(None) = self.spans.pop() {
            self.restart_counts(now);
        }
    }

    /// Reports that the innermost turn's callbacks are over, if they were reported as stuck, and counts their time from
    /// zero.
    fn restart_counts(&mut self, now: Instant) {
        let interval = self.interval();
        for running in Self::holders(&mut self.spans) {
            if running.reported {
                running.count(now, interval);
                self.reports.push(running.report(HangPhase::Over));
            }
            (running.held, running.counted_until, running.reported) = (Duration::ZERO, now, false);
        }
    }

    /// Returns when to look again, or `None` if no callback is running.
    pub(super) fn look(&mut self, now: Instant) -> Option<Duration> {
        let (threshold, interval) = (self.threshold, self.interval());
        let mut holders: Vec<_> = Self::holders(&mut self.spans).collect();
        holders.first()?;
        holders.iter_mut().for_each(|running| running.count(now, interval));
        // A slicer's task is to blame rather than its observer, but not a short call that a long one happens to be in.
        if !holders.iter().any(|running| running.reported)
            && let Some(blamed) = holders.into_iter().find(|running| running.held >= threshold / 2)
        {
            if blamed.held < threshold {
                return Some(interval.min(threshold - blamed.held));
            }
            blamed.reported = true;
            self.reports.push(blamed.report(HangPhase::Stuck));
        }
        Some(interval)
    }
}
