//! Rows in as many columns as fit.

use std::any::Any;
use std::hash::Hash;

use super::collection_view::CollectionView;
use crate::tree::View;
use crate::view_handle::view_handle;
use crate::views::collection::layouts::GridLayout;

/// A scrolling grid of reusable cells of type `C`, with as many columns as fit its width. Most of its methods are those
/// of [`CollectionView`] and [`AnyCollectionView`](crate::AnyCollectionView), to which it dereferences.
///
/// A "row" in those methods means one cell of the grid. The cells run from left to right and then down.
///
/// ```
/// # use rondo_ui::{GridView, Label};
/// let grid = GridView::new(Label::default);
/// grid.set_cell_size(120.0, 8.0, |width| width * 0.75);
/// grid.set_rows(10_000, |label, index| label.set_text(format!("Tile {index}")));
/// ```
pub struct GridView<C> {
    collection: CollectionView<C>,
}

view_handle!(GridView<C>, collection: CollectionView<C>);

impl<C> Clone for GridView<C> {
    fn clone(&self) -> Self {
        Self { collection: self.collection.clone() }
    }
}

impl<C: AsRef<View> + 'static> GridView<C> {
    /// Creates an empty grid of square cells that are at least 160 wide and 8 apart. `make` is called during layout
    /// when there is no cell to reuse.
    pub fn new(make: impl Fn() -> C + 'static) -> Self {
        Self::with_kinds(|_| (), move |()| make())
    }

    /// Creates an empty grid with several kinds of cell. `kind_of` gives the kind of a row, and `make` creates a cell
    /// of a kind. A cell is reused only for rows of its own kind.
    pub fn with_kinds<K: Hash>(kind_of: impl Fn(usize) -> K + 'static, make: impl Fn(K) -> C + 'static) -> Self {
        Self { collection: CollectionView::with_kinds(GridLayout::default(), kind_of, make) }
    }

    /// Sets the size of the cells. The grid uses as many columns as fit when each cell is `min_width` wide (at least 8)
    /// and cells are `spacing` apart. It then widens the cells to fill its width.
    ///
    /// `height` is given a cell's width during layout, and returns its height. Heights are clamped as in a
    /// [`ListView`](crate::ListView).
    pub fn set_cell_size(&self, min_width: f64, spacing: f64, height: impl Fn(f64) -> f64 + 'static) {
        self.replace_layout(GridLayout::new(min_width, spacing, height));
    }

    /// Returns the number of columns at the last layout, or 1 if the grid has been given [another kind of
    /// layout](crate::AnyCollectionView::set_layout).
    pub fn columns(&self) -> usize {
        let geometry = self.collection.state.geometry();
        let grid = (&*geometry.layout as &dyn Any).downcast_ref::<GridLayout>();
        grid.zip(geometry.breadth()).map_or(1, |(grid, breadth)| grid.columns(breadth))
    }
}
