//! Whole gestures, played from the single events of a [`TestWindow`].

use std::time::Duration;

use super::harness::Harness;
use super::window::TestWindow;
use crate::event::Modifiers;
use crate::geometry::Point;

/// Numbers that a test is unlikely to give its own fingers.
const FINGERS: [u64; 2] = [u64::MAX, u64::MAX - 1];
const STEPS: u32 = 10;
const LONG_PRESS: Duration = Duration::from_millis(550);
const CARRY: Duration = Duration::from_millis(100);
const PINCH: Duration = Duration::from_millis(200);

/// Gestures that take no time. Like other input, they are only queued.
impl TestWindow {
    /// Touches a point with a finger, and lifts it.
    pub fn tap(&self, at: impl Into<Point>) {
        self.touch_down(FINGERS[0], at);
        self.touch_up(FINGERS[0]);
    }

    /// Taps a point twice.
    pub fn double_tap(&self, at: impl Into<Point>) {
        let at = at.into();
        self.tap(at);
        self.tap(at);
    }

    /// Turns the wheel over a point with Control held, and lets go of all modifiers. Positive notches zoom in, and
    /// four of them double the scale.
    pub fn zoom_wheel(&self, at: impl Into<Point>, notches: f64) {
        self.move_pointer(at);
        self.hold(Modifiers::CONTROL);
        self.wheel(-notches);
        self.hold(Modifiers::NONE);
    }
}

/// Gestures that take time. These run the loop, and a complete gesture returns one frame after the release, so any
/// momentum is still to come.
impl Harness {
    /// Rests a finger on a point for long enough to be a [long press](crate::View::on_long_press).
    #[track_caller]
    pub fn long_press(&self, window: &TestWindow, at: impl Into<Point>) {
        window.touch_down(FINGERS[0], at);
        self.advance(LONG_PRESS);
        window.touch_up(FINGERS[0]);
        self.next_frame();
    }

    /// Drags the mouse along a line at a steady speed, and releases it while it is still moving.
    ///
    /// The mouse moves in ten steps. If `duration` is more than a second, each step counts as a pause, so there is no
    /// momentum.
    #[track_caller]
    pub fn drag(&self, window: &TestWindow, from: impl Into<Point>, to: impl Into<Point>, duration: Duration) {
        let (from, to) = (from.into(), to.into());
        window.press(from);
        self.play(duration, |share| window.move_pointer(from + (to - from) * share));
        window.release();
        self.next_frame();
    }

    /// Like [`drag`](Self::drag), but with a finger.
    #[track_caller]
    pub fn pan(&self, window: &TestWindow, from: impl Into<Point>, to: impl Into<Point>, duration: Duration) {
        let (from, to) = (from.into(), to.into());
        window.touch_down(FINGERS[0], from);
        self.play(duration, |share| window.touch_move(FINGERS[0], from + (to - from) * share));
        window.touch_up(FINGERS[0]);
        self.next_frame();
    }

    /// Presses the mouse on a [drag source](crate::View::on_drag), moves it to `to`, and keeps the button held.
    ///
    /// Continue with the window's `move_pointer`, `hold`, `key` and `release`. Until the release, use
    /// [`advance`](Self::advance) instead of `settle`.
    #[track_caller]
    pub fn begin_drag(&self, window: &TestWindow, from: impl Into<Point>, to: impl Into<Point>) {
        let (from, to) = (from.into(), to.into());
        window.press(from);
        self.play(CARRY, |share| window.move_pointer(from + (to - from) * share));
        self.next_frame();
    }

    /// Drags from a [drag source](crate::View::on_drag) with the mouse, and drops at `to`.
    #[track_caller]
    pub fn drag_and_drop(&self, window: &TestWindow, from: impl Into<Point>, to: impl Into<Point>) {
        self.begin_drag(window, from, to);
        window.release();
        self.next_frame();
    }

    /// Like [`drag_and_drop`](Self::drag_and_drop), but with a finger, which first rests for a long press.
    #[track_caller]
    pub fn drag_and_drop_by_touch(&self, window: &TestWindow, from: impl Into<Point>, to: impl Into<Point>) {
        let (from, to) = (from.into(), to.into());
        window.touch_down(FINGERS[0], from);
        self.advance(LONG_PRESS);
        self.play(CARRY, |share| window.touch_move(FINGERS[0], from + (to - from) * share));
        window.touch_up(FINGERS[0]);
        self.next_frame();
    }

    /// Puts two fingers to the left and right of `middle`, and changes the distance between them over 0.2 s.
    #[track_caller]
    pub fn pinch(&self, window: &TestWindow, middle: impl Into<Point>, from_distance: f64, to_distance: f64) {
        let middle = middle.into();
        let places = |share: f64| {
            let half = Point::new(from_distance + (to_distance - from_distance) * share, 0.0) * 0.5;
            FINGERS.into_iter().zip([middle - half, middle + half])
        };
        places(0.0).for_each(|(finger, at)| window.touch_down(finger, at));
        self.play(PINCH, |share| places(share).for_each(|(finger, to)| window.touch_move(finger, to)));
        FINGERS.into_iter().for_each(|finger| window.touch_up(finger));
        self.next_frame();
    }

    #[track_caller]
    fn play(&self, duration: Duration, go_to: impl Fn(f64)) {
        for step in 1..=STEPS {
            self.advance(duration / STEPS);
            go_to(f64::from(step) / f64::from(STEPS));
        }
    }
}
