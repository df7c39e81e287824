//! The part of a collection view that does not depend on the type of its cells.

use std::rc::Rc;

use crate::tree::View;
use crate::view_handle::view_handle;
use crate::views::collection::rows::{RowError, check};
use crate::views::collection::state::Collection;
use crate::views::scroll::{ScrollAxes, Scrollable};

/// A list, a grid or a table, whatever the type of its cells. It has the methods for edits, layout, selection and
/// scrolling.
///
/// Every [`CollectionView`](crate::CollectionView) dereferences to this type, so you need its name only to treat
/// different views alike:
///
/// ```
/// # use rondo_ui::{AnyCollectionView, GridView, ImageView, SelectionMode, TableView};
/// let (grid, table) = (GridView::new(ImageView::new), TableView::new());
/// let both: [&AnyCollectionView; 2] = [&grid, &table];
/// for view in both {
///     view.set_selection_mode(SelectionMode::Multiple);
/// }
/// ```
#[derive(Clone)]
pub struct AnyCollectionView {
    scrollable: Scrollable,
    pub(in crate::views::collection) state: Rc<Collection>,
}

view_handle!(AnyCollectionView, scrollable: Scrollable, state);

impl AnyCollectionView {
    pub(super) fn new(state: Collection) -> Self {
        let state = Rc::new(state);
        let view = View::with_behavior(state.clone());
        Self { scrollable: Scrollable::new(view, &state.scroller, ScrollAxes::Vertical), state }
    }

    /// Returns the number of rows.
    pub fn row_count(&self) -> usize {
        self.state.count()
    }

    /// Shows `view` while there are no rows, for example a label that says "No messages". It replaces any earlier one.
    ///
    /// The view is centred in the viewport at the size that it asks for. If it asks for no size, it fills the viewport.
    ///
    /// # Panics
    /// If `view` cannot become a subview; see [`HierarchyError`](crate::HierarchyError).
    #[track_caller]
    pub fn set_empty_view(&self, view: impl AsRef<View>) {
        self.state.empty_view.take().inspect(View::remove_from_superview);
        self.insert_or_panic(view.as_ref(), 0);
        self.state.empty_view.replace(Some(view.as_ref().clone()));
        self.set_needs_layout();
    }

    /// Changes the state, and asks for a layout.
    pub(in crate::views::collection) fn change<R>(&self, change: impl FnOnce(&Collection) -> R) -> R {
        self.state.version.update(|version| version + 1);
        self.set_needs_layout();
        change(&self.state)
    }

    pub(super) fn check_row(&self, row: usize) -> Result<(), RowError> {
        check(&(row..row.saturating_add(1)), self.row_count())
    }
}
