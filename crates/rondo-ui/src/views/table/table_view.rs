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

/// Rows and [columns](Column) under a header, in which the user can resize, move, hide and sort by columns.
///
/// It is a [`ListView`] of [`TableRow`]s, so selection, keys, edits, sections and menus are
/// [`CollectionView`](crate::CollectionView)'s. Only the columns in sight have cells, as only the rows near it do.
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
    /// A table with no rows and no columns.
    pub fn new() -> Self {
        let table = Rc::new(Table::default());
        let shared = table.clone();
        let (list, header) = (ListView::new(move || TableRow::new(shared.clone())), Header::view(table.clone()));
        table.list.replace(list.downgrade());
        table.header.replace(header.downgrade());
        list.set_pinned_header(Some(&header));
        list.on_fill(TableRow::show);
        list.on_visible_breadth(crate::bind!(&table, |table, sight| table.look_at(sight)));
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

    /// Shows `count` new rows from their start, with nothing selected. To set up each whole row too, with a tooltip
    /// say, call [`set_rows`](crate::CollectionView::set_rows) instead.
    pub fn set_row_count(&self, count: usize) {
        self.set_rows(count, |_, _| {});
    }

    /// Adds `column` to the right of the others, and returns its [id](Column::id). An id that is taken already gets a
    /// number added to it.
    pub fn add_column(&self, column: Column) -> String {
        self.table.change(|columns| columns.add(column))
    }

    /// Takes a column away. Its closures are not called again.
    ///
    /// # Errors
    /// If no column has that `id`, as for all the methods that take one.
    pub fn remove_column(&self, id: &str) -> Result<(), ColumnError> {
        let entry = self.entry(id)?;
        self.table.change(|columns| columns.remove(&entry));
        self.table.rows().iter().filter_map(View::behavior::<Row>).for_each(|row| row.disown(&entry));
        self.table.set_sort(self.sort().filter(|sort| sort.column != id));
        Ok(())
    }

    /// The ids of all columns from left to right, with the hidden ones in their places.
    pub fn column_ids(&self) -> Vec<String> {
        self.table.columns.borrow().all().iter().map(|entry| entry.id.clone()).collect()
    }

    /// Gives a column that `index` in [`column_ids`](Self::column_ids), or the last one.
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

    /// Resizes a column as the user would, within its limits. With `None` it has its own width again.
    ///
    /// # Errors
    /// If no column has that `id`.
    pub fn set_column_width(&self, id: &str, width: impl Into<Option<f64>>) -> Result<(), ColumnError> {
        let width = width.into();
        self.change_column(id, |_, entry| entry.choose_width(width))
    }

    /// Makes a column that is shown as wide as its title, and its cells in the rows that the last layout had in or near
    /// sight.
    ///
    /// # Errors
    /// If no column has that `id`.
    pub fn fit_column(&self, id: &str) -> Result<(), ColumnError> {
        self.entry(id).map(|entry| fit(&self.table, &entry))
    }

    /// Scrolls sideways at the next commit, as little as shows a column.
    ///
    /// # Errors
    /// If no column has that `id`.
    pub fn scroll_to_column(&self, id: &str) -> Result<(), ColumnError> {
        self.entry(id).map(|entry| self.table.reveal(entry))
    }

    /// Where a column lies in this view's coordinates, with its title, if it is shown. That may be out of sight.
    pub fn rect_for_column(&self, id: &str) -> Option<Rect> {
        let place = self.table.place_of(&*self.entry(id).ok()?)?;
        Some(Rect { x: place.left - self.table.sight().start, ..place.frame(self.bounds().height) })
    }

    /// The id of the column at `point`, in this view's coordinates.
    pub fn column_at(&self, point: Point) -> Option<String> {
        let x = Some(point.x + self.table.sight().start).filter(|_| self.bounds().contains(point))?;
        self.table.shown().at(x).map(|entry| entry.id.clone())
    }

    /// The ids of the columns of which the last layout showed any part.
    pub fn visible_columns(&self) -> Vec<String> {
        self.table.shown().entries[self.table.in_sight()].iter().map(|entry| entry.id.clone()).collect()
    }

    /// The order that the header shows.
    pub fn sort(&self) -> Option<Sort> {
        self.table.sort.borrow().clone()
    }

    /// Has the header show that the rows are in this order, or in none, without calling the handler.
    ///
    /// # Errors
    /// If no column has that id.
    pub fn set_sort(&self, sort: impl Into<Option<Sort>>) -> Result<(), ColumnError> {
        let sort = sort.into();
        sort.as_ref().map(|sort| self.entry(&sort.column)).transpose()?;
        self.table.set_sort(sort);
        Ok(())
    }

    /// Calls `handler` when the user asks for another order by a [sortable](Column::sortable) column. Sort the data
    /// there, and call [`reload_all`](crate::CollectionView::reload_all). It may start a nested run.
    pub fn on_sort(&self, handler: impl Fn(Sort) + 'static) {
        self.table.on_sort.set(Rc::new(handler));
    }

    /// The order, the widths and the sorting of the columns, and which are hidden.
    pub fn column_state(&self) -> ColumnState {
        self.table.state()
    }

    /// Restores `state` without calling a handler, so sort the data by [`sort`](Self::sort) afterwards. Ids that no
    /// column has are skipped, and a column that `state` does not know stays as it is.
    pub fn set_column_state(&self, state: &ColumnState) {
        self.table.change(|columns| columns.restore(&state.columns));
        self.table.set_sort(state.sort.clone().filter(|sort| self.entry(&sort.column).is_ok()));
    }

    /// Calls `handler` with the new state after the user has resized, moved, hidden, shown or sorted by a column. A drag
    /// is reported once, when it ends. It may start a nested run.
    pub fn on_columns_change(&self, handler: impl Fn(ColumnState) + 'static) {
        self.table.on_columns_change.set(Rc::new(handler));
    }

    /// Sets whether the user can change the order of the columns, as by default.
    pub fn set_columns_movable(&self, are_movable: bool) {
        self.table.has_fixed_order.set(!are_movable);
    }

    /// Hides or shows the header.
    pub fn set_header_hidden(&self, is_hidden: bool) {
        self.table.header().inspect(|header| header.set_hidden(is_hidden));
    }

    /// Sets whether every other row has [`Color::SECONDARY_BACKGROUND`](crate::Color::SECONDARY_BACKGROUND), as by default.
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
