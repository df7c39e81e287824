//! Making a column as wide as what it shows.

use std::rc::Rc;

use super::columns::Entry;
use super::row::Row;
use super::state::Table;
use super::title::Title;

/// Only the rows in and near the viewport are asked, so it costs the same for any number of rows.
pub(super) fn fit(table: &Table, entry: &Rc<Entry>) {
    let Some(header) = table.header().filter(|_| entry.is_shown()) else { return };
    let title = if header.is_hidden() { 0.0 } else { Title::natural_width(table, entry, &header) };
    let rows = table.rows();
    let cells = rows.iter().filter_map(|view| Some(view.behavior::<Row>()?.natural_width(view, entry)));
    // Snapping the column's edges may take a pixel.
    table.resize(entry, cells.fold(title, f64::max).ceil() + 1.0);
}
