//! The view tree, and the passes that turn it into a frame.

mod animation;
mod census;
mod compose;
mod cover;
mod display;
mod hierarchy;
mod interaction;
mod layout;
mod location;
mod mapping;
mod measure;
mod node;
mod outline;
mod pose;
mod render;
mod responder;
mod reuse;
mod reveal;
mod semantics;
mod snapshot;
mod theming;
mod view;

pub use animation::{Animator, Completion, DisplayLink, Easing, Spring, Tween};
pub(crate) use census::Census;
pub(crate) use compose::compose;
pub use hierarchy::{HierarchyError, MAX_DEPTH};
pub use node::{Behavior, EventPhase, FocusPolicy, Interaction, Refill, View, Visibility, WeakView};
pub(crate) use node::{InputOwner, ReuseCount, WindowContext};
pub(crate) use render::{render, snapshot, window_background};
