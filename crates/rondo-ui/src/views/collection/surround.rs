//! What a table adds to a list: content that is broader than the viewport, and a header that never scrolls away.

use std::ops::Range;
use std::rc::Rc;

use super::collection_view::CollectionView;
use super::state::Collection;
use crate::geometry::{Axis, Point, Rect, clamp_length};
use crate::scroll_physics::ScrollExtent;
use crate::tree::View;

impl<C: AsRef<View> + 'static> CollectionView<C> {
    /// Lets the content be broader than the viewport, and scroll across as well. At each layout, `breadth_for` is given
    /// the viewport's breadth and answers with the content's, which is never less. Call
    /// [`set_needs_layout`](View::set_needs_layout) when the answer changes. Section headers do not scroll across.
    pub fn set_content_breadth(&self, breadth_for: impl Fn(f64) -> f64 + 'static) {
        self.state.scroller.add_bar(self.state.across());
        self.state.surround.breadth_for.set(Rc::new(breadth_for));
        self.set_needs_layout();
    }

    /// The part of the content's [breadth](Self::set_content_breadth) that is in sight, in whole device pixels. While
    /// cells are filled and laid out, it is that of the frame being made.
    pub fn visible_breadth(&self) -> Range<f64> {
        self.state.surround.visible.borrow().clone()
    }

    /// Calls `handler` with the [visible breadth](Self::visible_breadth) when that changes. It runs during layout,
    /// before any cell is filled, so that what it changes shows in the same frame.
    pub fn on_visible_breadth(&self, handler: impl Fn(Range<f64>) + 'static) {
        self.state.surround.on_visible.set(Rc::new(handler));
        self.state.surround.visible.take();
        self.set_needs_layout();
    }

    /// Scrolls across at the next layout, as little as shows `part` of the content's breadth. The rows stay where they are.
    pub fn scroll_to_breadth(&self, part: Range<f64>) {
        self.state.surround.to_show.set(Some(clamp_length(part.start)..clamp_length(part.end)));
        self.set_needs_layout();
    }

    /// Calls `handler` with a cell and its row before each call of the fill callback, whatever
    /// [`set_rows`](Self::set_rows) makes that. A view that is built on a list sets up its own part of a cell here.
    pub fn on_fill(&self, handler: impl Fn(&C, usize) + 'static) {
        self.state.cells.on_fill.set(Rc::new(move |cell, row| _ = cell.downcast_ref().map(|cell| handler(cell, row))));
    }

    /// Keeps `header` before the first visible row, as a table does with the titles of its columns. It is as broad as
    /// the content, and as long as it asks to be unless it is hidden. Rows pass behind it, so give it a background.
    ///
    /// # Panics
    /// If `header` cannot become a subview; see [`HierarchyError`](crate::HierarchyError).
    #[track_caller]
    pub fn set_pinned_header(&self, header: Option<&View>) {
        let old = self.state.surround.pinned.take();
        old.inspect(View::remove_from_superview);
        if let Some(header) = header {
            self.insert_or_panic(header, self.state.index_behind_bars(self));
        }
        self.state.surround.pinned.replace(header.cloned());
        self.set_needs_layout();
    }

    /// Calls `visit` with each cell that stands for a row now, in or out of sight, and with that row.
    pub fn for_each_cell(&self, mut visit: impl FnMut(&C, usize)) {
        self.state.follow_keys().ok();
        for (_, holder) in self.state.cells.placed() {
            if let Some((cell, row)) = holder.cell().zip(holder.item()) {
                visit(cell, row);
            }
        }
    }
}

impl Collection {
    pub(super) fn pinned_header(&self) -> Option<View> {
        self.surround.pinned.borrow().clone()
    }

    pub(super) fn is_on_pinned_header(&self, point: Point) -> bool {
        self.pinned_header().is_some_and(|header| header.frame().contains(point))
    }

    /// Where a subview goes to be in front of the cells, and behind the pinned header and the scrollbars.
    pub(super) fn index_behind_bars(&self, view: &View) -> usize {
        let in_front = self.scroller.bar_count() + usize::from(self.pinned_header().is_some());
        view.shared_subviews().len().saturating_sub(in_front)
    }

    /// How long `view` asks to be along the flow.
    pub(super) fn fitting_length(&self, view: &View, breadth: f64) -> f64 {
        match self.flow() {
            Axis::Vertical => view.height_that_fits(breadth),
            Axis::Horizontal => view.size_that_fits(None).width,
        }
    }

    /// Learns the content's breadth and the header's length, and returns what that leaves of `bounds` for the rows.
    pub(super) fn measure_surround(&self, bounds: Rect) -> Rect {
        let (surround, viewport) = (&self.surround, bounds.width);
        let breadth = surround.breadth_for.get().map_or(0.0, |breadth_for| breadth_for(viewport));
        let breadth = clamp_length(breadth).max(viewport);
        surround.breadth.set(breadth);
        self.scroller.update_physics(self.across(), |axis| axis.set_extent(ScrollExtent::new(0.0, breadth, viewport)));
        let header = self.pinned_header().filter(|header| !header.is_hidden());
        let length = header.map_or(0.0, |header| header.scale().align(self.fitting_length(&header, breadth)));
        // The rows keep a pixel, since a list without any room is not laid out.
        surround.pinned_length.set(length.min(bounds.height - 1.0).max(0.0));
        Rect { height: bounds.height - surround.pinned_length.get(), ..bounds }
    }

    /// Moves the header to where the content has scrolled across, and tells the program.
    pub(super) fn place_surround(&self, viewport_breadth: f64) {
        if let Some((view, part)) = self.view().zip(self.surround.to_show.take()) {
            self.show_across(&view, part);
        }
        let (surround, start) = (&self.surround, self.corner().x);
        if let Some(header) = self.pinned_header() {
            header.set_frame(self.turned(Rect::new(-start, 0.0, surround.breadth.get(), surround.pinned_length.get())));
        }
        let visible = start..start + viewport_breadth;
        if surround.visible.replace(visible.clone()) != visible {
            surround.on_visible.get().inspect(|handler| handler(visible));
        }
    }
}
