//! Changes that are spread over frames. Each is a formula of time, which a display link reads.

mod animator;
mod display_link;
mod property;
mod timing;
mod tween;

pub(super) use animator::Track;
pub use animator::{Animator, Completion};
pub use display_link::DisplayLink;
pub(super) use property::Property;
pub use timing::{Easing, Spring};
pub use tween::Tween;
