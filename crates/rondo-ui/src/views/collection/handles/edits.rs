//! Telling a collection view that the app's data has changed.

use std::hash::Hash;
use std::ops::Range;
use std::rc::Rc;

use super::any_collection_view::AnyCollectionView;
use crate::views::collection::cells::CellStatus;
use crate::views::collection::rows::{Edit, KeyHash, RowError, check};
use crate::views::scroll::Animation;

/// Edits. Change your data first, and then call one of these methods to say what has changed.
///
/// An edit calls none of your code, so you may hold a borrow of your data across it. The first row that starts inside
/// the viewport keeps its place on screen, whatever happens above it.
impl AnyCollectionView {
    /// Tells the view that new rows have been inserted, and now have the indices `rows`. They join the section of the
    /// row that they push down.
    ///
    /// # Errors
    /// If `rows` starts past the end, or there would be more than [`MAX_ROWS`](crate::MAX_ROWS).
    pub fn insert_rows(&self, rows: Range<usize>) -> Result<(), RowError> {
        self.change(|state| state.edit(&Edit::Insert(rows)))
    }

    /// Tells the view that `rows` have been removed.
    ///
    /// # Errors
    /// If any of the rows does not exist.
    pub fn remove_rows(&self, rows: Range<usize>) -> Result<(), RowError> {
        self.change(|state| state.edit(&Edit::Remove(rows)))
    }

    /// Tells the view that `rows` have moved, and that the first of them now has the index `to`.
    ///
    /// # Errors
    /// If any of the rows is out of range before or after the move.
    pub fn move_rows(&self, rows: Range<usize>, to: usize) -> Result<(), RowError> {
        self.change(|state| state.edit(&Edit::Move { rows, to }))
    }

    /// Tells the view that the content of `rows` has changed. Their cells are filled and measured again.
    ///
    /// # Errors
    /// If any of the rows does not exist.
    pub fn reload_rows(&self, rows: Range<usize>) -> Result<(), RowError> {
        check(&rows, self.row_count())?;
        self.change(|state| state.reload_rows(rows));
        Ok(())
    }

    /// Tells the view that any row may have changed, and that there are now `count` rows. Use it after sorting or
    /// filtering.
    ///
    /// If the view has [keys](Self::set_row_keys), the cells, the selection and the scroll position follow their items
    /// to their new indices. Otherwise they stay at the same indices. A selected item that is gone is deselected, and
    /// is not selected again if it comes back. A count above [`MAX_ROWS`](crate::MAX_ROWS) is clamped.
    pub fn reload_all(&self, count: usize) {
        self.change(|state| state.reload(count, CellStatus::Reloaded));
    }

    /// Gives each row a key that identifies its item, so that [`reload_all`](Self::reload_all) can find items that have
    /// moved. Rows with equal keys are still separate items, and are assumed to keep their order.
    ///
    /// `key_of` should be quick. It is called:
    ///
    /// - for a row when that row gets a cell;
    /// - when the selection changes, for each selected row (see [`Selection`](crate::Selection) for the limit) and for
    ///   64 rows around the [current row](Self::current_row);
    /// - after a reload, for every row if any known item has moved. That happens at the next layout, or earlier in a
    ///   method that needs the answer, such as [`selection`](Self::selection) or [`with_cell`](crate::CollectionView::with_cell). Hold
    ///   no mutable borrow of your data across such a call.
    pub fn set_row_keys<K: Hash>(&self, key_of: impl Fn(usize) -> K + 'static) {
        let is_first = self.state.handlers.key_of.get().is_none();
        self.state.handlers.key_of.set(Rc::new(move |row| KeyHash::of(key_of(row))));
        self.change(|state| state.has_new_keys.set(true));
        // Stored keys stay until the commit: the data may have changed already, with its reload still to come.
        if is_first {
            self.state.take_selection_keys().ok();
        }
    }

    /// Sets whether later edits and reloads are animated. By default they are not.
    ///
    /// With [`Animation::Animated`], items slide to their new places in a quarter of a second. New items fade in and
    /// removed items fade out, and so do items that move to or from a place far outside the viewport. Sizes are not
    /// animated. Row indices and the selection still change at once, and a press goes to the item that is seen under
    /// it.
    ///
    /// Nothing is animated when the theme reduces motion, or by [`set_rows`](crate::CollectionView::set_rows).
    pub fn set_edit_animation(&self, animation: Animation) {
        self.state.edit_animator.set_animation(animation);
    }
}
