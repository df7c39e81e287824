//! Rows in as many columns as fit.

use std::any::Any;
use std::hash::Hash;

use super::collection_view::CollectionView;
use crate::tree::View;
use crate::view_handle::view_handle;
use crate::views::collection::layouts::GridLayout;

/// A scrolling grid of recycled cells of type `C`, whose columns follow its width. Each cell stands for one of
/// [`CollectionView`]'s rows, and they run from left to right and then down.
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
    /// An empty grid, which calls `make` whenever it has no cell to reuse. Its cells are squares of at least 160,
    /// 8 apart.
    pub fn new(make: impl Fn() -> C + 'static) -> Self {
        Self::with_kinds(|_| (), move |()| make())
    }

    /// An empty grid with several kinds of cell. A row only gets a cell that `make` made for its kind.
    pub fn with_kinds<K: Hash>(kind_of: impl Fn(usize) -> K + 'static, make: impl Fn(K) -> C + 'static) -> Self {
        Self { collection: CollectionView::with_kinds(GridLayout::default(), kind_of, make) }
    }

    /// Uses as many columns as leave each cell `min_width` (at least 8) with `spacing` between them, and widens the
    /// cells to fill the grid. `height` gives a cell's height for its width, clamped as a list's row heights are.
    pub fn set_cell_size(&self, min_width: f64, spacing: f64, height: impl Fn(f64) -> f64 + 'static) {
        self.replace_layout(GridLayout::new(min_width, spacing, height));
    }

    /// The number of columns in the last layout, or 1 if the view has been given [another kind](CollectionView::set_layout).
    pub fn columns(&self) -> usize {
        let geometry = self.collection.state.geometry();
        let grid = (&*geometry.layout as &dyn Any).downcast_ref::<GridLayout>();
        grid.zip(geometry.breadth()).map_or(1, |(grid, breadth)| grid.columns(breadth))
    }
}
