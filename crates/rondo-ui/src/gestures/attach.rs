//! Giving a view its recognisers.

use std::rc::Rc;
use std::time::Duration;

use super::arena::Arena;
use super::gesture::{Gesture, GestureKind};
use super::recognizer::GestureRecognizer;
use crate::tree::View;

const LONG_PRESS: Duration = Duration::from_millis(500);

/// Gesture recognisers. Their handlers run [as other handlers do](View#when-handlers-run). The loop is in
/// [`Mode::TRACKING`](rondo_loop::Mode::TRACKING) during a long press, a pan or a pinch.
impl View {
    /// Calls `handler` when the user clicks or taps this view, unless a view inside it handles the press.
    ///
    /// If this view also recognises double taps, a single tap is reported 0.3 s late, once it is clear that no second
    /// tap follows.
    pub fn on_tap(&self, handler: impl Fn(Gesture) + 'static) -> GestureRecognizer {
        self.on_gesture(GestureKind::Tap(1), handler)
    }

    /// Calls `handler` when the user double-clicks or double-taps this view, unless a view inside it handles the press.
    pub fn on_double_tap(&self, handler: impl Fn(Gesture) + 'static) -> GestureRecognizer {
        self.on_gesture(GestureKind::Tap(2), handler)
    }

    /// Calls `handler` when a press has stayed still for half a second, and again as the press moves and ends. Presses
    /// that a view inside this one handles do not count.
    pub fn on_long_press(&self, handler: impl Fn(Gesture) + 'static) -> GestureRecognizer {
        self.on_gesture(GestureKind::LongPress(LONG_PRESS), handler)
    }

    /// Calls `handler` as a drag begins, moves and ends.
    ///
    /// The drag may begin on a button inside this view, but not on a view that uses drags itself, such as a slider.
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

    /// Calls `handler` for gestures of `kind`. It replaces the handler that an `on_*` method last set for the same
    /// kind.
    ///
    /// Replacing a handler does not interrupt a gesture, so a list's fill callback can call this while the user drags
    /// the cell.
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

    /// Adds a recogniser in addition to any others. All recognisers of the same kind receive the same gesture.
    ///
    /// Use this inside a view of your own, so that its users cannot replace your handler by calling an `on_*` method.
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
