//! Rows in one column.

use std::hash::Hash;

use super::collection_view::CollectionView;
use crate::tree::View;
use crate::view_handle::view_handle;
use crate::views::collection::layouts::ListLayout;

/// A scrolling column of rows, each shown in a reusable cell of type `C`. Most of its methods are those of
/// [`CollectionView`] and [`AnyCollectionView`](crate::AnyCollectionView), to which it dereferences.
///
/// ```
/// # use rondo_ui::{Label, ListView};
/// let list = ListView::new(Label::default);
/// list.set_row_height(32.0);
/// list.set_rows(1_000_000, |label, index| label.set_text(format!("Row {index}")));
/// ```
///
/// By default each row is as high as its cell [asks to be](View::height_that_fits) at the list's width. Rows that have
/// not been shown yet are assumed to have the mean height of those that have. Every height is clamped to between 1 and
/// a million, and NaN counts as 1.
pub struct ListView<C> {
    collection: CollectionView<C>,
}

view_handle!(ListView<C>, collection: CollectionView<C>);

impl<C> Clone for ListView<C> {
    fn clone(&self) -> Self {
        Self { collection: self.collection.clone() }
    }
}

impl<C: AsRef<View> + 'static> ListView<C> {
    /// Creates an empty list. `make` is called during layout when there is no cell to reuse.
    pub fn new(make: impl Fn() -> C + 'static) -> Self {
        Self::with_kinds(|_| (), move |()| make())
    }

    /// Creates an empty list with several kinds of cell. `kind_of` gives the kind of a row, and `make` creates a cell
    /// of a kind. A cell is reused only for rows of its own kind.
    pub fn with_kinds<K: Hash>(kind_of: impl Fn(usize) -> K + 'static, make: impl Fn(K) -> C + 'static) -> Self {
        Self { collection: CollectionView::with_kinds(ListLayout::measured(), kind_of, make) }
    }

    /// Gives every row the same height. This is the cheapest way to size rows, and makes the scrollbar exact.
    pub fn set_row_height(&self, height: f64) {
        self.replace_layout(ListLayout::uniform(height));
    }

    /// Gives each row the height that `height_of` returns for it. The function runs during layout: once as a row nears
    /// the viewport, and in every layout while the row is visible. The list stores 8 bytes for each row that it has
    /// asked about.
    pub fn set_row_heights(&self, height_of: impl Fn(usize) -> f64 + 'static) {
        self.replace_layout(ListLayout::varied(height_of));
    }
}
