//! Rows of ten equal columns, with zebra stripes and grid lines.

use rondo_ui::{Color, Label, ListView, Rect, TextStyle, View};

use crate::lines::Lines;

const COLUMNS: usize = 10;
const PADDING: f64 = 6.0;

struct Row(View, [Label; COLUMNS]);

impl Row {
    fn new() -> Self {
        let row = View::new();
        let labels = std::array::from_fn(|index| {
            let column = move |row: Rect| {
                let edge = |index: usize| (row.width * index as f64 / COLUMNS as f64).round();
                Rect { x: edge(index), width: edge(index + 1) - edge(index), ..row }
            };
            let label = Label::styled("", TextStyle::new().size(13.0));
            row.place(&label, move |row| column(row).inset(PADDING, 0.0));
            row.place(rule(), move |row| Rect { x: column(row).right() - 1.0, width: 1.0, ..row });
            label
        });
        row.place(rule(), |row| row.split_top(row.height - 1.0).1);
        Self(row, labels)
    }
}

fn rule() -> View {
    let rule = View::new();
    rule.set_background(Color::SEPARATOR);
    rule
}

impl AsRef<View> for Row {
    fn as_ref(&self) -> &View {
        &self.0
    }
}

pub(crate) fn new(lines: Lines) -> View {
    let list = ListView::new(Row::new);
    list.set_row_height(24.0);
    list.set_rows(lines.count(), move |Row(view, labels), row| {
        view.set_background([Color::CLEAR, Color::SECONDARY_BACKGROUND][row % 2]);
        labels.iter().zip(lines.fields(row)).for_each(|(label, field)| label.set_text(field));
    });
    View::clone(&list)
}
