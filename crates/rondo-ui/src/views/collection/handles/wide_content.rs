//! What a table adds to a list: content that is wider than the viewport, and a header that never scrolls away.

use std::ops::Range;
use std::rc::Rc;

use super::any_collection_view::AnyCollectionView;
use crate::geometry::clamp_length;
use crate::tree::View;

/// Content that is wider than the viewport. *Breadth* means width in a vertical view, and height in a horizontal one.
impl AnyCollectionView {
    /// Lets the rows be broader than the viewport, so that the view also scrolls on its other axis. Section headers do
    /// not scroll on that axis.
    ///
    /// `breadth_for` runs at each layout. It is given the viewport's breadth and returns the content's; a smaller
    /// answer counts as the viewport's. Call [`set_needs_layout`](View::set_needs_layout) when its answer changes.
    pub fn set_content_breadth(&self, breadth_for: impl Fn(f64) -> f64 + 'static) {
        self.state.scroller.add_bar(self.state.across());
        self.state.wide_content.breadth_for.set(Rc::new(breadth_for));
        self.set_needs_layout();
    }

    /// Returns the part of the content's [breadth](Self::set_content_breadth) that is in the viewport. While the cells
    /// lay out their own subviews, the answer is already that of the coming frame.
    pub fn visible_breadth(&self) -> Range<f64> {
        self.state.wide_content.visible.borrow().clone()
    }

    /// Calls `handler` with the [visible breadth](Self::visible_breadth) when that changes. It runs during layout,
    /// so what it changes shows in the same frame.
    pub fn on_visible_breadth(&self, handler: impl Fn(Range<f64>) + 'static) {
        self.state.wide_content.on_visible.set(Rc::new(handler));
        self.state.wide_content.visible.take();
        self.set_needs_layout();
    }

    /// Scrolls just far enough to show `part` of the content's breadth, at the next layout. The same rows stay visible.
    pub fn scroll_to_breadth(&self, part: Range<f64>) {
        self.state.wide_content.to_show.set(Some(clamp_length(part.start)..clamp_length(part.end)));
        self.set_needs_layout();
    }

    /// Keeps `header` above the visible rows, as a table does with its column titles. `None` removes the header.
    ///
    /// The header is as broad as the content, and as high as it asks to be. A hidden header takes no room. Rows pass
    /// behind the header, so give it a background.
    ///
    /// # Panics
    /// If `header` cannot become a subview; see [`HierarchyError`](crate::HierarchyError).
    #[track_caller]
    pub fn set_pinned_header(&self, header: Option<&View>) {
        let old = self.state.wide_content.pinned.take();
        old.inspect(View::remove_from_superview);
        if let Some(header) = header {
            self.insert_or_panic(header, self.state.index_behind_bars(self));
        }
        self.state.wide_content.pinned.replace(header.cloned());
        self.set_needs_layout();
    }
}
