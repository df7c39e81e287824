//! Scrolling to a row, and hearing which rows are coming.

use std::ops::Range;
use std::rc::Rc;

use super::any_collection_view::AnyCollectionView;
use crate::views::collection::rows::RowError;
use crate::views::collection::state::{End, RowAlignment};
use crate::views::scroll::Animation;

/// Scrolling. [`Scrollable`](crate::Scrollable) has the methods that work by offset.
impl AnyCollectionView {
    /// Scrolls `row` into the viewport, starting with the next frame. This is exact even if the rows before it have not
    /// been measured.
    ///
    /// # Errors
    /// If there is no such row.
    pub fn scroll_to_row(&self, row: usize, alignment: RowAlignment, animation: Animation) -> Result<(), RowError> {
        self.check_row(row)?;
        self.change(|state| state.request_scroll_to(row, alignment, animation));
        Ok(())
    }

    /// Sets whether a view that is scrolled to its start stays there when rows are inserted at the start, as an inbox
    /// does. By default the rows on screen stay in place, and the new rows are out of sight above them.
    pub fn set_sticks_to_top(&self, sticks: bool) {
        self.state.sticks_to_top.set(sticks);
    }

    /// Sets whether a view that is scrolled to its end stays there when rows are added, as a log does. If so,
    /// [`set_rows`](crate::CollectionView::set_rows) also starts at the end.
    pub fn set_sticks_to_bottom(&self, sticks: bool) {
        self.state.sticks_to_bottom.set(sticks);
    }

    /// Calls `handler` with rows that have come within four viewports ahead of the scroll, so that you can start
    /// loading their data. It runs during layout, so it cannot start a nested run. Images in cells load early without
    /// it.
    pub fn on_prefetch(&self, handler: impl Fn(Range<usize>) + 'static) {
        self.state.handlers.on_prefetch.set(Rc::new(handler));
    }

    /// Calls `handler` when the last row is within two viewports, so that you can load more rows. It runs from the
    /// loop, in the common modes.
    ///
    /// The handler is called once. It is called again only after the user has scrolled away and back, rows were added
    /// at the end, or the view was reloaded with another number of rows.
    ///
    /// [`set_rows`](crate::CollectionView::set_rows) with the same number of rows also has it called again, but at most once between two
    /// clicks or key presses, and not if the handler itself made that call. A handler that finds no more rows is
    /// therefore not called for ever.
    pub fn on_near_end(&self, handler: impl Fn() + 'static) {
        self.on_near(End::Finish, Rc::new(handler));
    }

    /// Calls `handler` when the first row is within two viewports. The rules are those of
    /// [`on_near_end`](Self::on_near_end).
    pub fn on_near_start(&self, handler: impl Fn() + 'static) {
        self.on_near(End::Start, Rc::new(handler));
    }

    fn on_near(&self, end: End, handler: Rc<dyn Fn()>) {
        let slot = &self.state.handlers.on_near[end as usize];
        // An outer list's `fill` sets the handler at every reload, and the handler may be what asked for that reload.
        let is_renewal = slot.get().is_some() && self.refill().is_some();
        slot.set(handler);
        if !is_renewal {
            self.change(|state| state.lookahead.reported(end).set(false));
        }
    }
}
