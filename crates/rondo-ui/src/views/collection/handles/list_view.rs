//! Rows in one column.

use std::hash::Hash;

use super::collection_view::CollectionView;
use crate::tree::View;
use crate::view_handle::view_handle;
use crate::views::collection::layouts::ListLayout;

/// A scrolling column of rows, or a [strip](CollectionView::set_axis), shown in recycled cells of type `C`. Most methods are [`CollectionView`]'s.
///
/// By default each row is as high as its cell [asks to be](View::height_that_fits) at the list's width. Rows not yet
/// seen count as the mean of those that were. Every height is clamped to between 1 and a million; NaN counts as 1.
///
/// ```
/// # use rondo_ui::{Label, ListView};
/// let list = ListView::new(Label::default);
/// list.set_row_height(32.0);
/// list.set_rows(1_000_000, |label, index| label.set_text(format!("Row {index}")));
/// ```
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
    /// An empty list, which calls `make` whenever it has no cell to reuse.
    pub fn new(make: impl Fn() -> C + 'static) -> Self {
        Self::with_kinds(|_| (), move |()| make())
    }

    /// An empty list with several kinds of cell. A row only gets a cell that `make` made for its kind.
    pub fn with_kinds<K: Hash>(kind_of: impl Fn(usize) -> K + 'static, make: impl Fn(K) -> C + 'static) -> Self {
        Self { collection: CollectionView::with_kinds(ListLayout::measured(), kind_of, make) }
    }

    /// Gives every row the same height, which is the cheapest kind.
    pub fn set_row_height(&self, height: f64) {
        self.replace_layout(ListLayout::uniform(height));
    }

    /// Asks `height_of` for each row's height, as the row nears the viewport and while it is inside.
    pub fn set_row_heights(&self, height_of: impl Fn(usize) -> f64 + 'static) {
        self.replace_layout(ListLayout::varied(height_of));
    }
}
