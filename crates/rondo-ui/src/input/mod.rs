//! The one owner of a window's input: its layers, the focus, hover, presses and gestures.

mod actions;
mod composition;
mod delivery;
mod dispatcher;
mod focus;
mod grab;
mod handlers;
mod hover;
mod keys;
mod layer_stack;
mod layering;
mod paste;
mod pointers;
mod press;
mod primary;
mod recipient;
mod routing;
mod tracking;

pub(crate) use actions::Request;
pub(crate) use dispatcher::{Dispatcher, Grab};
pub(crate) use grab::UseHold;
pub use layer_stack::{FocusScope, LayerPolicy};
pub(crate) use layer_stack::{Level, OpenLayer};
pub(crate) use paste::HeldKeys;
