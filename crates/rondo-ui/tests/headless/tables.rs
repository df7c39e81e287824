//! A table's rows and cells.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rondo_ui::accesskit::{Action, Role, SortDirection as Spoken};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Animation, Button, CollectionView, Color, Column, ColumnError, GridLines, Key, Label, Menu, Modifiers, Point,
    PointerButton, RowAlignment, ScrollDelta, ScrollPhase, SelectionMode, TableRow, TableView, TextField, View, bind,
};

use crate::reader::Reader;
use crate::support::*;

/// The height of the header, and of a row.
pub(crate) const LINE: f64 = 28.0;

/// Columns that are 100 wide and called "c0", "c1" and so on, whose cells say "row.column".
pub(crate) fn numbered(rows: usize, columns: usize) -> TableView {
    let table = TableView::new();
    for column in 0..columns {
        table.add_column(
            Column::text(format!("c{column}"), move |row| format!("{row}.{column}")).width(100.0).sortable(),
        );
    }
    table.set_row_count(rows);
    table
}

pub(crate) fn show(harness: &Harness, table: &TableView) -> TestWindow {
    let window = harness.show(table, SIZE);
    harness.settle();
    window
}

fn scroll_sideways(harness: &Harness, table: &TableView, x: f64) {
    table.scroll_to(Point::new(x, table.scroll_offset().y), Animation::Immediate);
    harness.settle();
}

fn count_views(view: &View) -> usize {
    1 + view.subviews().iter().map(count_views).sum::<usize>()
}

fn has_label(window: &TestWindow, label: &str) -> bool {
    window.labels().iter().any(|each| each == label)
}

#[test]
fn a_huge_table_asks_for_as_few_cells_as_a_small_one() {
    let cost = |rows: usize, columns: usize| {
        let (harness, table, asked) = (Harness::new(), TableView::new(), Rc::new(Cell::new(0)));
        for column in 0..columns {
            let asked = asked.clone();
            let text = move |row| {
                asked.update(|count| count + 1);
                format!("{row}.{column}")
            };
            table.add_column(Column::text(format!("c{column}"), text).width(100.0));
        }
        table.set_row_count(rows);
        let window = show(&harness, &table);
        let opening = (asked.take(), count_views(&table));
        table.scroll_to_column(&format!("c{}", columns - 1)).unwrap();
        table.scroll_to_row(rows - 1, RowAlignment::Bottom, Animation::Immediate).unwrap();
        harness.settle();
        let corner = window.find(&format!("{}.{}", rows - 1, columns - 1)).frame_in_window();
        assert_eq!((corner.right(), corner.bottom()), (SIZE.width, SIZE.height));
        (opening, asked.take(), count_views(&table))
    };
    let small = cost(1000, 20);
    assert_eq!(cost(10_000_000, 1000), small);
    assert_eq!(small.0.0, 4 * 20, "four columns in two viewports of rows");
}

#[test]
fn scrolling_either_way_moves_pixels_and_paints_only_strips() {
    let (harness, table) = (Harness::new(), numbered(1000, 50));
    table.set_grid_lines(GridLines::Both);
    let window = show(&harness, &table);
    window.let_display_scroll();
    window.move_pointer((200.0, 10.0));
    harness.settle();
    for step in [Point::new(10.0, 0.0), Point::new(0.0, 10.0)] {
        let (before, start) = (window.pixels_sent(), table.scroll_offset());
        for frame in 0..30 {
            window.scroll(ScrollDelta::Pixels(step), ScrollPhase::Moved);
            harness.advance(ms(17));
            assert_equals_full_repaint(&window, frame);
        }
        assert_eq!(table.scroll_offset() - start, Point::new(30.0 * step.x, 30.0 * step.y));
        let share = (window.pixels_sent() - before) as f64 / (30.0 * SIZE.width * SIZE.height);
        assert!(share < 0.25, "{share} of the window is painted in each frame of {step:?}");
        harness.settle();
    }
}

#[test]
fn columns_share_the_spare_width_within_their_limits() {
    let (harness, table) = (Harness::new(), TableView::new());
    let column = |title| Column::text(title, |_| "").width(50.0);
    table.add_column(column("fixed"));
    table.add_column(column("one").flexible(1.0));
    table.add_column(column("capped").flexible(9.0).width_limits(0.0..=70.0));
    table.add_column(column("two").flexible(2.0));
    let window = show(&harness, &table);
    let widths = || table.column_ids().iter().map(|id| table.rect_for_column(id).unwrap().width).collect::<Vec<_>>();
    assert_eq!(widths(), [50.0, 110.0, 70.0, 170.0]);
    table.set_column_width("two", 100.0).unwrap();
    assert_eq!(widths(), [50.0, 180.0, 70.0, 100.0]);
    window.resize(rondo_ui::Size::new(100.0, 100.0), 1.0);
    harness.settle();
    assert_eq!(widths(), [50.0, 50.0, 50.0, 100.0]);
    assert_eq!(table.visible_columns(), ["fixed", "one"]);
    assert_eq!(table.column_at(Point::new(60.0, 50.0)).as_deref(), Some("one"));
}

#[test]
fn nonsense_is_clamped_or_refused() {
    let (harness, table) = (Harness::new(), TableView::new());
    let column = || Column::text("same", |_| "text");
    let ids = [
        column().width(f64::NAN).flexible(f64::NAN),
        column().width(f64::INFINITY).flexible(f64::INFINITY),
        column().width_limits(90.0..=-1.0),
    ]
    .map(|column| table.add_column(column));
    assert_eq!(ids, ["same", "same 2", "same 3"]);
    table.set_cell_padding(f64::NAN);
    table.set_row_count(3);
    let window = show(&harness, &table);
    assert_eq!(ids.map(|id| table.rect_for_column(&id).unwrap().width), [32.0, 32_768.0, 90.0]);
    assert_eq!(table.move_column("other", 0), Err(ColumnError::Unknown("other".into())));
    table.move_column("same", usize::MAX).unwrap();
    assert_eq!(table.column_ids(), ["same 2", "same 3", "same"]);
    assert_eq!(table.column_at(Point::new(f64::NAN, 1.0)), None);
    table.column_ids().iter().for_each(|id| table.remove_column(id).unwrap());
    for key in [Key::Tab, Key::Tab, Key::Right, Key::Enter, Key::Menu] {
        window.key(key);
    }
    window.click((10.0, 10.0));
    harness.settle();
    assert!(!has_label(&window, "text"));
}

#[test]
fn a_focused_or_pressed_cell_outlives_a_sideways_scroll() {
    let (harness, table, clicks) = (Harness::new(), numbered(50, 30), Log::new());
    let click = clicks.writer();
    let fill = move |button: &Button, row| {
        let click = click.clone();
        button.set_title(format!("b{row}"));
        button.on_click(move || click(row));
    };
    table.add_column(Column::new("buttons", || Button::new(""), fill));
    table.add_column(Column::new("fields", TextField::new, |field, _| field.set_text("")));
    ["fields", "buttons"].iter().for_each(|id| table.move_column(id, 0).unwrap());
    let window = show(&harness, &table);
    let text = |row| table.with_cell(row, |it| it.with_cell("fields", TextField::text)).flatten();

    window.click((180.0, 2.5 * LINE));
    window.type_text("draft");
    harness.settle();
    scroll_sideways(&harness, &table, 2000.0);
    assert_eq!((text(1), text(2)), (Some("draft".into()), None));
    window.type_text("!");
    harness.settle();
    assert_eq!(text(1).as_deref(), Some("draft!"));
    assert_eq!(table.column_at(Point::new(100.0, 100.0)).as_deref(), Some("fields"), "typing brings it back");

    scroll_sideways(&harness, &table, 0.0);
    window.press((50.0, 3.5 * LINE));
    harness.settle();
    scroll_sideways(&harness, &table, 2000.0);
    table.insert_rows(0..1).unwrap();
    scroll_sideways(&harness, &table, 0.0);
    window.move_pointer(window.find("b3").frame_in_window().center());
    window.release();
    harness.settle();
    assert_eq!(clicks.take(), [3]);
}

#[test]
fn tab_reaches_views_in_columns_out_of_sight_and_hiding_one_leaves_the_focus_with_the_table() {
    let (harness, table) = (Harness::new(), numbered(1, 30));
    ["near", "far"].into_iter().for_each(|id| {
        table.add_column(Column::new(id, move || Button::new(format!("{id} button")), |_, _| {}));
    });
    table.move_column("near", 0).unwrap();
    let window = show(&harness, &table);
    window.find("near button").focus();
    harness.settle();
    window.key(Key::Tab);
    harness.settle();
    assert!(window.find("far button").has_focus());
    assert_eq!(table.visible_columns().last().unwrap(), "far");
    table.set_column_hidden("far", true).unwrap();
    harness.settle();
    assert!(table.has_focus());
}

#[test]
fn a_cell_that_edits_the_rows_is_the_last_to_get_the_old_index() {
    let (harness, table, rows) = (Harness::new(), TableView::new(), Rc::new(RefCell::new(vec!["a", "b", "c"])));
    let data = rows.clone();
    let shrink = bind!(&table, |table, row| {
        if row == 2 {
            data.borrow_mut().pop();
            table.remove_rows(2..3).unwrap();
        }
        ""
    });
    table.add_column(Column::text("edits", shrink));
    table.add_column(Column::text("reads", move |row| rows.borrow()[row]));
    table.set_row_count(3);
    let window = show(&harness, &table);
    assert_eq!((has_label(&window, "b"), has_label(&window, "c")), (true, false));
}

#[test]
fn the_methods_of_collections_work() {
    let (harness, table, log) = (Harness::new(), numbered(0, 8), Log::new());
    let rows: &CollectionView<TableRow> = &table;
    rows.set_rows(100, |row, _| row.set_opacity(0.6));
    rows.set_selection_mode(SelectionMode::Multiple);
    rows.set_section_sizes(&[3, 97]);
    rows.set_section_headers(20.0, Label::default, |label, section| label.set_text(format!("s{section}")));
    rows.set_row_text(|row| row.to_string());
    rows.on_activate(log.writer());
    let write = log.writer();
    rows.on_row_menu(move |row| {
        let write = write.clone();
        Menu::new().action("Open", move || write(row))
    });
    let window = show(&harness, &table);
    scroll_sideways(&harness, &table, 150.0);
    assert_eq!(window.find("s0").frame_in_window().origin(), Point::new(0.0, LINE));
    assert_eq!(window.find("0.2").frame_in_window().origin(), Point::new(50.0, LINE + 20.0));
    assert_eq!(rows.with_cell(0, |row| row.opacity()), Some(0.6));

    window.click((200.0, 2.5 * LINE + 20.0));
    window.key(Key::Down);
    window.key(Key::Enter);
    window.click_with((200.0, 1.5 * LINE + 20.0), PointerButton::Secondary);
    harness.settle();
    window.click_on("Open");
    harness.settle();
    window.type_text("78");
    harness.settle();
    assert_eq!((log.take(), rows.selection().first()), (vec![2, 0], Some(78)));
    assert!(rows.visible_rows().contains(&78));
    assert_eq!(table.scroll_offset().x, 150.0);
}

#[test]
fn rows_can_be_dragged_in_a_table_that_is_scrolled_sideways() {
    let (harness, table, items) = (Harness::new(), TableView::new(), Rc::new(RefCell::new(vec!["a", "b", "c", "d"])));
    for column in 0..300 {
        let items = items.clone();
        table.add_column(Column::text("", move |row| format!("{}{column}", items.borrow()[row])).width(100.0));
    }
    table.set_row_count(4);
    let data = items.clone();
    table.on_reorder(move |reorder| reorder.apply(&mut data.borrow_mut()));
    let window = show(&harness, &table);
    scroll_sideways(&harness, &table, 20_000.0);
    harness.drag_and_drop(&window, (200.0, 1.5 * LINE), (200.0, 4.0 * LINE));
    harness.settle();
    assert_eq!(*items.borrow(), ["b", "c", "a", "d"]);
    assert_eq!(window.find("a201").frame_in_window().origin(), Point::new(100.0, 3.0 * LINE));
}

#[test]
fn editing_begins_in_a_column_that_is_out_of_sight_and_commits_to_the_row_that_the_item_has_then() {
    let (harness, table, log) = (Harness::new(), numbered(20, 10), Log::new());
    let write = log.writer();
    table.add_column(Column::editable("name", |_| "old", move |row, text| write((row, text))));
    table.set_selection_mode(SelectionMode::Single);
    let window = show(&harness, &table);
    window.click((50.0, 3.5 * LINE));
    window.key(Key::Function(2));
    window.type_text("new");
    harness.settle();
    assert_eq!(table.visible_columns().last().unwrap(), "name");
    table.remove_rows(0..1).unwrap();
    window.key(Key::Enter);
    harness.settle();
    assert_eq!(log.take(), [(1, "new".into())]);
}

#[test]
fn editing_begins_where_the_row_was_clicked_and_tab_goes_on_to_the_next_editable_column() {
    let (harness, table, log) = (Harness::new(), numbered(20, 10), Log::new());
    for id in ["third", "second", "first"] {
        let write = log.writer();
        table.add_column(Column::editable(id, |_| "old", move |row, text| write(format!("{id} {row} {text}"))));
    }
    ["second", "first"].iter().for_each(|id| table.move_column(id, 0).unwrap());
    table.set_selection_mode(SelectionMode::Single);
    let window = show(&harness, &table);
    window.click((180.0, 2.5 * LINE));
    for (key, modifiers, text) in [
        (Key::Function(2), Modifiers::NONE, "a"),
        (Key::Tab, Modifiers::NONE, "b"),
        (Key::Tab, Modifiers::SHIFT, ""),
        (Key::Tab, Modifiers::SHIFT, "c"),
        (Key::Enter, Modifiers::NONE, ""),
    ] {
        window.key_with(key, modifiers);
        window.type_text(text);
        harness.settle();
    }
    assert_eq!(log.take(), ["second 1 a", "third 1 b", "first 1 c"]);
    assert!(table.has_focus());
    let refused = table.with_cell(1, |row| row.with_cell("first", TextField::text));
    assert_eq!(refused.flatten().as_deref(), Some("old"));
}

#[test]
fn a_column_that_sizes_rows_does_so_wherever_it_is() {
    let (harness, table) = (Harness::new(), numbered(5, 10));
    let fill = |label: &Label, row| label.set_text("some words ".repeat(4 * row));
    table.add_column(Column::new("notes", || Label::default().wrapping(), fill).sizes_rows());
    let _window = show(&harness, &table);
    let height = |row| table.rect_for_row(row).unwrap().height;
    let narrow = height(1);
    assert!(height(0) == LINE && narrow > 2.0 * LINE, "{narrow}");
    let changes: [(&dyn Fn() -> _, _); 4] = [
        (&|| table.set_column_hidden("notes", true), LINE),
        (&|| table.set_column_hidden("notes", false), narrow),
        (&|| table.scroll_to_column("notes"), narrow),
        (&|| table.set_column_width("notes", 2000.0), LINE),
    ];
    for (change, expected) in changes {
        change().unwrap();
        harness.settle();
        assert_eq!(height(1), expected);
    }
}

#[test]
fn stripes_keep_to_their_indices_and_never_hide_the_selection() {
    let (harness, table) = (Harness::new(), numbered(6, 1));
    table.set_selection_mode(SelectionMode::Single);
    let window = show(&harness, &table);
    let color = |row: usize| window.screenshot().pixels()[(LINE as usize * (row + 1) + 14) * 400 + 300];
    let [plain, striped] = [Color::BACKGROUND, Color::SECONDARY_BACKGROUND].map(pixel);
    table.remove_rows(0..1).unwrap();
    harness.settle();
    assert_eq!([0, 1, 2, 3].map(color), [plain, striped, plain, striped]);
    window.click((300.0, 2.5 * LINE));
    window.move_pointer((300.0, 290.0));
    harness.settle();
    assert_eq!(color(1), pixel(Color::SELECTION));
    table.set_striped(false);
    harness.settle();
    assert_eq!(color(3), plain);
}

#[test]
fn screen_readers_hear_the_true_counts_and_indices() {
    let (harness, table) = (Harness::new(), numbered(5000, 40));
    table.set_column_hidden("c0", true).unwrap();
    let window = show(&harness, &table);
    table.scroll_to(Point::new(2000.0, 3000.0 * LINE), Animation::Immediate);
    harness.settle();
    let mut reader = Reader::connect(&harness, &window);
    let grid = reader.first(Role::Grid);
    assert_eq!((grid.data().row_count(), grid.data().column_count()), (Some(5001), Some(39)));
    assert_eq!(grid.label().as_deref(), cfg!(target_os = "linux").then_some("5001 rows, 39 columns"));
    let cell = reader.all(Role::GridCell).into_iter().find(|cell| cell.label().as_deref() == Some("3002.22")).unwrap();
    assert_eq!((cell.data().row_index(), cell.data().column_index()), (Some(3003), Some(21)));
    let row = cell.parent().unwrap();
    assert_eq!((row.role(), row.data().row_index()), (Role::Row, Some(3003)));
    assert_eq!(row.label().as_deref(), Some("3002.21, 3002.22, 3002.23, 3002.24"));

    reader.request_of_nth(Role::ColumnHeader, 1, Action::Click, None);
    let title = reader.all(Role::ColumnHeader)[1];
    assert_eq!((title.label().as_deref(), title.data().column_index()), (Some("c22"), Some(21)));
    assert_eq!(title.sort_direction(), Some(Spoken::Ascending));
    table.focus();
    window.key(Key::Tab);
    window.key(Key::Right);
    reader.listen();
    assert_eq!(reader.focus().as_deref(), Some("c22"));
}

#[test]
fn a_table_frees_its_views_and_its_removed_columns() {
    let (harness, table, token) = (Harness::new(), numbered(100, 10), Rc::new(()));
    let held = token.clone();
    table.add_column(Column::text("held", move |_| Rc::strong_count(&held).to_string()));
    table.move_column("held", 0).unwrap();
    table.on_sort(bind!(&table, |table, _| table.reload_all(100)));
    let window = show(&harness, &table);
    window.click((50.0, 10.0));
    table.scroll_to_row(99, RowAlignment::Bottom, Animation::Immediate).unwrap();
    harness.settle();
    table.remove_column("held").unwrap();
    harness.settle();
    assert_eq!(Rc::strong_count(&token), 1);
    window.close();
    drop((table, window));
    harness.settle();
    assert_eq!(harness.leaked_views(), []);
}
