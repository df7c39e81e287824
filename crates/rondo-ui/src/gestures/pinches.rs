//! Pinches, by two fingers, by a touchpad or by the wheel.

use std::time::{Duration, Instant};

use rondo_loop::RunLoop;

use super::arena::{Arena, Contact, Driver, Progress, later};
use super::gesture::GestureKind;
use crate::event::{MagnifyEvent, Modifiers, PointerEvent, PointerKind, ScrollDelta, ScrollEvent, ScrollPhase};
use crate::geometry::Point;
use crate::tree::View;

/// How many notches of a wheel, or pixels of a touchpad, double the scale.
const NOTCHES_TO_DOUBLE: f64 = 4.0;
const PIXELS_TO_DOUBLE: f64 = 160.0;
/// A wheel does not say when it has stopped.
const WHEEL_PAUSE: Duration = Duration::from_millis(150);
/// Fingers that are nearer than this say nothing about a scale.
const MIN_SPAN: f64 = 8.0;

/// The first two fingers, or the one that is left.
#[derive(Clone, Copy)]
pub(super) struct FingerPair {
    middle: Point,
    span: f64,
}

impl Arena {
    pub(super) fn finger_pair(&self) -> Option<FingerPair> {
        let fingers = self.fingers();
        let (first, second) = (fingers.first()?.at, fingers.get(1).or(fingers.first())?.at);
        Some(FingerPair { middle: (first + second) * 0.5, span: (first - second).length().max(MIN_SPAN) })
    }

    /// Returns whether the finger that has just come down is part of a pinch.
    pub(super) fn add_finger(&self, view: &View, down: &PointerEvent) -> bool {
        if down.kind != PointerKind::Touch {
            return false;
        }
        if self.driver() == Some(Driver::Fingers) {
            return self.claim(view, down.id);
        }
        let [first, second] = &self.fingers()[..] else { return false };
        let has_both = |arena: &Self| arena.pinches() && arena.contact(first.down.id).is_some();
        if !self.pinches() || Self::inside(view, second.hit.upgrade()).any(|arena| has_both(&arena)) {
            return false;
        }
        // A pan of this view ends where it is, with no momentum.
        self.progress.borrow_mut().iter_mut().for_each(|progress| progress.velocity = Default::default());
        self.end(view, down.time);
        let begins = self.claim(view, first.down.id) && self.claim(view, down.id);
        if let Some(pair) = self.finger_pair().filter(|_| begins) {
            self.begin(view, Progress::new(Driver::Fingers, pair.middle, down.modifiers), down.time, is_pinch);
        }
        begins
    }

    /// Call when a finger has moved, with the fingers as they were before.
    pub(super) fn follow_fingers(&self, view: &View, before: FingerPair, drag: &PointerEvent) {
        let Some(pair) = self.finger_pair() else { return };
        self.change(view, drag.time, |progress| {
            progress.move_by(pair.middle - before.middle, drag.time);
            progress.scale_by(pair.span / before.span);
            (progress.location, progress.modifiers) = (pair.middle, drag.modifiers);
        });
    }

    pub(super) fn wheel(&self, view: &View, scroll: &ScrollEvent) -> bool {
        let doublings = match scroll.delta {
            _ if !scroll.modifiers.intersects(Modifiers::CONTROL | Modifiers::COMMAND) => return false,
            ScrollDelta::Notches(delta) => -delta.y / NOTCHES_TO_DOUBLE,
            // Pixels come in the view's own coordinates, which the pinch may be scaling.
            ScrollDelta::Pixels(delta) => -view.transform_to_window().apply_to_vector(delta).y / PIXELS_TO_DOUBLE,
        };
        let progress = Progress::new(Driver::Wheel, scroll.window_position, scroll.modifiers);
        self.step(view, progress, doublings.exp2(), scroll.phase, scroll.time)
    }

    pub(super) fn magnify(&self, view: &View, magnify: &MagnifyEvent) -> bool {
        let progress = Progress::new(Driver::Touchpad, magnify.window_position, Modifiers::NONE);
        self.step(view, progress, magnify.factor, magnify.phase, magnify.time)
    }

    /// Handles one step of a wheel or touchpad pinch. `fresh` is the progress to start with if this is the first step.
    fn step(&self, view: &View, mut fresh: Progress, factor: f64, phase: ScrollPhase, time: Instant) -> bool {
        let driver = fresh.driver;
        if self.driver() == Some(driver) {
            if factor != 1.0 {
                self.change(view, time, |progress| {
                    progress.location = fresh.location;
                    progress.scale_by(factor);
                });
            }
        } else {
            let hit = view.convert_point_from_window(fresh.location).and_then(|at| view.hit_test(at));
            if !self.pinches() || Self::inside(view, hit).any(|arena| arena.pinches()) {
                return false;
            }
            if matches!(self.driver(), Some(Driver::Wheel | Driver::Touchpad)) {
                self.end(view, time);
            }
            fresh.scale_by(factor);
            self.begin(view, fresh, time, is_pinch);
        }
        if self.driver() == Some(driver) && phase == ScrollPhase::Lifted {
            self.end(view, time);
        } else if self.driver() == Some(Driver::Wheel) {
            self.end_after_pause(view);
        }
        true
    }

    fn end_after_pause(&self, view: &View) {
        self.pause.set(Some(later(view, WHEEL_PAUSE, |arena, view| {
            if arena.driver() == Some(Driver::Wheel) {
                arena.end(view, RunLoop::current().now());
            }
        })));
    }

    fn pinches(&self) -> bool {
        self.kinds().any(is_pinch)
    }

    fn fingers(&self) -> Vec<Contact> {
        self.contacts.borrow().iter().filter(|contact| contact.down.kind == PointerKind::Touch).cloned().collect()
    }
}

fn is_pinch(kind: GestureKind) -> bool {
    kind == GestureKind::Pinch
}
