//! What the recognisers of one view share: the pointers that are down, and the one gesture that goes on.
//!
//! State is settled before a handler runs, because it may remove the view or start a nested run that brings more input.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use rondo_loop::Timer;

use super::gesture::{Gesture, GestureKind, GestureState};
use super::recognizer::GestureRecognizer;
use crate::event::{Modifiers, PointerEvent, PointerId};
use crate::geometry::Point;
use crate::scroll_physics::VelocityTracker;
use crate::tree::{Interaction, View, WeakView};

/// A press that moves less than this is still. Scroll views begin to drag at the same distance.
pub(super) const SLOP: f64 = 6.0;

/// A pointer that is down. Its positions are the window's, because the view may move.
#[derive(Clone)]
pub(super) struct Contact {
    pub(super) down: PointerEvent,
    pub(super) at: Point,
    pub(super) hit: WeakView,
    pub(super) possible: Possible,
}

/// The gestures that a pointer can still become by itself. Any finger can also become half of a pinch.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Possible {
    /// The pointer is still, and no subview handled its press. It can become a tap, a long press or a pan.
    Anything,
    /// The pointer has moved, so it can only become a pan.
    Pan,
    /// A subview has the press. It becomes a pan if that subview ignores the drag.
    PanIfIgnored,
    Nothing,
}

/// What drives the gesture that goes on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Driver {
    /// One pointer, which the arena has to itself.
    Claimed(PointerId),
    /// One pointer that the view holds as any other drag, so that a pinch around it can still take it.
    Shared(PointerId),
    Fingers,
    Wheel,
    Touchpad,
}

/// The progress of the current gesture, in the window's coordinates.
#[derive(Clone)]
pub(super) struct Progress {
    pub(super) driver: Driver,
    pub(super) location: Point,
    pub(super) translation: Point,
    pub(super) scale: f64,
    pub(super) modifiers: Modifiers,
    pub(super) velocity: VelocityTracker,
}

impl Progress {
    pub(super) fn new(driver: Driver, location: Point, modifiers: Modifiers) -> Self {
        Self { driver, location, translation: Point::ZERO, scale: 1.0, modifiers, velocity: VelocityTracker::default() }
    }

    pub(super) fn move_by(&mut self, way: Point, time: Instant) {
        self.translation = self.translation + way;
        self.velocity.record(time, way);
    }

    pub(super) fn scale_by(&mut self, factor: f64) {
        if !factor.is_nan() {
            self.scale = (self.scale * factor).clamp(1e-9, 1e9);
        }
    }

    pub(super) fn report(&self, view: &View, state: GestureState, time: Instant) -> Gesture {
        let outer = view.superview().and_then(|outer| outer.transform_to_window().inverse()).unwrap_or_default();
        Gesture {
            state,
            location: view.convert_point_from_window(self.location).unwrap_or_default(),
            window_location: self.location,
            translation: outer.apply_to_vector(self.translation),
            velocity: outer.apply_to_vector(self.velocity.velocity(time)),
            scale: self.scale,
            modifiers: self.modifiers,
        }
    }
}

/// A run of taps in one place, which may continue.
pub(super) struct TapSeries {
    pub(super) count: u32,
    pub(super) last: PointerEvent,
    /// The tap to report if no further one comes, and its count.
    pub(super) unreported: Option<(u32, Gesture)>,
    pub(super) timeout: Option<Timer>,
}

#[derive(Default)]
pub(super) struct Arena {
    pub(super) recognizers: RefCell<Vec<GestureRecognizer>>,
    /// Those of them that an `on_*` method has set, and will replace.
    pub(super) replaceable: RefCell<Vec<GestureRecognizer>>,
    /// Oldest first.
    pub(super) contacts: RefCell<Vec<Contact>>,
    pub(super) progress: RefCell<Option<Progress>>,
    /// Counts the gestures that have begun.
    serial: Cell<u64>,
    pub(super) series: RefCell<Option<TapSeries>>,
    pub(super) long_press: Cell<Option<Timer>>,
    /// Ends a pinch that has no pointers.
    pub(super) pause: Cell<Option<Timer>>,
    /// The pointer of a shared pan that has just ended. Its release is no click for the view.
    pub(super) just_panned: Cell<Option<PointerId>>,
    /// The interaction that claims pointers for it.
    pub(super) watcher: RefCell<Option<Weak<dyn Interaction>>>,
}

/// The arena is an interaction only so that it can be stored on its view.
impl Interaction for Arena {
    fn prepare_for_reuse(&self, _: &View) {
        self.forget();
        self.all().iter().for_each(GestureRecognizer::interrupt);
    }
}

impl Arena {
    /// The kinds that enabled recognisers look for.
    pub(super) fn kinds(&self) -> impl Iterator<Item = GestureKind> + use<> {
        self.all().into_iter().filter(GestureRecognizer::is_enabled).map(|each| each.kind())
    }

    pub(super) fn all(&self) -> Vec<GestureRecognizer> {
        self.recognizers.borrow().clone()
    }

    /// The arenas of the enabled views from `hit` up to `view`, which have first choice.
    pub(super) fn inside(view: &View, hit: Option<View>) -> impl Iterator<Item = Rc<Self>> {
        let path = std::iter::successors(hit, View::superview).take_while(move |each| each != view);
        path.filter_map(|each| each.interaction().filter(|_| each.is_enabled()))
    }

    pub(super) fn contact(&self, id: PointerId) -> Option<Contact> {
        self.contacts.borrow().iter().find(|contact| contact.down.id == id).cloned()
    }

    pub(super) fn update_contact(&self, id: PointerId, change: impl FnOnce(&mut Contact)) {
        self.contacts.borrow_mut().iter_mut().find(|contact| contact.down.id == id).map(change);
    }

    pub(super) fn driver(&self) -> Option<Driver> {
        self.progress.borrow().as_ref().map(|progress| progress.driver)
    }

    /// Returns whether the pointer is the arena's now. Those that lose it run their handlers meanwhile.
    pub(super) fn claim(&self, view: &View, id: PointerId) -> bool {
        let watcher = self.watcher.borrow().as_ref().and_then(Weak::upgrade);
        watcher.is_some_and(|watcher| view.claim_pointer_for(&*watcher, id)) && self.contact(id).is_some()
    }

    /// Starts `progress` for the recognisers that are `chosen`, unless another gesture goes on.
    pub(super) fn begin(&self, view: &View, progress: Progress, time: Instant, chosen: impl Fn(GestureKind) -> bool) {
        if self.driver().is_some() {
            return;
        }
        let (gesture, serial) = (progress.report(view, GestureState::Began, time), self.serial.get() + 1);
        self.serial.set(serial);
        self.progress.replace(Some(progress));
        self.contacts.borrow_mut().iter_mut().for_each(|contact| contact.possible = Possible::Nothing);
        drop((self.series.take(), self.long_press.take()));
        for recognizer in self.all().iter().filter(|each| chosen(each.kind())) {
            recognizer.tell_end();
            if self.is_still(serial) {
                recognizer.begin(view, gesture);
            }
        }
    }

    pub(super) fn change(&self, view: &View, time: Instant, change: impl FnOnce(&mut Progress)) {
        let gesture = self.progress.borrow_mut().as_mut().map(|progress| {
            change(progress);
            progress.report(view, GestureState::Changed, time)
        });
        let (Some(gesture), serial) = (gesture, self.serial.get()) else { return };
        self.all().iter().filter(|_| self.is_still(serial)).for_each(|each| each.change(view, gesture));
    }

    pub(super) fn end(&self, view: &View, time: Instant) {
        self.pause.take();
        if let Some(progress) = self.progress.take() {
            self.finish(Some(progress.report(view, GestureState::Ended, time)));
        }
    }

    pub(super) fn cancel(&self) {
        self.forget();
        self.finish(None);
    }

    /// Tracking ends before the handlers run, so that a dialog which one of them opens is not held up by it.
    fn finish(&self, last: Option<Gesture>) {
        let all = self.all();
        all.iter().for_each(|each| drop(each.finish(last)));
        all.iter().for_each(GestureRecognizer::tell_end);
    }

    fn forget(&self) {
        drop((self.contacts.take(), self.progress.take(), self.series.take()));
        drop((self.long_press.take(), self.pause.take()));
    }

    fn is_still(&self, serial: u64) -> bool {
        self.serial.get() == serial && self.driver().is_some()
    }
}

/// A timer that calls `then` with `view`'s arena, once the view's handlers are up to date.
pub(super) fn later(view: &View, delay: Duration, then: impl FnOnce(&Arena, &View) + 'static) -> Timer {
    let view = view.downgrade();
    Timer::after(delay).label("gesture").start_once(move || {
        if let Some(view) = view.upgrade() {
            view.post_for_item(|view| _ = view.interaction::<Arena>().map(|arena| then(&arena, view)));
        }
    })
}
