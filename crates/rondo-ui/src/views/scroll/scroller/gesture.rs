//! The course of a scroll gesture: its input, its frames, and its stay in Tracking.

use std::time::{Duration, Instant};

use rondo_loop::{RunLoop, Timer};

use super::state::{ActiveInput, Scroller};
use crate::callback::Slot;
use crate::geometry::{Axis, Point};
use crate::scroll_physics::GESTURE_QUIET;
use crate::tree::View;

impl Scroller {
    pub(super) fn set_input(&self, input: ActiveInput) {
        self.input.set(input);
        self.programmed.set(false);
        if !self.is_held() {
            let this = self.this.clone();
            self.quiet.set(Some(Timer::after(GESTURE_QUIET).start(move |_| {
                if let Some(this) = this.upgrade() {
                    this.let_go(Point::ZERO, RunLoop::current().now());
                    this.after_change();
                }
            })));
        }
        if let Some(view) = self.view().filter(|_| self.tracking.borrow().is_none()) {
            self.has_lost_item.set(false);
            self.tracking.replace(Some(view.hold_tracking()));
            self.report(&view, |this| &this.on_begin);
        }
        self.after_change();
    }

    pub(super) fn pull(&self, delta: Point, time: Instant) {
        if delta != Point::ZERO {
            self.velocity.borrow_mut().record(time, delta);
        }
        self.each_axis(|axis, state| state.drag_by(axis.of(delta)));
    }

    pub(super) fn release(&self, time: Instant) {
        let velocity = self.velocity.borrow().velocity(time);
        self.let_go(velocity, time);
        self.after_change();
    }

    pub(super) fn let_go(&self, velocity: Point, time: Instant) {
        self.velocity.take();
        self.each_axis(|axis, state| {
            if !state.is_moving() {
                state.release(axis.of(velocity), time);
            }
        });
        self.input.set(ActiveInput::None);
    }

    /// Follows any change of input or motion: asks for what must show, and ends the gesture if nothing is left of it.
    pub(super) fn after_change(&self) {
        let Some(view) = self.view() else { return };
        view.set_needs_layout();
        if !matches!(self.input.get(), ActiveInput::Events | ActiveInput::SystemMomentum) {
            self.quiet.take();
        }
        if self.is_moving() {
            return self.request_frame();
        }
        self.sampled.set(None);
        if self.input.get() == ActiveInput::None && self.tracking.take().is_some() {
            self.report(&view, |this| &this.on_end);
        }
    }

    /// From rest, motion starts one frame back, so that the very next frame has already moved.
    pub(super) fn motion_start(&self) -> Instant {
        let now = RunLoop::current().now();
        let back = now.checked_sub(self.view().map_or(Duration::ZERO, |view| view.frame_interval())).unwrap_or(now);
        self.sampled.get().map_or(back, |sampled| sampled.max(back))
    }

    pub(super) fn request_frame(&self) {
        let Some(view) = self.view().filter(|_| !self.frame_requested.replace(true)) else { return };
        let this = self.this.clone();
        view.on_next_frame(move |_, time| {
            if let Some(this) = this.upgrade() {
                this.frame_requested.set(false);
                this.sampled.set(Some(time));
                Axis::BOTH.into_iter().for_each(|axis| this.update_physics(axis, |state| state.advance(time)));
                this.after_change();
            }
        });
    }

    /// The handlers may have captured the row of an item that has gone, so they hear no more of its gesture.
    pub(crate) fn forget_item(&self) {
        self.has_lost_item.set(true);
    }

    fn report(&self, view: &View, slot: fn(&Self) -> &Slot<dyn Fn()>) {
        if let Some(this) = self.this.upgrade().filter(|_| !self.has_lost_item.get() && slot(self).get().is_some()) {
            view.post_for_item(move |_| slot(&this).get().into_iter().for_each(|handler| handler()));
        }
    }
}
