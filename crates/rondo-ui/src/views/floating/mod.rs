//! Small things that float in front of a window's content.

mod popover;
mod toast;
mod tooltip;

pub use popover::Popover;
pub use toast::Toast;
