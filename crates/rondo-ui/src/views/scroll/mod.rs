//! Scrolling: the gestures and scrollbars that scroll views and lists share, and the scroll view itself.

mod axis;
mod scroll_view;
mod scrollable;
mod scrollbar;
mod scroller;

pub use axis::ScrollAxes;
pub use scroll_view::ScrollView;
pub use scrollable::Scrollable;
pub use scroller::Animation;
pub(super) use scroller::{Scroller, ThumbMove};
