//! Making a collection view, giving it rows, and reaching its cells.

use std::hash::Hash;
use std::marker::PhantomData;
use std::rc::Rc;

use super::any_collection_view::AnyCollectionView;
use crate::tree::{Refill, View};
use crate::view_handle::view_handle;
use crate::views::collection::cells::{CellState, CellStatus, Cells};
use crate::views::collection::layouts::CollectionLayout;
use crate::views::collection::state::Collection;

/// A scrolling view that shows any number of rows, placed by a [`CollectionLayout`].
///
/// [`ListView`](crate::ListView), [`GridView`](crate::GridView) and [`TableView`](crate::TableView) dereference to this
/// type, and this type to [`AnyCollectionView`], so they have the methods of both. Use it directly to choose another
/// layout:
///
/// ```
/// # use rondo_ui::{CollectionView, JustifiedLayout, Label};
/// let view = CollectionView::new(JustifiedLayout::new(120.0, 4.0, |_row| 1.5), Label::default);
/// view.set_rows(100_000, |label, row| label.set_text(format!("Photo {row}")));
/// ```
///
/// The view does not hold your data. It knows how many rows there are, and shows each row in a *cell*: a view of type
/// `C` that your `make` function creates and your `fill` function sets up. Only the rows in and near the viewport have
/// cells, and a cell that scrolls away is reused for another row.
///
/// When your data changes, call an edit method such as [`insert_rows`](AnyCollectionView::insert_rows). Edit methods call none of
/// your code. The cells are made, filled and measured during the next layout, so `make` and `fill` cannot start a
/// nested run, such as a modal dialog.
///
/// A cell stays with the item that it shows, and so do its focus and any unsaved text. When the item gets another
/// index, the cell is filled again before any event reaches it. A handler that `fill` sets may therefore capture the
/// index.
pub struct CollectionView<C> {
    any: AnyCollectionView,
    cell: PhantomData<fn(&C)>,
}

view_handle!(CollectionView<C>, any: AnyCollectionView; cell);

impl<C> Clone for CollectionView<C> {
    fn clone(&self) -> Self {
        Self { any: self.any.clone(), cell: PhantomData }
    }
}

/// Rows and cells.
impl<C: AsRef<View> + 'static> CollectionView<C> {
    /// Creates an empty view whose rows `layout` places. `make` is called during layout when there is no cell to reuse.
    pub fn new(layout: impl CollectionLayout, make: impl Fn() -> C + 'static) -> Self {
        Self::with_kinds(layout, |_| (), move |()| make())
    }

    /// Creates an empty view with several kinds of cell. `kind_of` gives the kind of a row, and `make` creates a cell
    /// of a kind. A cell is reused only for rows of its own kind.
    pub fn with_kinds<K: Hash>(
        layout: impl CollectionLayout,
        kind_of: impl Fn(usize) -> K + 'static,
        make: impl Fn(K) -> C + 'static,
    ) -> Self {
        let state = Collection::new(Cells::new(kind_of, make), Rc::new(layout));
        Self { any: AnyCollectionView::new(state), cell: PhantomData }
    }

    /// Replaces the content with `count` new rows, scrolls to the start and clears the selection. To keep the scroll
    /// position and the selection, use [`reload_all`](AnyCollectionView::reload_all) instead.
    ///
    /// `fill` sets a cell up for a row. It runs during layout, and also just before an event reaches a cell that is out
    /// of date. It must set everything that differs between rows, because the cell may have shown another row before.
    /// A count above [`MAX_ROWS`](crate::MAX_ROWS) is clamped, with a warning in the log.
    ///
    /// A list inside another list's cell can call this from that cell's `fill`. If the cell is being
    /// [filled again for the same item](View::refill), the inner list is only reloaded, and keeps its scroll position
    /// and its selection.
    pub fn set_rows(&self, count: usize, fill: impl Fn(&C, usize) + 'static) {
        self.state.cells.set_fill(fill);
        self.change(|state| match self.refill() {
            Some(Refill::Moved) if count == state.count() => state.reload(count, CellStatus::Moved),
            Some(_) => state.reload(count, CellStatus::Reloaded),
            None => state.reset(count),
        });
    }

    /// Calls `inspect` with the cell of `row`, and returns its result. Returns `None` if the row has no cell now.
    ///
    /// After a reload this may call the [key function](AnyCollectionView::set_row_keys).
    pub fn with_cell<R>(&self, row: usize, inspect: impl FnOnce(&C) -> R) -> Option<R> {
        self.state.follow_keys().ok()?;
        self.state.cells.get(row)?.cell().map(inspect)
    }

    /// Calls `visit` with each cell that shows a row now, and with that row. This includes cells just outside the
    /// viewport.
    pub fn for_each_cell(&self, mut visit: impl FnMut(&C, usize)) {
        self.state.follow_keys().ok();
        for (_, holder) in self.state.cells.placed() {
            if let Some((cell, row)) = holder.cell().zip(holder.item()) {
                visit(cell, row);
            }
        }
    }

    /// Calls `handler` with a cell and its row just before each call of the `fill` function.
    ///
    /// [`set_rows`](Self::set_rows) does not replace this handler. A view that is built on a list, as a table is, can
    /// use it to set up its own part of each cell and leave `fill` to the app.
    pub fn on_fill(&self, handler: impl Fn(&C, usize) + 'static) {
        self.state.cells.on_fill.set(Rc::new(move |cell, row| _ = cell.downcast_ref().map(|cell| handler(cell, row))));
    }

    /// Calls `handler` with a cell and its state after each fill, and whenever its row starts or stops being selected
    /// or hovered. The handler runs during layout, so it cannot start a nested run.
    pub fn on_cell_state(&self, handler: impl Fn(&C, CellState) + 'static) {
        self.state.cells.set_state_handler(handler);
        self.set_needs_layout();
    }
}
