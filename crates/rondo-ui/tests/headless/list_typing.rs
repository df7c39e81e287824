//! Typing in a list: to go to a row, and to edit one in place.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Button, Cursor, Key, ListView, SelectionMode, Sizing, Stack, TextField};

use crate::support::*;

#[test]
fn typing_goes_to_the_next_row_that_starts_so() {
    const NAMES: [&str; 6] = ["Mars", "Élan", "mercury", "New York", "Newark", "Moon"];
    let harness = Harness::new();
    let (list, window) = show_list(&harness, NAMES.len());
    list.set_selection_mode(SelectionMode::Single);
    list.set_row_text(|row| NAMES[row]);
    let steps = [("m", 0), ("m", 2), ("mm", 0), ("MO", 5), ("newa", 4), ("new y", 3), ("é", 1), ("zm", 1), (" ", 1)];
    for (typed, expected) in steps {
        window.type_text(typed);
        harness.advance(ms(1100));
        assert_eq!(list.selection(), (expected..expected + 1).into(), "{typed}");
    }
}

#[test]
fn a_search_of_a_million_rows_is_spread_over_frames_and_enter_waits_for_it() {
    let (harness, opened, asked) = (Harness::new(), Log::new(), Rc::new(Cell::new(0)));
    let ((list, window), counter) = (show_list(&harness, 1_000_000), asked.clone());
    list.set_selection_mode(SelectionMode::Single);
    list.on_activate(opened.writer());
    list.set_row_text(move |row| {
        counter.update(|count| count + 1);
        match row {
            500_000 => "yak",
            999_999 => "zebra",
            _ => "ant",
        }
    });
    window.type_text("ze");
    harness.next_frame();
    assert!(asked.get() < 150_000 && list.selection().is_empty());
    harness.settle();
    assert_eq!((list.selection().first(), list.visible_rows().end, asked.get()), (Some(999_999), 1_000_000, 1_000_000));
    harness.advance(ms(1100));
    window.type_text("y");
    window.key(Key::Enter);
    harness.settle();
    assert_eq!(opened.take(), [500_000]);
}

struct Files {
    names: Rc<RefCell<Vec<String>>>,
    list: ListView<(Stack, TextField)>,
    other: Button,
    window: TestWindow,
}

impl Files {
    fn show(harness: &Harness, make: fn() -> TextField) -> Self {
        let names = Rc::new(RefCell::new((0..50).map(|row| format!("file {row}")).collect::<Vec<_>>()));
        let (data, other) = (names.clone(), Button::new("Other"));
        let list = ListView::new(move || {
            let field = make();
            (Stack::row().with_sized(&field, Sizing::Fixed(200.0)), field)
        });
        list.set_row_height(ROW_HEIGHT);
        list.set_selection_mode(SelectionMode::Single);
        list.set_rows(50, move |(_, field), row| {
            let names = data.clone();
            field.set_text(&data.borrow()[row]);
            field.on_end_editing(move |name| names.borrow_mut()[row] = name);
        });
        let window = harness.show(Stack::column().with_sized(&list, Sizing::Grow(1.0)).with(&other), SIZE);
        Self { names, list, other, window }
    }

    /// The saved name, the shown one, and whether it is being edited.
    fn state(&self, harness: &Harness, row: usize) -> (String, String, bool) {
        harness.settle();
        assert_equals_full_repaint(&self.window, "editing");
        let (text, has_focus) = self.list.with_cell(row, |(_, field)| (field.text(), field.has_focus())).unwrap();
        (self.names.borrow()[row].clone(), text, has_focus)
    }
}

#[test]
fn f2_or_enter_edits_a_row_and_enter_escape_or_leaving_ends_that() {
    for make in [TextField::inline, TextField::new] {
        let harness = Harness::new();
        let files = Files::show(&harness, make);
        let (list, window) = (&files.list, &files.window);
        window.click((300.0, 45.0));
        for (begin, typed, end, saved) in [
            (Key::Function(2), "one", Some(Key::Enter), "one"),
            (Key::Enter, "two", Some(Key::Escape), "one"),
            (Key::Enter, "three", None, "three"),
        ] {
            window.key(begin);
            window.type_text(typed);
            [Key::Down, Key::Down, Key::Up].into_iter().for_each(|key| window.key(key));
            let (_, shown, is_editing) = files.state(&harness, 1);
            assert_eq!((&*shown, is_editing, list.selection().first()), (typed, true, Some(1)));
            end.map_or_else(|| files.other.focus(), |key| window.key(key));
            assert_eq!(files.state(&harness, 1), (saved.into(), saved.into(), false));
            assert_eq!(list.has_focus(), end.is_some());
        }
    }
}

#[test]
fn an_inline_field_is_a_label_until_it_is_edited() {
    let (harness, opened) = (Harness::new(), Log::new());
    let files = Files::show(&harness, TextField::inline);
    let (list, window) = (&files.list, &files.window);
    window.click((20.0, 75.0));
    assert!(!files.state(&harness, 2).2);
    assert_eq!((list.selection().first(), window.cursor()), (Some(2), Cursor::default()));
    window.click((20.0, 75.0));
    assert!(files.state(&harness, 2).2, "a double click edits where nothing is to be opened");
    window.key(Key::Escape);
    list.on_activate(opened.writer());
    window.key(Key::Enter);
    window.key(Key::Tab);
    harness.settle();
    assert_eq!((opened.take(), files.other.has_focus()), (vec![2], true));
}

#[test]
fn an_edit_that_the_program_begins_follows_its_item() {
    let harness = Harness::new();
    let files = Files::show(&harness, TextField::inline);
    assert!(files.list.edit_row(50).is_err());
    files.list.edit_row(40).unwrap();
    for typed in ["new ", "name"] {
        files.names.borrow_mut().remove(0);
        files.list.remove_rows(0..1).unwrap();
        harness.settle();
        files.window.type_text(typed);
        harness.settle();
    }
    files.window.key(Key::Enter);
    assert_eq!(files.state(&harness, 38), ("new name".into(), "new name".into(), false));
    assert!(files.list.visible_rows().contains(&38) && files.list.has_focus());
}

#[test]
fn tab_passes_a_list_that_neither_scrolls_nor_selects() {
    for (rows, mode, stops) in
        [(3, SelectionMode::None, false), (99, SelectionMode::None, true), (3, SelectionMode::Single, true)]
    {
        let harness = Harness::new();
        let (list, window) = show_list(&harness, rows);
        list.set_selection_mode(mode);
        window.key(Key::Tab);
        harness.settle();
        assert_eq!(list.has_focus(), stops);
    }
}
