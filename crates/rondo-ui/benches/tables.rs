//! Whether a table of 10 million rows and 1,000 columns costs as little as a small one.

#[path = "support/scale.rs"]
mod scale;
mod support;

use rondo_ui::testing::Harness;
use rondo_ui::{Animation, Column, Point, RowAlignment, ScrollDelta, ScrollPhase, Size, TableView};

use crate::scale::compare_scales;
use crate::support::frame_time;

const ROWS: [usize; 2] = [1000, 10_000_000];
const COLUMNS: usize = 1000;
const FRAMES: usize = 200;

/// Each cell has as many letters whatever the size of the table, so that only the size differs.
fn table(rows: usize, columns: usize) -> TableView {
    let table = TableView::new();
    for column in 0..columns {
        table.add_column(Column::text(format!("Column {column:03}"), move |row| {
            format!("{:03}.{column:03}", row % 1000)
        }));
    }
    table.set_row_count(rows);
    table
}

/// A frame of a sideways scroll at 3000 pixels a second, and one that jumps to the other end of the columns.
fn sideways(rows: usize, columns: usize) -> [f64; 2] {
    let (harness, table) = (Harness::with_system_fonts(), table(rows, columns));
    let window = harness.show(&table, Size::new(1280.0, 800.0));
    window.move_pointer((100.0, 100.0));
    let scrolling = frame_time(&harness, FRAMES, |frame| {
        let direction = if frame < FRAMES / 2 { 1.0 } else { -1.0 };
        window.scroll(ScrollDelta::Pixels(Point::new(50.0 * direction, 0.0)), ScrollPhase::Moved);
    });
    harness.settle();
    let ends = [format!("Column {:03}", columns - 1), "Column 000".into()];
    [scrolling, frame_time(&harness, FRAMES, |frame| table.scroll_to_column(&ends[frame % 2]).unwrap())]
}

fn main() {
    compare_scales(
        "table of 1,000 columns",
        ROWS,
        |rows| table(rows, COLUMNS),
        |table, row| table.scroll_to_row(row, RowAlignment::Bottom, Animation::Immediate).unwrap(),
    );
    let large = sideways(ROWS[1], COLUMNS);
    for (name, small) in [("1,000 rows", sideways(ROWS[0], COLUMNS)), ("60 columns", sideways(ROWS[1], 60))] {
        for (action, (small, large)) in
            ["scroll sideways", "jump sideways"].into_iter().zip(small.into_iter().zip(large))
        {
            let title = format!("table: {action}");
            println!("{title:<42}{small:>7.0} us for {name}{large:>7.0} us for all{:>7.2} times", large / small);
        }
    }
}
