//! Animates a switch's knob or a segmented control's thumb to its new position.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use crate::tree::{DisplayLink, Easing, Tween, View};

const DURATION: Duration = Duration::from_millis(160);

#[derive(Default)]
pub(super) struct Glide {
    /// `None` at rest.
    position: Rc<Cell<Option<f64>>>,
    link: Cell<Option<DisplayLink>>,
}

impl Glide {
    /// Where to draw now. `rest` is the position to use when no animation is running.
    pub(super) fn position(&self, rest: f64) -> f64 {
        self.position.get().unwrap_or(rest)
    }

    /// Starts to move to `to`: from the current position of a running animation, or else from `rest`.
    pub(super) fn start(&self, view: &View, rest: f64, to: f64) {
        if view.theme().reduces_motion() {
            return self.stop();
        }
        let (from, position) = (self.position(rest), self.position.clone());
        position.set(Some(from));
        let step = move |view: &View, now: f64| {
            position.set((now != to).then_some(now));
            view.set_needs_display();
        };
        self.link.set(Some(Tween::new(from, to, DURATION).easing(Easing::Out).start(view, step)));
    }

    pub(super) fn stop(&self) {
        self.position.take();
        self.link.take();
    }
}
