//! The view tree, and the passes that turn it into a frame.

mod animation;
mod compose;
mod display;
mod hierarchy;
mod layout;
mod node;
mod render;
mod responder;

pub use animation::{DisplayLink, Easing, Tween};
pub(crate) use compose::compose;
pub use hierarchy::{HierarchyError, MAX_DEPTH};
pub(crate) use node::Host;
pub use node::{Behavior, FocusPolicy, View, Visibility, WeakView};
pub(crate) use render::{render, snapshot};
