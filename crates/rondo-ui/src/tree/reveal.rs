//! Scrolling so that a view shows.

use super::node::View;
use crate::geometry::{Point, Rect};

impl View {
    /// Asks each ancestor, from the inside out, to [scroll](crate::Behavior::scroll_to_show) so that this view shows.
    pub fn scroll_into_view(&self) {
        let mut rect = self.frame_in_superview();
        for ancestor in self.ancestry().skip(1) {
            ancestor.0.behavior.scroll_to_show(&ancestor, rect);
            // Where it will be once that ancestor has scrolled.
            let room = ancestor.bounds();
            let (width, height) = (rect.width.min(room.width), rect.height.min(room.height));
            let corner = Point::new(rect.x.clamp(0.0, room.width - width), rect.y.clamp(0.0, room.height - height));
            rect = ancestor.transform_to_superview().apply_to_rect(Rect::new(corner.x, corner.y, width, height));
        }
    }
}
