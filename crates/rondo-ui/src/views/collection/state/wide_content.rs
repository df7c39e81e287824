//! What a table adds to a list: content that is broader than the viewport, and a header that never scrolls away.

use super::collection::Collection;
use crate::geometry::{Axis, Point, Rect, clamp_length};
use crate::scroll_physics::ScrollExtent;
use crate::tree::View;

impl Collection {
    pub(super) fn pinned_header(&self) -> Option<View> {
        self.wide_content.pinned.borrow().clone()
    }

    pub(crate) fn is_on_pinned_header(&self, point: Point) -> bool {
        self.pinned_header().is_some_and(|header| header.frame().contains(point))
    }

    /// Where a subview goes to be in front of the cells, and behind the pinned header and the scrollbars.
    pub(crate) fn index_behind_bars(&self, view: &View) -> usize {
        let in_front = self.scroller.bar_count() + usize::from(self.pinned_header().is_some());
        view.shared_subviews().len().saturating_sub(in_front)
    }

    /// How long `view` asks to be along the flow.
    pub(crate) fn fitting_length(&self, view: &View, breadth: f64) -> f64 {
        match self.flow() {
            Axis::Vertical => view.height_that_fits(breadth),
            Axis::Horizontal => view.size_that_fits(None).width,
        }
    }

    /// Learns the content's breadth and the header's length, and returns what that leaves of `bounds` for the rows.
    pub(crate) fn measure_wide_content(&self, bounds: Rect) -> Rect {
        let (wide_content, viewport) = (&self.wide_content, bounds.width);
        let breadth = wide_content.breadth_for.get().map_or(0.0, |breadth_for| breadth_for(viewport));
        let breadth = clamp_length(breadth).max(viewport);
        wide_content.breadth.set(breadth);
        self.scroller.update_physics(self.across(), |axis| axis.set_extent(ScrollExtent::new(0.0, breadth, viewport)));
        let header = self.pinned_header().filter(|header| !header.is_hidden());
        let length = header.map_or(0.0, |header| header.scale().align(self.fitting_length(&header, breadth)));
        // The rows keep a pixel, since a list without any room is not laid out.
        wide_content.pinned_length.set(length.min(bounds.height - 1.0).max(0.0));
        Rect { height: bounds.height - wide_content.pinned_length.get(), ..bounds }
    }

    /// Moves the header to where the content has scrolled across, and tells the program.
    pub(crate) fn place_wide_content(&self, viewport_breadth: f64) {
        if let Some((view, part)) = self.view().zip(self.wide_content.to_show.take()) {
            self.show_across(&view, part);
        }
        let (wide_content, start) = (&self.wide_content, self.corner().x);
        if let Some(header) = self.pinned_header() {
            header.set_frame(self.oriented(Rect::new(
                -start,
                0.0,
                wide_content.breadth.get(),
                wide_content.pinned_length.get(),
            )));
        }
        let visible = start..start + viewport_breadth;
        if wide_content.visible.replace(visible.clone()) != visible {
            wide_content.on_visible.get().inspect(|handler| handler(visible));
        }
    }
}
