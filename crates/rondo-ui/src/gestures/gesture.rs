//! What a recogniser looks for, and what it reports.

use std::time::Duration;

use crate::event::Modifiers;
use crate::geometry::{Axis, Point};

/// What a [`GestureRecognizer`](crate::GestureRecognizer) looks for. Of the mouse's buttons, only the primary one counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GestureKind {
    /// So many clicks or touches in quick succession, in one place. Zero counts as one.
    Tap(u32),
    /// A press that stays still for this long. It may move afterwards.
    LongPress(Duration),
    /// A drag in any direction.
    Pan,
    /// A drag that sets out mostly along this axis. Others are left to the views around, such as a list.
    PanAlong(Axis),
    /// Two fingers on a screen, a pinch on a Mac's touchpad, or the wheel with Control or Command held.
    Pinch,
}

/// How far a gesture has got, like `UIGestureRecognizer.State`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GestureState {
    /// It has been recognised. Exactly one `Ended` or `Cancelled` will follow.
    Began,
    /// It has moved on.
    Changed,
    /// The user has finished it. A tap is reported only in this state.
    Ended,
    /// It was broken off, and what it did should be undone: another gesture took the pointer, the view or the
    /// recogniser was disabled or removed, a layer opened, the window lost the focus, or the item left the view's cell.
    Cancelled,
}

/// One report of a gesture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gesture {
    /// How far it has got.
    pub state: GestureState,
    /// Where the pointer is in the view, or the point midway between two fingers.
    pub location: Point,
    /// The same in the window.
    pub window_location: Point,
    /// How far it has moved since the press. This is in the superview's coordinates, as the view's frame and transform
    /// are, so it stays right while the view follows it. It does not jump when a finger joins or leaves.
    pub translation: Point,
    /// How fast the translation changes, per second.
    pub velocity: Point,
    /// How many times larger a pinch has made things since it began. It is positive and finite, and 1 for other gestures.
    pub scale: f64,
    /// The modifier keys held.
    pub modifiers: Modifiers,
}
