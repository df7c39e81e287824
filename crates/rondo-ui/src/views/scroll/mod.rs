//! Scrolling: the gestures and scrollbars that scroll views and lists share, and the scroll view itself.

mod options;
mod scroll_view;
mod scrollable;
mod scroller;
mod zoom;

pub use options::{Animation, ScrollAxes};
pub use scroll_view::{ScrollDelegate, ScrollView};
pub use scrollable::Scrollable;
pub(super) use scroller::DRAG_THRESHOLD;
pub(super) use scroller::ThumbMove;
pub use scroller::{EdgeScroll, Scroller};
