//! A bar that fills.

use std::cell::Cell;
use std::f64::consts::TAU;
use std::rc::Rc;
use std::time::{Duration, Instant};

use accesskit::Role;

use super::look::ControlLook;
use crate::accessibility::Description;
use crate::color::Color;
use crate::geometry::{Rect, Size};
use crate::paint::Canvas;
use crate::tree::{Behavior, View, Visibility};
use crate::view_handle::view_handle;

const SIZE: Size = Size::new(160.0, 6.0);
const SWING: Duration = Duration::from_millis(2400);
const SWINGING_SHARE: f64 = 0.3;

/// A bar that shows how much of a job is done.
///
/// ```
/// # use rondo_ui::ProgressBar;
/// let bar = ProgressBar::new();
/// bar.set_indeterminate(); // The size of the job is not known yet.
/// bar.set_progress(0.4);
/// ```
#[derive(Clone)]
pub struct ProgressBar {
    view: View,
    state: Rc<State>,
}

view_handle!(ProgressBar, view: View, state);

struct State {
    progress: Cell<Option<f64>>,
    /// When the swinging began, and how many swings it has made since.
    swing: Cell<Option<(Instant, f64)>>,
    awaits_frame: Cell<bool>,
}

impl ProgressBar {
    /// Makes an empty bar.
    pub fn new() -> Self {
        let state =
            Rc::new(State { progress: Cell::new(Some(0.0)), swing: Cell::default(), awaits_frame: Cell::default() });
        Self { view: View::with_behavior(state.clone()), state }
    }

    /// The fraction that is done, from 0 to 1, or `None` while the bar is [indeterminate](Self::set_indeterminate).
    pub fn progress(&self) -> Option<f64> {
        self.state.progress.get()
    }

    /// Sets the fraction that is done. It is clamped to the range from 0 to 1, and a NaN counts as 0.
    pub fn set_progress(&self, share: f64) {
        self.show(Some(if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }));
    }

    /// Shows that work of unknown length is going on, until the next [`set_progress`](Self::set_progress).
    ///
    /// The bar animates only while it is on screen, and stands still if the theme [reduces
    /// motion](crate::Theme::reduces_motion).
    pub fn set_indeterminate(&self) {
        self.show(None);
    }

    fn show(&self, progress: Option<f64>) {
        if self.state.progress.replace(progress) != progress {
            self.set_needs_display();
            self.state.keep_swinging(self);
        }
    }
}

impl Default for ProgressBar {
    fn default() -> Self {
        Self::new()
    }
}

impl State {
    fn keep_swinging(&self, view: &View) {
        let swings = self.progress.get().is_none()
            && view.visibility() == Visibility::OnScreen
            && !view.theme().reduces_motion();
        if !swings || self.awaits_frame.replace(true) {
            return;
        }
        view.on_next_frame(|view, time| {
            let Some(this) = view.behavior::<Self>() else { return };
            let start = this.swing.get().map_or(time, |(start, _)| start);
            this.swing.set(Some((start, time.saturating_duration_since(start).div_duration_f64(SWING))));
            this.awaits_frame.set(false);
            view.set_needs_display();
            this.keep_swinging(view);
        });
    }
}

impl Behavior for State {
    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        let look = ControlLook::of(view);
        let width = look.scaled(SIZE.width);
        Size::new(width.min(max_width.unwrap_or(width)), look.scaled(SIZE.height))
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let look = ControlLook::of(view);
        let track = canvas.bounds().centered(Size::new(canvas.bounds().width, look.scaled(SIZE.height)));
        let swings = self.swing.get().map_or(0.0, |(_, swings)| swings);
        let (start, share) = match self.progress.get() {
            Some(share) => (0.0, share),
            None if view.theme().reduces_motion() => ((1.0 - SWINGING_SHARE) / 2.0, SWINGING_SHARE),
            None => ((1.0 - SWINGING_SHARE) * (1.0 - (swings * TAU).cos()) / 2.0, SWINGING_SHARE),
        };
        look.draw(canvas, |canvas| {
            canvas.fill_rounded_rect(track, track.height, Color::TRACK);
            let done = Rect { x: start * track.width, width: share * track.width, ..track };
            canvas.fill_rounded_rect(done, track.height, Color::ACCENT);
        });
    }

    fn theme_changed(&self, view: &View) {
        self.keep_swinging(view);
    }

    fn visibility_changed(&self, view: &View, _: Visibility) {
        self.keep_swinging(view);
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = Description::new(Role::ProgressIndicator);
        if let Some(share) = self.progress.get() {
            description.set_numeric_value(100.0 * share);
            description.set_min_numeric_value(0.0);
            description.set_max_numeric_value(100.0);
        }
        Some(description)
    }

    fn type_name(&self) -> &'static str {
        "ProgressBar"
    }
}
