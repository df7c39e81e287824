//! Scrolling that the program asks for, which waits for a layout to know the content's size.

use std::time::Duration;

use super::state::{Scroller, ThumbMove};
use crate::geometry::{Axis, Point, Rect};
use crate::tree::View;
use crate::views::scroll::options::Animation;

const PROGRAMMED_GLIDE: Duration = Duration::from_millis(300);

impl Scroller {
    /// Scrolls to `offset` at the next layout. The offset is clamped to the content, and NaN counts as zero. This does
    /// not count as a gesture.
    pub fn scroll_to(&self, offset: Point, animation: Animation) {
        self.cancel_request();
        self.request.set(Some((offset, animation)));
        self.view().inspect(|view| view.set_needs_layout());
    }

    /// Scrolls just far enough to show `rect`, which is in the view's coordinates. If it does not fit, its start is
    /// shown. Call this from [`Behavior::scroll_to_show`](crate::Behavior::scroll_to_show).
    pub fn scroll_to_show(&self, rect: Rect) {
        let way = |axis, start: f64, end: f64| (end - self.physics(axis).extent().viewport).max(0.0).min(start);
        let way = Point::new(way(Axis::Horizontal, rect.x, rect.right()), way(Axis::Vertical, rect.y, rect.bottom()));
        if way != Point::ZERO {
            self.scroll_to(self.placed.get() + way, Animation::Immediate);
        }
    }

    /// Stops any motion, and cancels a [`scroll_to`](Self::scroll_to) that has not happened yet.
    pub fn stop(&self) {
        self.cancel_request();
        self.each_axis(|_, state| state.jump_to(state.position()));
        self.view().inspect(|view| view.set_needs_layout());
    }

    /// Scrolls back to the start. No handler is told about the end of a gesture that is under way. Call this from
    /// [`Behavior::prepare_for_reuse`](crate::Behavior::prepare_for_reuse).
    pub fn prepare_for_reuse(&self) {
        self.forget_item();
        self.scroll_to(Point::ZERO, Animation::Immediate);
    }

    pub(crate) fn cancel_request(&self) {
        self.request.take();
        self.thumb_move.take();
        self.goal.take();
        self.view().inspect(View::overrule_scrolling_into_view);
    }

    /// For content that maps the thumb by itself, before [`apply_request`](Self::apply_request) does.
    pub(crate) fn take_thumb_move(&self, axis: Axis) -> Option<ThumbMove> {
        self.thumb_move.get().filter(|thumb| thumb.axis == axis).and_then(|_| self.thumb_move.take())
    }

    /// Returns whether an offset had been asked for.
    pub(crate) fn apply_request(&self) -> bool {
        if let Some(ThumbMove { axis, to, .. }) = self.thumb_move.take() {
            self.update_physics(axis, |state| state.jump_to(state.extent().min + to * state.extent().travel()));
        }
        let Some((offset, animation)) = self.request.take() else {
            self.steer_to_goal();
            return false;
        };
        Axis::BOTH.into_iter().for_each(|axis| self.move_to(axis, self.position_of(axis, offset), animation));
        self.goal.set((animation == Animation::Animated).then_some(offset));
        true
    }

    /// A list measures the rows that a glide passes, which moves both ends of its content.
    fn steer_to_goal(&self) {
        let Some(goal) = self.goal.take().filter(|_| self.is_programmed()) else { return };
        for axis in Axis::BOTH {
            let position = self.position_of(axis, goal);
            self.update_physics(axis, |state| {
                if state.is_moving() { state.retarget(position) } else { state.jump_to(position) }
            });
        }
        self.goal.set(self.is_moving().then_some(goal));
    }

    fn position_of(&self, axis: Axis, offset: Point) -> f64 {
        self.physics(axis).extent().min + if axis.of(offset).is_nan() { 0.0 } else { axis.of(offset) }
    }

    pub(crate) fn move_to(&self, axis: Axis, position: f64, animation: Animation) {
        match animation {
            Animation::Animated if !self.reduces_motion() => {
                let start = self.motion_start();
                self.update_physics(axis, |state| state.glide_to(position, start, PROGRAMMED_GLIDE));
                self.programmed.set(true);
                self.request_frame();
            }
            _ => self.update_physics(axis, |state| state.jump_to(position)),
        }
    }
}
