//! Giving a view its recognisers.

use std::rc::Rc;
use std::time::Duration;

use super::arena::Arena;
use super::gesture::{Gesture, GestureKind};
use super::recognizer::GestureRecognizer;
use crate::tree::View;

const LONG_PRESS: Duration = Duration::from_millis(500);

/// Gestures. Their handlers run in the common modes, and may remove the view or start a nested run. The main loop is in
/// [`Mode::TRACKING`](rondo_loop::Mode::TRACKING) while a long press, a pan or a pinch goes on.
impl View {
    /// Calls `handler` for a click or a tap that no view inside this one wants. If this view also looks for double
    /// taps, a single one is reported 0.3 s late, once no second has come.
    pub fn on_tap(&self, handler: impl Fn(Gesture) + 'static) -> GestureRecognizer {
        self.on_gesture(GestureKind::Tap(1), handler)
    }

    /// Calls `handler` for a double click or a double tap that no view inside this one wants.
    pub fn on_double_tap(&self, handler: impl Fn(Gesture) + 'static) -> GestureRecognizer {
        self.on_gesture(GestureKind::Tap(2), handler)
    }

    /// Calls `handler` once a press that no view inside this one wants has been still for half a second, and then as
    /// it moves and ends.
    pub fn on_long_press(&self, handler: impl Fn(Gesture) + 'static) -> GestureRecognizer {
        self.on_gesture(GestureKind::LongPress(LONG_PRESS), handler)
    }

    /// Calls `handler` as a drag begins, moves and ends. It may begin on a button, but not on a view that drags.
    ///
    /// ```
    /// # use rondo_ui::{GestureState, Transform, View, bind};
    /// let card = View::new();
    /// card.on_pan(bind!(&card, |card, pan| card.set_transform(match pan.state {
    ///     GestureState::Began | GestureState::Changed => Transform::translation(pan.translation.x, pan.translation.y),
    ///     GestureState::Ended | GestureState::Cancelled => Transform::IDENTITY,
    /// })));
    /// ```
    pub fn on_pan(&self, handler: impl Fn(Gesture) + 'static) -> GestureRecognizer {
        self.on_gesture(GestureKind::Pan, handler)
    }

    /// Calls `handler` as a [pinch](GestureKind::Pinch) begins, changes and ends.
    pub fn on_pinch(&self, handler: impl Fn(Gesture) + 'static) -> GestureRecognizer {
        self.on_gesture(GestureKind::Pinch, handler)
    }

    /// Calls `handler` for gestures of `kind`, in place of the last that an `on_*` method gave for that kind. The
    /// recogniser stays the same, so a list's fill callback may call this in the middle of a gesture.
    pub fn on_gesture(&self, kind: GestureKind, handler: impl Fn(Gesture) + 'static) -> GestureRecognizer {
        let (arena, kind) = (Arena::of(self), usable(kind));
        arena.replaceable.borrow_mut().retain(|each| !each.is_removed());
        let earlier = arena.replaceable.borrow().iter().find(|each| each.kind() == kind).cloned();
        if let Some(recognizer) = earlier {
            recognizer.set_handler(Rc::new(handler));
            return recognizer;
        }
        let recognizer = self.add_gesture_recognizer(kind, handler);
        arena.replaceable.borrow_mut().push(recognizer.clone());
        recognizer
    }

    /// Adds a recogniser that replaces none, and that none replaces. Those of one kind all hear the same gesture. A
    /// view of your own should use this, and leave the `on_*` methods to its users.
    pub fn add_gesture_recognizer(&self, kind: GestureKind, handler: impl Fn(Gesture) + 'static) -> GestureRecognizer {
        let (arena, recognizer) = (Arena::of(self), GestureRecognizer::new(usable(kind), Rc::new(handler)));
        let mut recognizers = arena.recognizers.borrow_mut();
        recognizers.retain(|each| !each.is_removed());
        recognizers.push(recognizer.clone());
        recognizer
    }
}

fn usable(kind: GestureKind) -> GestureKind {
    if kind == GestureKind::Tap(0) { GestureKind::Tap(1) } else { kind }
}
