//! Changes of the zoom, by the user and by the program. They are gathered here, and a layout applies them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use super::area::{ZoomArea, ZoomPosition};
use super::limits::Limits;
use crate::event::{KeyEvent, Modifiers, ScrollDelta, ScrollEvent};
use crate::geometry::{Axis, Point, Rect, clamp_coordinate};
use crate::gestures::{Gesture, GestureState, TrackingHold};
use crate::shortcut::Shortcut;
use crate::transform::Transform;
use crate::tree::{DisplayLink, Easing, Spring, Tween, View};
use crate::views::scroll::options::Animation;
use crate::views::scroll::scroller::Scroller;

const GLIDE: Duration = Duration::from_millis(300);
const SPRING_RESPONSE: Duration = Duration::from_millis(250);
/// As with Control held.
const NOTCHES_TO_DOUBLE: f64 = 4.0;

/// Where the zoom is asked to go.
#[derive(Clone, Copy)]
enum Goal {
    /// To this scale, about this point of the viewport.
    Scale(f64, Point),
    /// To fill the viewport with this part of the content.
    Rect(Rect),
}

#[derive(Clone, Copy)]
enum Transition {
    Jump,
    Glide,
    Spring,
}

struct Glide {
    from: ZoomPosition,
    to: ZoomPosition,
    progress: Rc<Cell<f64>>,
    /// The offset at which the last frame left the content. Once something else has scrolled it, there is none.
    left_at: Option<Point>,
    _frames: DisplayLink,
}

pub(crate) struct Zoom {
    scroller: Rc<Scroller>,
    limits: Cell<Limits>,
    scale: Cell<f64>,
    /// How the content has been moved in the viewport since the last layout.
    moved: Cell<Transform>,
    /// The room around the content at that layout.
    margin: Cell<Point>,
    goal: Cell<Option<(Goal, Transition)>>,
    glide: RefCell<Option<Glide>>,
    /// The last report of a pinch that goes on.
    pinch: Cell<Option<Gesture>>,
    /// Kept from the user's first move until the zoom is at rest.
    tracking: RefCell<Option<TrackingHold>>,
}

impl Zoom {
    pub(crate) fn new(scroller: Rc<Scroller>) -> Self {
        let (limits, moved, margin, goal, glide, pinch, tracking) = Default::default();
        Self { scroller, limits, scale: Cell::new(1.0), moved, margin, goal, glide, pinch, tracking }
    }

    pub(crate) fn scale(&self) -> f64 {
        self.scale.get()
    }

    /// The scale at which the zoom will rest, as far as that is known before a layout.
    pub(crate) fn destination(&self) -> f64 {
        self.limits().clamp(match (self.goal.get(), &*self.glide.borrow()) {
            (Some((Goal::Scale(scale, _), _)), _) => scale,
            (_, Some(glide)) => glide.to.scale,
            _ => self.scale(),
        })
    }

    pub(crate) fn limits(&self) -> Limits {
        self.limits.get()
    }

    pub(crate) fn set_limits(&self, view: &View, limits: Limits) {
        let (old, goal) = (self.destination(), self.goal.get());
        if self.limits.replace(limits) == limits {
            return;
        }
        view.set_needs_layout();
        // A pinch that goes on finds the new limits by itself.
        let is_outside = |scale: f64| limits.clamp(scale) != scale;
        if self.pinch.get().is_none() && (is_outside(old) || is_outside(self.scale())) {
            self.zoom_about(view, old, view.bounds().center(), Animation::Immediate);
            self.goal.set(goal);
        }
    }

    pub(crate) fn zoom_about(&self, view: &View, scale: f64, pivot: Point, animation: Animation) {
        if scale.is_nan() {
            return;
        }
        let (scale, pivot) =
            (self.limits().clamp(scale), Point::new(clamp_coordinate(pivot.x), clamp_coordinate(pivot.y)));
        match transition(view, animation) {
            Transition::Jump => {
                self.stop();
                self.move_by(view, scale, pivot, Point::ZERO);
            }
            transition => self.request(view, Goal::Scale(scale, pivot), transition),
        }
    }

    pub(crate) fn zoom_to_rect(&self, view: &View, rect: Rect, animation: Animation) {
        self.scroller.stop();
        self.request(view, Goal::Rect(rect.clamped()), transition(view, animation));
    }

    /// Steps are half a doubling each, and pass through 1.
    pub(crate) fn after_steps(&self, steps: i32) -> f64 {
        let now = 2.0 * self.destination().log2();
        let from = match steps {
            0 => now,
            1.. => (now + 0.01).floor(),
            _ => (now - 0.01).ceil(),
        };
        ((from + f64::from(steps)) / 2.0).exp2()
    }

    /// Returns whether `key` is one of the zoom's.
    pub(crate) fn key(&self, view: &View, key: &KeyEvent) -> bool {
        let meant = |shortcut| ['+', '=', '-', '0'].into_iter().find(|&sign| Shortcut::command(sign) == shortcut);
        let scale = match Shortcut::meant_by(key).find_map(meant).filter(|_| self.limits().allow_zooming()) {
            Some('+' | '=') => self.after_steps(1),
            Some('-') => self.after_steps(-1),
            Some(_) => 1.0,
            None => return false,
        };
        self.zoom_about(view, scale, view.bounds().center(), Animation::Animated);
        self.track(view);
        true
    }

    /// Returns whether `scroll` is a plain turn of the wheel, and zooms by it if so.
    pub(crate) fn wheel(&self, view: &View, scroll: &ScrollEvent) -> bool {
        let ScrollDelta::Notches(Point { x, y }) = scroll.delta else { return false };
        let zooms = self.limits().allow_zooming() && scroll.modifiers == Modifiers::NONE && y.abs() > x.abs();
        if zooms {
            // Fractions of a notch come often enough to be smooth.
            let animation = if y.abs() < 1.0 { Animation::Immediate } else { Animation::Animated };
            self.scroller.stop();
            self.zoom_about(view, self.destination() * (-y / NOTCHES_TO_DOUBLE).exp2(), scroll.position, animation);
            self.track(view);
        }
        zooms
    }

    pub(crate) fn follow(&self, view: &View, pinch: Gesture) {
        match (pinch.state, self.pinch.take()) {
            (GestureState::Began, _) => {
                self.stop();
                self.track(view);
                self.scroller.stop();
                self.pull(view, pinch.scale, pinch.location, Point::ZERO);
                self.pinch.set(Some(pinch));
            }
            // The item that the pinch began on has left the cell around this view.
            (_, None) => {}
            (GestureState::Changed, Some(last)) => {
                let way = view
                    .transform()
                    .inverse()
                    .unwrap_or_default()
                    .apply_to_vector(pinch.translation - last.translation);
                self.stop();
                self.pull(view, pinch.scale / last.scale, pinch.location - way, way);
                self.pinch.set(Some(pinch));
            }
            (GestureState::Ended, Some(_)) if self.limits().clamp(self.scale()) != self.scale() => {
                self.request(view, Goal::Scale(self.scale(), pinch.location), Transition::Spring);
            }
            (GestureState::Ended | GestureState::Cancelled, Some(_)) => {
                self.move_by(view, self.limits().clamp(self.scale()), pinch.location, Point::ZERO);
                self.tracking.take();
            }
        }
    }

    /// Puts the zoom to rest at once, if the window has ended its gesture.
    pub(crate) fn cancel(&self, view: &View) {
        if self.pinch.get().is_none() && !view.is_tracking() && self.tracking.take().is_some() {
            self.zoom_about(view, self.destination(), view.bounds().center(), Animation::Immediate);
        }
    }

    pub(crate) fn reset(&self) {
        self.stop();
        self.pinch.take();
        self.tracking.take();
        self.moved.set(Transform::IDENTITY);
        self.scale.set(self.limits().clamp(1.0));
    }

    /// Takes the scroller to where the changes since the last layout have put the content.
    pub(crate) fn apply(&self, view: &View, area: ZoomArea) {
        let (offset, moved) = (self.scroller.offset(), self.moved.take());
        let now = ZoomPosition { scale: self.scale(), corner: moved.apply(self.margin.get() - offset) };
        let mut next = self.advance_glide(now, area);
        if let Some((goal, transition)) = self.goal.take() {
            next = Some(self.start_transition(view, next.unwrap_or(now), goal, transition, area));
        }
        if let Some(ZoomPosition { scale, corner }) = next.or((moved != Transform::IDENTITY).then_some(now)) {
            self.scale.set(scale);
            let way = area.margin_at(scale) - corner - offset;
            for axis in Axis::BOTH {
                self.scroller.update_physics(axis, |physics| physics.shift(axis.of(way), area.extent_at(scale, axis)));
            }
        }
        self.margin.set(area.margin_at(self.scale()));
        match &mut *self.glide.borrow_mut() {
            Some(glide) => glide.left_at = glide.left_at.map(|_| self.scroller.offset()),
            None if self.pinch.get().is_none() => drop(self.tracking.take()),
            None => {}
        }
    }

    fn advance_glide(&self, now: ZoomPosition, area: ZoomArea) -> Option<ZoomPosition> {
        let mut glide = self.glide.take()?;
        let progress = glide.progress.get();
        let position = glide.from.towards(glide.to, progress);
        glide.left_at.take_if(|offset| *offset != self.scroller.offset());
        let position = if glide.left_at.is_some() { position } else { now.scaled_about(position.scale, area.middle()) };
        self.glide.replace((progress != 1.0).then_some(glide));
        Some(position)
    }

    /// Returns what this frame shows.
    fn start_transition(
        &self,
        view: &View,
        from: ZoomPosition,
        goal: Goal,
        transition: Transition,
        area: ZoomArea,
    ) -> ZoomPosition {
        let to = area.clamp(match goal {
            Goal::Scale(scale, pivot) => from.scaled_about(self.limits().clamp(scale), pivot),
            Goal::Rect(rect) => {
                let scale = self.limits().clamp(area.scale_to_fit(rect));
                ZoomPosition { scale, corner: area.middle() - rect.center() * scale }
            }
        });
        self.glide.take();
        let tween = match transition {
            Transition::Glide if from != to => Tween::new(0.0, 1.0, GLIDE).easing(Easing::Out),
            Transition::Spring => Tween::spring(0.0, 1.0, Spring::new(SPRING_RESPONSE, 1.0)),
            _ => return to,
        };
        let progress = Rc::new(Cell::new(0.0));
        let shared = progress.clone();
        let _frames = tween.start(view, move |view, value| {
            shared.set(value);
            view.set_needs_layout();
        });
        self.glide.replace(Some(Glide { from, to, progress, left_at: Some(self.scroller.offset()), _frames }));
        from
    }

    fn request(&self, view: &View, goal: Goal, transition: Transition) {
        self.goal.set(Some((goal, transition)));
        view.set_needs_layout();
    }

    fn stop(&self) {
        self.goal.take();
        self.glide.take();
    }

    fn track(&self, view: &View) {
        self.tracking.replace(Some(view.hold_tracking()));
    }

    fn pull(&self, view: &View, factor: f64, pivot: Point, way: Point) {
        self.move_by(view, self.limits().pull(self.scale(), factor), pivot, way);
    }

    fn move_by(&self, view: &View, scale: f64, pivot: Point, way: Point) {
        let factor = scale / self.scale.replace(scale);
        let step = Transform::scale(factor, factor).about(pivot).then(Transform::translation(way.x, way.y));
        self.moved.update(|moved| moved.then(step));
        view.set_needs_layout();
    }
}

fn transition(view: &View, animation: Animation) -> Transition {
    if animation == Animation::Animated && !view.theme().reduces_motion() {
        Transition::Glide
    } else {
        Transition::Jump
    }
}
