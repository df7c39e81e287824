//! Scrolling while a pointer is held at an edge.

use std::cell::Cell;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use rondo_loop::RunLoop;

use super::state::{Scroller, ScrollerLink};
use crate::geometry::{Axis, Point};
use crate::tree::View;
use crate::views::scroll::options::ScrollAxes;

/// How far inside an edge scrolling starts, and the greatest share of the viewport that this may take.
const MARGIN: f64 = 24.0;
const MARGIN_SHARE: f64 = 0.25;
/// In pixels a second: for each pixel that the pointer is past the margin's start, and at most.
const SPEED: f64 = 14.0;
const TOP_SPEED: f64 = 6000.0;
/// At the screen's edge a pointer can go no further, so the speed also grows with each second, up to this many times.
const MAX_ACCELERATION: f64 = 8.0;
/// A pointer that only crosses the margin, or slips in a click there, scrolls nothing.
const DWELL: Duration = Duration::from_millis(150);
/// A frame that comes late must not make the content leap.
const LONGEST_STEP: Duration = Duration::from_millis(50);

/// Scrolls a view while the user drags near or beyond its edges.
///
/// Keep an `EdgeScroll` for as long as a drag lasts, and call [`follow`](Self::follow) whenever the pointer moves.
/// Dropping it stops the scrolling. It does not put the loop in Tracking mode, so [hold Tracking](View::hold_tracking)
/// yourself unless a gesture recogniser already does.
///
/// Scrolling starts when the pointer has been within 24 px of an edge for 150 ms, or at once when it is outside the
/// view. Each further pixel adds 14 px a second. After the first second the speed also grows with time, up to
/// eightfold, and it never exceeds 6,000 px a second. At the end of the content, no more frames are requested.
#[must_use = "dropping it stops the scrolling"]
pub struct EdgeScroll(Rc<State>);

struct State {
    scroller: Weak<Scroller>,
    axes: ScrollAxes,
    on_step: Box<dyn Fn()>,
    /// In the window, because the view itself may move.
    pointer: Cell<Point>,
    /// Since when frames have been asked for, and the time of the last.
    run: Cell<Option<(Instant, Instant)>>,
}

impl EdgeScroll {
    /// Prepares to scroll `view` along `axes`. Nothing happens if the view does not [scroll](View::scrolls). `on_step`
    /// is called from the loop after each frame in which the content was scrolled.
    pub fn new(view: impl AsRef<View>, axes: ScrollAxes, on_step: impl Fn() + 'static) -> Self {
        let scroller = view.as_ref().interaction::<ScrollerLink>().map(|link| link.0.clone()).unwrap_or_default();
        Self(Rc::new(State {
            scroller,
            axes,
            on_step: Box::new(on_step),
            pointer: Cell::default(),
            run: Cell::default(),
        }))
    }

    /// Sets the pointer's current position, in the window's coordinates.
    pub fn follow(&self, window_position: Point) {
        self.0.pointer.set(window_position);
        if self.0.run.get().is_none() {
            let now = RunLoop::current().now();
            self.0.go_on(now, now);
        }
    }
}

impl std::fmt::Debug for EdgeScroll {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("EdgeScroll").field("pointer", &self.0.pointer.get()).finish_non_exhaustive()
    }
}

impl State {
    /// The scroller, its view, and the pointer in that.
    fn locate_pointer(&self) -> Option<(Rc<Scroller>, View, Point)> {
        let scroller = self.scroller.upgrade()?;
        let view = scroller.view()?;
        let pointer = view.convert_point_from_window(self.pointer.get())?;
        Some((scroller, view, pointer))
    }

    fn speed(&self, scroller: &Scroller, view: &View, pointer: Point, axis: Axis) -> f64 {
        let (at, length) = (axis.of(pointer), axis.of(Point::new(view.bounds().width, view.bounds().height)));
        let margin = MARGIN.min(MARGIN_SHARE * length);
        let depth = (at - (length - margin)).max(0.0) - (margin - at).max(0.0);
        let may_move = self.axes.each().contains(&axis) && scroller.physics(axis).can_move(depth);
        if may_move { SPEED * depth } else { 0.0 }
    }

    /// Asks for another frame unless there is nowhere to go, so that a pointer that rests at the end wakes nothing.
    fn go_on(self: &Rc<Self>, began: Instant, last: Instant) {
        let Some((scroller, view, pointer)) = self.locate_pointer() else { return };
        if Axis::BOTH.iter().any(|&axis| self.speed(&scroller, &view, pointer, axis) != 0.0) {
            self.run.set(Some((began, last)));
            let this = Rc::downgrade(self);
            view.on_next_frame(move |_, time| _ = this.upgrade().map(|this| this.step(time)));
        }
    }

    fn step(self: &Rc<Self>, time: Instant) {
        let Some(((began, last), (scroller, view, pointer))) = self.run.take().zip(self.locate_pointer()) else {
            return;
        };
        if time >= began + DWELL || !view.bounds().contains(pointer) {
            let seconds = time.saturating_duration_since(last).min(LONGEST_STEP).as_secs_f64();
            let acceleration = time.saturating_duration_since(began).as_secs_f64().clamp(1.0, MAX_ACCELERATION);
            for axis in Axis::BOTH {
                let way =
                    seconds * (acceleration * self.speed(&scroller, &view, pointer, axis)).clamp(-TOP_SPEED, TOP_SPEED);
                if way != 0.0 {
                    scroller.programmed.set(false);
                    scroller.update_physics(axis, |state| state.jump_to(state.position() + way));
                }
            }
            view.set_needs_layout();
            let this = Rc::downgrade(self);
            view.post_for_item(move |_| _ = this.upgrade().map(|this| (this.on_step)()));
        }
        self.go_on(began, time);
    }
}

impl View {
    /// Returns whether this view has a [`Scroller`], as every scroll view, list and text view does.
    pub fn scrolls(&self) -> bool {
        self.interaction::<ScrollerLink>().is_some()
    }
}
