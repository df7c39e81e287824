//! Counting taps.

use std::time::Duration;

use super::arena::{Arena, Contact, Driver, Progress, SLOP, TapSeries, later};
use super::gesture::{Gesture, GestureKind, GestureState};
use crate::event::{PointerEvent, PointerKind};
use crate::tree::View;

/// How soon after a release the next press of a series must come.
const TAP_INTERVAL: Duration = Duration::from_millis(300);
/// A finger does not hit the same place twice as nearly as a mouse does.
const FINGER_SPREAD: f64 = 30.0;

impl Arena {
    /// A press either goes on with the series of taps, or ends it.
    pub(super) fn press_for_taps(&self, view: &View, down: &PointerEvent) {
        let spread = if down.kind == PointerKind::Touch { FINGER_SPREAD } else { SLOP };
        let follows = |last: PointerEvent| {
            last.kind == down.kind && (last.window_position - down.window_position).length() <= spread
        };
        let goes_on = |series: &mut TapSeries| follows(series.last) && series.timeout.take().is_some();
        if !self.series.borrow_mut().as_mut().is_some_and(goes_on) {
            self.end_series(view);
        }
    }

    /// Returns whether a recogniser takes this tap.
    pub(super) fn tap(&self, view: &View, contact: &Contact, up: &PointerEvent) -> bool {
        let (earlier, unreported) = self.series.take().map_or((0, None), |series| (series.count, series.unreported));
        let taken_inside = Self::inside(view, contact.hit.upgrade()).flat_map(|arena| arena.tap_counts()).max();
        let counts: Vec<_> = self.tap_counts().filter(|&count| Some(count) > taken_inside).collect();
        let progress = Progress::new(Driver::Claimed(up.id), up.window_position, up.modifiers);
        let (count, gesture) = (earlier + 1, progress.report(view, GestureState::Ended, up.time));
        let is_taken = counts.contains(&count);
        let unreported = is_taken.then_some((count, gesture)).or(unreported);
        if counts.iter().any(|&wanted| wanted > count) {
            let timeout = Some(later(view, TAP_INTERVAL, Self::end_series));
            self.series.replace(Some(TapSeries { count, last: *up, unreported, timeout }));
        } else if let Some((count, gesture)) = unreported {
            self.report_tap(count, gesture);
        }
        is_taken
    }

    /// No further tap is coming, so one that waited for it is reported.
    pub(super) fn end_series(&self, view: &View) {
        if let Some((count, gesture)) = self.series.take().and_then(|series| series.unreported)
            && view.is_in_reach()
        {
            self.report_tap(count, gesture);
        }
    }

    fn report_tap(&self, count: u32, gesture: Gesture) {
        let counted = self.all().into_iter().filter(|each| each.kind() == GestureKind::Tap(count));
        counted.for_each(|each| each.report_tap(gesture));
    }

    fn tap_counts(&self) -> impl Iterator<Item = u32> + use<> {
        self.kinds().filter_map(|kind| if let GestureKind::Tap(count) = kind { Some(count) } else { None })
    }
}
