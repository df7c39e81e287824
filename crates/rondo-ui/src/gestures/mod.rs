//! Gesture recognisers: taps, long presses, pans and pinches on any view.
//!
//! All the recognisers of a view share one arena, which watches the pointers and decides between them.

mod arena;
mod attach;
mod drags;
mod events;
mod gesture;
mod pinches;
mod recognizer;
mod taps;
mod tracking_hold;

pub use gesture::{Gesture, GestureKind, GestureState};
pub use recognizer::GestureRecognizer;
pub use tracking_hold::TrackingHold;
