//! What the pointer and the keys do in a table's header, and saving the result.

use rondo_loop::Mode;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Animation, Column, ColumnError, ColumnState, Cursor, Key, Modifiers, Point, PointerButton, Rect, SavedColumn,
    SelectionMode, Sort, SortDirection, TableView, Theme, Transform, View,
};

use crate::support::*;
use crate::tables::{numbered, show};

const Y: f64 = 14.0;

fn width(table: &TableView, id: &str) -> f64 {
    table.rect_for_column(id).unwrap().width
}

fn watch(table: &TableView) -> Log<ColumnState> {
    let log = Log::new();
    table.on_columns_change(log.writer());
    log
}

fn drag_and_hold(harness: &Harness, window: &TestWindow, from: f64, to: f64) {
    window.press((from, Y));
    harness.advance(ms(20));
    window.move_pointer((to, Y));
    harness.advance(ms(40));
}

#[test]
fn a_click_asks_for_sorting_in_turns() {
    let (harness, table, sorts) = (Harness::new(), numbered(10, 1), Log::new());
    table.add_column(Column::text("date", |_| "").sortable_from(SortDirection::Descending));
    table.add_column(Column::text("plain", |_| ""));
    table.set_selection_mode(SelectionMode::Single);
    table.set_selection(3..4).unwrap();
    table.on_sort(sorts.writer());
    let (window, changes) = (show(&harness, &table), watch(&table));
    for x in [50.0, 50.0, 150.0, 280.0, 380.0] {
        window.click((x, Y));
        harness.settle();
    }
    let (up, down) = (SortDirection::Ascending, SortDirection::Descending);
    assert_eq!(sorts.take(), [Sort::new("c0", up), Sort::new("c0", down), Sort::new("date", down)]);
    assert_eq!((changes.take().len(), table.selection().first()), (3, Some(3)));

    window.press((50.0, Y));
    window.move_pointer((50.0, 100.0));
    window.release();
    harness.settle();
    let before = window.screenshot();
    table.set_sort(Sort::new("date", up)).unwrap();
    harness.settle();
    assert_ne!(window.screenshot(), before);
    assert_eq!(sorts.take(), []);
}

#[test]
fn an_edge_resizes_within_limits_in_tracking_and_escape_takes_it_back() {
    let (harness, table) = (Harness::new(), numbered(10, 3));
    let (window, changes) = (show(&harness, &table), watch(&table));
    window.move_pointer((102.0, Y));
    harness.settle();
    assert_eq!(window.cursor(), Cursor::ResizeHorizontal);
    drag_and_hold(&harness, &window, 102.0, 142.0);
    assert_eq!((window.find("0.1").frame_in_window().x, mode(&harness)), (140.0, Mode::TRACKING));
    window.move_pointer((-50.0, Y));
    harness.advance(ms(40));
    assert_eq!((width(&table, "c0"), changes.take().len()), (32.0, 0));
    window.move_pointer((62.0, Y));
    window.release();
    harness.settle();
    assert_eq!(changes.take().iter().map(|state| state.columns[0].width).collect::<Vec<_>>(), [Some(60.0)]);
    assert_eq!((table.sort(), mode(&harness)), (None, Mode::DEFAULT));

    drag_and_hold(&harness, &window, 160.0, 260.0);
    window.key(Key::Escape);
    window.move_pointer((270.0, Y));
    window.release();
    harness.settle();
    assert_eq!((table.column_state().columns[1].width, changes.take().len()), (None, 0));
}

#[test]
fn an_edge_stays_under_the_pointer_behind_a_flexible_column() {
    let (harness, table) = (Harness::new(), numbered(10, 2));
    table.add_column(Column::text("flexible", |_| "").width(50.0).flexible(1.0));
    table.move_column("flexible", 0).unwrap();
    let window = show(&harness, &table);
    drag_and_hold(&harness, &window, 300.0, 330.0);
    assert_eq!(table.rect_for_column("c0").unwrap().right(), 330.0);
    window.release();
    harness.settle();
    assert_eq!(["flexible", "c0", "c1"].map(|id| width(&table, id)), [170.0, 130.0, 100.0]);
}

#[test]
fn a_double_click_on_an_edge_fits_the_column_as_code_can_out_of_sight() {
    let (harness, table) = (Harness::new(), numbered(10, 8));
    let long = |row| if row == 4 { "the longest text of all the rows" } else { "short" };
    ["near", "far"].into_iter().for_each(|id| _ = table.add_column(Column::text(id, long)));
    table.add_column(Column::editable("editable", long, |_, _| {}));
    table.move_column("near", 0).unwrap();
    let window = show(&harness, &table);
    window.double_tap((120.0, Y));
    ["far", "editable"].iter().for_each(|id| table.fit_column(id).unwrap());
    harness.settle();
    let fitted = (rondo_ui::Label::new(long(4)).size_that_fits(None).width + 16.0).ceil() + 1.0;
    assert_eq!(["near", "far", "editable"].map(|id| width(&table, id)), [fitted; 3]);
}

#[test]
fn dragging_a_title_moves_its_column() {
    let (harness, table) = (Harness::new(), numbered(10, 4));
    let (window, changes) = (show(&harness, &table), watch(&table));
    drag_and_hold(&harness, &window, 30.0, 210.0);
    assert_eq!((window.find("c0").frame_in_window().x, window.find("0.0").frame_in_window().x), (180.0, 200.0));
    assert_equals_full_repaint(&window, "while lifted");
    window.release();
    harness.settle();
    assert_eq!(table.column_ids(), ["c1", "c2", "c0", "c3"]);
    assert_eq!((window.find("c0").frame_in_window().x, changes.take().len(), table.sort()), (200.0, 1, None));

    drag_and_hold(&harness, &window, 350.0, 40.0);
    assert_eq!(table.column_ids()[0], "c3");
    window.lose_focus();
    harness.settle();
    window.release();
    window.gain_focus();
    table.set_columns_movable(false);
    drag_and_hold(&harness, &window, 350.0, 40.0);
    window.release();
    harness.settle();
    assert_eq!(table.column_ids(), ["c1", "c2", "c0", "c3"]);
    assert_eq!(changes.take(), []);
}

#[test]
fn a_title_that_is_held_at_the_edge_scrolls_the_table() {
    let (harness, table) = (Harness::new(), numbered(10, 12));
    let window = show(&harness, &table);
    drag_and_hold(&harness, &window, 50.0, 399.0);
    harness.advance(ms(5000));
    window.release();
    harness.settle();
    assert_eq!((table.column_ids()[11].as_str(), table.scroll_offset()), ("c0", Point::new(800.0, 0.0)));
}

#[test]
fn the_header_works_under_a_transform_and_follows_the_theme() {
    let (harness, page, table) = (Harness::new(), View::new(), numbered(10, 3));
    page.place(&table, |bounds| bounds);
    table.set_transform(Transform::scale(0.5, 0.5));
    table.set_theme(Theme::new().with_text_size(20.0));
    let window = harness.show(&page, SIZE);
    window.resize(SIZE, 1.5);
    harness.settle();
    let at = |x| table.convert_point_to_window(Point::new(x, Y));
    harness.drag(&window, at(100.0), at(160.0), ms(100));
    harness.drag(&window, at(300.0), at(20.0), ms(100));
    harness.settle();
    assert_eq!(table.column_ids(), ["c2", "c0", "c1"]);
    assert_eq!((width(&table, "c0"), table.rect_for_row(1)), (160.0, Some(Rect::new(0.0, 80.0, 400.0, 40.0))));
    assert_equals_full_repaint(&window, "at half its size");
}

#[test]
fn the_menu_hides_and_shows_columns_but_never_the_last() {
    let (harness, table) = (Harness::new(), numbered(10, 2));
    table.add_column(Column::text("extra", |_| "more").hidden());
    let (window, changes) = (show(&harness, &table), watch(&table));
    let choose = |title: &str| {
        window.click_with((390.0, Y), PointerButton::Secondary);
        harness.settle();
        window.click(window.find_all(title).last().unwrap().frame_in_window().center());
        harness.settle();
        table.visible_columns()
    };
    assert_eq!(choose("c0"), ["c1"]);
    assert_eq!(choose("extra"), ["c1", "extra"]);
    assert_eq!(choose("c1"), ["extra"]);
    assert_eq!(choose("extra"), ["extra"]);
    assert_eq!(changes.take().len(), 3);
}

#[test]
fn keys_do_all_that_the_pointer_does() {
    let (harness, table) = (Harness::new(), numbered(100, 20));
    let (window, changes) = (show(&harness, &table), watch(&table));
    table.scroll_to(Point::new(500.0, 300.0), Animation::Immediate);
    table.focus();
    harness.settle();
    let press = |key, modifiers| {
        window.key_with(key, modifiers);
        harness.settle();
    };
    press(Key::Tab, Modifiers::NONE);
    assert_eq!(table.scroll_offset(), Point::new(500.0, 300.0));
    press(Key::Left, Modifiers::NONE);
    press(Key::Enter, Modifiers::NONE);
    assert_eq!((table.sort().unwrap().column.as_str(), table.scroll_offset()), ("c4", Point::new(400.0, 300.0)));
    press(Key::Right, Modifiers::SHIFT);
    assert_eq!(width(&table, "c4"), 110.0);
    press(Key::End, Modifiers::COMMAND);
    press(Key::Left, Modifiers::COMMAND);
    assert_eq!(table.visible_columns(), ["c17", "c18", "c4", "c19"]);
    window.type_text("=");
    harness.settle();
    assert!(width(&table, "c4") < 70.0);
    assert_eq!(changes.take().len(), 5);
    press(Key::Menu, Modifiers::NONE);
    press(Key::Down, Modifiers::NONE);
    press(Key::Enter, Modifiers::NONE);
    assert_eq!(table.rect_for_column("c0"), None);
}

#[test]
fn the_state_survives_as_text_and_a_change_of_the_columns() {
    let (_harness, old) = (Harness::new(), numbered(0, 3));
    let odd = " a \"title\"\\n\nof two lines ";
    old.add_column(Column::text(odd, |_| ""));
    old.move_column("c2", 0).unwrap();
    old.set_column_width("c0", 77.5).unwrap();
    old.set_column_hidden("c1", true).unwrap();
    old.set_sort(Sort::new(odd, SortDirection::Descending)).unwrap();
    let state: ColumnState = old.column_state().to_string().parse().unwrap();
    assert_eq!(state, old.column_state());

    let new = TableView::new();
    new.add_column(Column::text("c0", |_| "").width_limits(90.0..=200.0));
    new.add_column(Column::text("added", |_| ""));
    new.add_column(Column::text("c1", |_| "").always_shown());
    new.add_column(Column::text("c2", |_| ""));
    new.set_column_state(&state);
    assert_eq!(
        new.column_state().to_string(),
        "shown auto \"c2\"\nshown auto \"added\"\nshown 90 \"c0\"\nshown auto \"c1\"\n"
    );

    new.set_column_state(&"shown NaN \"c0\"\r\n\nhidden 1 \"c0\"".parse().unwrap());
    assert_eq!(width(&new, "c0"), 120.0);
    assert_eq!("shown auto \"a\"\nshown wide \"b\"".parse::<ColumnState>(), Err(ColumnError::Malformed { line: 2 }));
}

/// Apps store this text, so every later version must go on reading it.
#[test]
fn the_text_of_a_state_never_changes() {
    let text = r#"shown auto "Name"
hidden 77.5 "a "b" \\ c\nd"
sort descending "Name"
"#;
    let columns = vec![
        SavedColumn { id: "Name".into(), width: None, is_hidden: false },
        SavedColumn { id: "a \"b\" \\ c\nd".into(), width: Some(77.5), is_hidden: true },
    ];
    let state = ColumnState { columns, sort: Some(Sort::new("Name", SortDirection::Descending)) };
    assert_eq!(state.to_string(), text);
    assert_eq!(text.parse(), Ok(state));
    let ascending: ColumnState = "sort ascending \"\"".parse().unwrap();
    assert_eq!(ascending.sort, Some(Sort::new("", SortDirection::Ascending)));
}
