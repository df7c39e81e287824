//! The methods of a table.

use std::rc::Rc;

use accesskit::Role;

use super::column::Column;
use super::column_state::{ColumnError, ColumnState, Sort};
use super::columns::{Columns, Entry};
use super::fitting::fit;
use super::header::Header;
use super::row::{Row, TableRow};
use super::state::{GridLines, Look, Table};
use crate::geometry::{Point, Rect, clamp_length};
use crate::tree::View;
use crate::view_handle::view_handle;
use crate::views::collection::ListView;

/// Shows rows and [columns](Column) under a header. The user can resize, move and hide columns, and sort by them.
///
/// A table dereferences to a [`ListView`] whose cells are whole rows. Use the methods of
/// [`AnyCollectionView`](crate::AnyCollectionView) for selection, edits, sections and menus. Only the visible columns of the
/// rows in and near the viewport have views.
///
/// ```
/// # use rondo_ui::{Column, TableView};
/// let table = TableView::new();
/// table.add_column(Column::text("Number", |row| row.to_string()));
/// table.add_column(Column::text("Square", |row| row.pow(2).to_string()).flexible(1.0));
/// table.set_row_count(10_000);
/// ```
#[derive(Clone)]
pub struct TableView {
    list: ListView<TableRow>,
    table: Rc<Table>,
}

view_handle!(TableView, list: ListView<TableRow>, table);

impl TableView {
    /// Creates a table with no rows and no columns.
    pub fn new() -> Self {
        let table = Rc::new(Table::default());
        let shared = table.clone();
        let (list, header) = (ListView::new(move || TableRow::new(shared.clone())), Header::view(table.clone()));
        table.list.replace(list.downgrade());
        table.header.replace(header.downgrade());
        list.set_pinned_header(Some(&header));
        list.on_fill(TableRow::show);
        list.on_visible_breadth(crate::bind!(&table, |table, visible_span| table.set_visible_span(visible_span)));
        let this = Self { list, table };
        this.set_content_breadth(crate::bind(&this, Self::prepare_layout));
        this.on_describe(crate::bind!(&this, |this, description| {
            description.set_role(Role::Grid);
            description.set_row_count(this.row_count() + this.table.header_rows());
            description.set_column_count(this.table.shown().entries.len());
        }));
        this.on_describe_row(crate::bind!(&this.table, |table, row, description| {
            description.set_role(Role::Row);
            description.set_row_index(row + table.header_rows());
        }));
        this
    }

    /// Replaces the content with `count` new rows, scrolls to the start and clears the selection.
    ///
    /// To also set up each whole row, for example with a tooltip, call [`set_rows`](crate::CollectionView::set_rows)
    /// instead.
    pub fn set_row_count(&self, count: usize) {
        self.set_rows(count, |_, _| {});
    }

    /// Adds `column` to the right of the others, and returns its [id](Column::id). If that id is already in use, a
    /// number is added to it.
    pub fn add_column(&self, column: Column) -> String {
        self.table.change(|columns| columns.add(column))
    }

    /// Removes a column. Its closures are not called again.
    ///
    /// # Errors
    /// If no column has that `id`.
    pub fn remove_column(&self, id: &str) -> Result<(), ColumnError> {
        let entry = self.entry(id)?;
        self.table.change(|columns| columns.remove(&entry));
        self.table.rows().iter().filter_map(View::behavior::<Row>).for_each(|row| row.forget_column(&entry));
        self.table.set_sort(self.sort().filter(|sort| sort.column != id));
        Ok(())
    }

    /// Returns the ids of all columns from left to right, including the hidden ones.
    pub fn column_ids(&self) -> Vec<String> {
        self.table.columns.borrow().all().iter().map(|entry| entry.id.clone()).collect()
    }

    /// Moves a column to `index` in [`column_ids`](Self::column_ids). An index past the end makes it the last column.
    ///
    /// # Errors
    /// If no column has that `id`.
    pub fn move_column(&self, id: &str, index: usize) -> Result<(), ColumnError> {
        self.change_column(id, |columns, entry| columns.move_to(entry, index))
    }

    /// Hides or shows a column.
    ///
    /// # Errors
    /// If no column has that `id`.
    pub fn set_column_hidden(&self, id: &str, is_hidden: bool) -> Result<(), ColumnError> {
        self.change_column(id, |_, entry| entry.set_hidden(is_hidden))
    }

    /// Resizes a column within its limits, as the user would. `None` restores its initial width, and lets a flexible
    /// column grow again.
    ///
    /// # Errors
    /// If no column has that `id`.
    pub fn set_column_width(&self, id: &str, width: impl Into<Option<f64>>) -> Result<(), ColumnError> {
        let width = width.into();
        self.change_column(id, |_, entry| entry.choose_width(width))
    }

    /// Makes a column just wide enough for its title and for its cells in the rows in and near the viewport. It does
    /// nothing to a hidden column.
    ///
    /// # Errors
    /// If no column has that `id`.
    pub fn fit_column(&self, id: &str) -> Result<(), ColumnError> {
        self.entry(id).map(|entry| fit(&self.table, &entry))
    }

    /// Scrolls sideways just far enough to show a column, at the next layout.
    ///
    /// # Errors
    /// If no column has that `id`.
    pub fn scroll_to_column(&self, id: &str) -> Result<(), ColumnError> {
        self.entry(id).map(|entry| self.table.reveal(entry))
    }

    /// Returns the frame of a column and its title in this view's coordinates, which may lie outside the viewport.
    /// Returns `None` if the column is hidden or does not exist.
    pub fn rect_for_column(&self, id: &str) -> Option<Rect> {
        let place = self.table.place_of(&*self.entry(id).ok()?)?;
        Some(Rect { x: place.left - self.table.visible_span().start, ..place.frame(self.bounds().height) })
    }

    /// Returns the id of the column at `point`, which is in this view's coordinates.
    pub fn column_at(&self, point: Point) -> Option<String> {
        let x = Some(point.x + self.table.visible_span().start).filter(|_| self.bounds().contains(point))?;
        self.table.shown().at(x).map(|entry| entry.id.clone())
    }

    /// Returns the ids of the columns that were at least partly visible at the last layout.
    pub fn visible_columns(&self) -> Vec<String> {
        self.table.shown().entries[self.table.in_sight()].iter().map(|entry| entry.id.clone()).collect()
    }

    /// Returns the sort that the header shows.
    pub fn sort(&self) -> Option<Sort> {
        self.table.sort.borrow().clone()
    }

    /// Sets the sort that the header shows, or clears it. This does not sort your data or call the
    /// [`on_sort`](Self::on_sort) handler.
    ///
    /// # Errors
    /// If no column has that id.
    pub fn set_sort(&self, sort: impl Into<Option<Sort>>) -> Result<(), ColumnError> {
        let sort = sort.into();
        sort.as_ref().map(|sort| self.entry(&sort.column)).transpose()?;
        self.table.set_sort(sort);
        Ok(())
    }

    /// Calls `handler` when the user asks to sort by a [sortable](Column::sortable) column. Sort your data there, and
    /// then call [`reload_all`](crate::AnyCollectionView::reload_all). The handler runs during the click or key press, and
    /// may start a nested run.
    pub fn on_sort(&self, handler: impl Fn(Sort) + 'static) {
        self.table.on_sort.set(Rc::new(handler));
    }

    /// Returns the order, widths and visibility of the columns, and the sort.
    pub fn column_state(&self) -> ColumnState {
        self.table.state()
    }

    /// Restores the columns and the sort from `state`. It calls no handler, so sort your data by [`sort`](Self::sort)
    /// afterwards.
    ///
    /// Ids that no column has are skipped, and a column that `state` does not mention stays as it is.
    pub fn set_column_state(&self, state: &ColumnState) {
        self.table.change(|columns| columns.restore(&state.columns));
        self.table.set_sort(state.sort.clone().filter(|sort| self.entry(&sort.column).is_ok()));
    }

    /// Calls `handler` with the new state after the user has resized, moved, hidden, shown or sorted by a column. A
    /// drag is reported once, when it ends. The handler may start a nested run.
    pub fn on_columns_change(&self, handler: impl Fn(ColumnState) + 'static) {
        self.table.on_columns_change.set(Rc::new(handler));
    }

    /// Sets whether the user can change the order of the columns. The default is `true`.
    pub fn set_columns_movable(&self, are_movable: bool) {
        self.table.has_fixed_order.set(!are_movable);
    }

    /// Hides or shows the header.
    pub fn set_header_hidden(&self, is_hidden: bool) {
        self.table.header().inspect(|header| header.set_hidden(is_hidden));
    }

    /// Sets whether every other row has [`Color::SECONDARY_BACKGROUND`](crate::Color::SECONDARY_BACKGROUND). The
    /// default is `true`.
    pub fn set_striped(&self, is_striped: bool) {
        self.restyle(Look { is_striped, ..self.table.look.get() });
    }

    /// Sets the lines between the cells. By default there are none.
    pub fn set_grid_lines(&self, grid_lines: GridLines) {
        self.restyle(Look { grid_lines, ..self.table.look.get() });
    }

    /// Sets the room to the left and the right of each cell's content. By default it is the theme's spacing.
    pub fn set_cell_padding(&self, padding: f64) {
        self.restyle(Look { padding: Some(clamp_length(padding)), ..self.table.look.get() });
    }

    /// Places the columns in a viewport that is `room` wide, and returns their width.
    fn prepare_layout(&self, room: f64) -> f64 {
        let width = self.table.width_in(room);
        if let Some(part) = self.table.take_part_to_reveal() {
            self.scroll_to_breadth(part);
        }
        width
    }

    fn restyle(&self, look: Look) {
        if self.table.look.replace(look) == look {
            return;
        }
        let strips = self.table.rows().into_iter().chain(self.table.header());
        for view in strips.flat_map(|strip| strip.subviews().into_iter().chain([strip])) {
            View::invalidate_size(&view);
            view.set_needs_layout();
            view.set_needs_display();
        }
    }

    fn entry(&self, id: &str) -> Result<Rc<Entry>, ColumnError> {
        self.table.columns.borrow().find(id)
    }

    fn change_column(&self, id: &str, change: impl FnOnce(&mut Columns, &Rc<Entry>)) -> Result<(), ColumnError> {
        self.entry(id).map(|entry| self.table.change(|columns| change(columns, &entry)))
    }
}

impl Default for TableView {
    fn default() -> Self {
        Self::new()
    }
}
