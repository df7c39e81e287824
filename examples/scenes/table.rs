//! Rows of ten equal columns, with zebra stripes and grid lines.

use std::rc::Rc;

use rondo_ui::{Column, GridLines, TableView, Text, TextStyle, View};

use crate::lines::Lines;

const COLUMNS: usize = 10;

pub(crate) fn new(lines: Lines) -> View {
    let (table, lines) = (TableView::new(), Rc::new(lines));
    for index in 0..COLUMNS {
        let lines = lines.clone();
        let column = Column::text("", move |row| Text::from(lines.fields(row).nth(index).unwrap_or_default()));
        table.add_column(column.width(0.0).flexible(1.0).text_style(TextStyle::new().size(13.0)));
    }
    table.set_header_hidden(true);
    table.set_grid_lines(GridLines::Both);
    table.set_cell_padding(6.0);
    table.set_row_height(24.0);
    table.set_row_count(lines.count());
    View::clone(&table)
}
