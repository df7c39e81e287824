//! What a recogniser looks for, and what it reports.

use std::time::Duration;

use crate::event::Modifiers;
use crate::geometry::{Axis, Point};

/// The kind of gesture that a [`GestureRecognizer`](crate::GestureRecognizer) recognises. With a mouse, only the
/// primary button counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GestureKind {
    /// This number of clicks or taps, in quick succession and in one place. Zero counts as one.
    Tap(u32),
    /// A press that stays still for this long. It may move afterwards.
    LongPress(Duration),
    /// A drag in any direction.
    Pan,
    /// A drag that starts mostly along this axis. Other drags go to the views around this one, such as a list.
    PanAlong(Axis),
    /// Two fingers on a screen, a pinch on a Mac's touchpad, or the wheel with Control or Command held.
    Pinch,
}

/// The stage that a gesture has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GestureState {
    /// The gesture has been recognised. Exactly one `Ended` or `Cancelled` will follow.
    Began,
    /// The pointer has moved, or the scale has changed.
    Changed,
    /// The user has finished the gesture. A tap is reported only once, with this state.
    Ended,
    /// The gesture was interrupted, so undo its effect.
    ///
    /// This happens when another gesture takes the pointer, when a layer opens over the view, and when the window
    /// becomes inactive. It also happens when the view or the recogniser is disabled or removed, or the view's cell is
    /// reused.
    Cancelled,
}

/// The state of a gesture, as passed to its handler.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gesture {
    /// The stage that the gesture has reached.
    pub state: GestureState,
    /// The pointer's position in the view's coordinates. For two fingers, it is the point midway between them.
    pub location: Point,
    /// The same position in the window's coordinates.
    pub window_location: Point,
    /// How far the pointer has moved since the press.
    ///
    /// It is in the superview's coordinates, like the view's frame and transform, so it stays correct while the view
    /// follows the pointer. It does not jump when a finger is added or lifted.
    pub translation: Point,
    /// How fast the translation changes, per second.
    pub velocity: Point,
    /// The factor by which a pinch has scaled since it began. It is positive and finite, and is 1 for other gestures.
    pub scale: f64,
    /// The modifier keys held.
    pub modifiers: Modifiers,
}
