//! A field's style, passwords, read-only text, and the end of an edit.

use rondo_ui::accesskit::Role;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Button, Dialog, ImeEvent, Key, ListView, Modifiers, PointerButton, Stack, TextField, TextStyle, Theme};

use crate::reader::Reader;
use crate::support::*;

const BY_WORD: Modifiers = if cfg!(target_os = "macos") { Modifiers::ALT } else { Modifiers::CONTROL };

fn focused(text: &str) -> (Harness, TestWindow, TextField) {
    let (harness, field) = (Harness::new(), TextField::new());
    field.set_text(text);
    let window = harness.show(Stack::column().with(&field).with(Button::new("Next")), SIZE);
    field.focus();
    harness.settle();
    (harness, window, field)
}

fn command(window: &TestWindow, letters: &str) {
    letters.chars().for_each(|letter| window.key_with(Key::Character(letter), Modifiers::COMMAND));
}

fn log_ends(field: &TextField) -> Log<String> {
    let log = Log::new();
    field.on_end_editing(log.writer());
    log
}

#[test]
fn a_large_style_makes_the_field_taller_and_outlasts_a_new_theme() {
    let (harness, window, field) = focused("Title");
    let caret = window.text_input_area().unwrap().x;
    field.set_style(TextStyle::new().size(42.0));
    window.set_theme(Theme::new().with_text_size(12.0));
    harness.settle();
    assert!(field.frame().height > 49.0, "{:?}", field.frame());
    assert!(((window.text_input_area().unwrap().x - 10.0) / (caret - 10.0) - 3.0).abs() < 0.2);
    assert_equals_full_repaint(&window, "styled");
}

#[test]
fn a_password_looks_the_same_whatever_it_is() {
    let [one, other, shorter] = ["i i👩‍👩‍👧", "שלוW", "abc"].map(|text| {
        let (harness, window, field) = focused(text);
        field.set_secure(true);
        harness.settle();
        window.screenshot()
    });
    assert!(one == other && one != shorter);
}

#[test]
fn a_password_leaves_the_field_only_through_its_text() {
    let (harness, window, field) = focused("");
    let (clipboard, primary) = (harness.app().clipboard(), harness.app().clipboard().primary_selection().unwrap());
    field.set_secure(true);
    clipboard.set_text(" two").unwrap();
    window.type_text("hunter");
    command(&window, "vacx");
    window.key_with(Key::Insert, Modifiers::CONTROL);
    window.key_with(Key::Delete, Modifiers::SHIFT);
    window.connect_screen_reader();
    harness.settle();
    assert_eq!([field.text(), clipboard.text().unwrap(), primary.text().unwrap()], ["hunter two", " two", ""]);
    assert_eq!((field.selected_text(), window.text_input_area()), (None, None));
    let told = format!("{field:?} {:?} {:?}", window.take_accessibility_updates(), window.labels());
    assert!(told.contains("PasswordInput") && told.contains("••••••••••") && !told.contains("hunter"), "{told}");

    window.key(Key::End);
    window.key_with(Key::Left, BY_WORD);
    harness.settle();
    assert_eq!(field.selection(), 0..0, "its words do not show");
}

#[test]
fn showing_a_password_keeps_the_selection_and_brings_back_nothing_that_was_deleted() {
    let (harness, window, field) = focused("");
    field.set_secure(true);
    window.type_text("old");
    command(&window, "a");
    window.type_text("new");
    harness.settle();
    field.set_selection(1..2);
    field.set_secure(false);
    command(&window, "zz");
    harness.settle();
    assert_eq!([field.text(), field.selected_text().unwrap()], ["new", "e"]);
}

#[test]
fn a_read_only_field_can_be_copied_and_not_changed() {
    let (harness, window, field) = focused("");
    window.type_text("fixed");
    harness.settle();
    field.set_editable(false);
    let ends = log_ends(&field);
    command(&window, "zacxv");
    window.type_text("no");
    window.key(Key::Backspace);
    window.ime(ImeEvent::Commit("no".into()));
    window.click_with((100.0, 16.0), PointerButton::Middle);
    harness.settle();
    assert_eq!([field.text(), harness.app().clipboard().text().unwrap()], ["fixed", "fixed"]);
    assert_eq!(window.text_input_area(), None);
    assert!(Reader::connect(&harness, &window).first(Role::TextInput).is_read_only());
    window.key(Key::Tab);
    harness.settle();
    assert_eq!((field.has_focus(), ends.take()), (false, vec![]));
}

#[test]
fn the_program_selects_whole_characters_and_its_selection_outlasts_taking_the_focus() {
    let (harness, window, field) = focused("e\u{301}té.txt");
    for (asked, given) in [((2, 5), 0..4), ((7, usize::MAX), 7..10), ((6, 3), 6..6)] {
        field.set_selection(asked.0..asked.1);
        assert_eq!(field.selection(), given);
    }
    window.key(Key::Tab);
    harness.settle();
    field.set_selection(0..6);
    field.focus();
    window.type_text("a");
    harness.settle();
    assert_eq!(field.text(), "a.txt");
}

#[test]
fn an_edit_ends_once_by_enter_or_by_leaving_and_not_by_a_menu_or_another_window() {
    let (harness, window, field) = focused("");
    let ends = log_ends(&field);
    window.type_text("a");
    window.click_with((100.0, 16.0), PointerButton::Secondary);
    harness.settle();
    window.click_on("Select All");
    window.lose_focus();
    window.gain_focus();
    harness.settle();
    assert_eq!(ends.take(), [""; 0]);
    for (keys, expected) in [("b\n\t", &["b"][..]), ("\t\t", &["b"]), ("\tc\nd\t", &["c", "cd"])] {
        window.type_text(keys);
        harness.settle();
        assert_eq!(ends.take(), expected, "{keys:?}");
    }
    window.type_text("\te");
    window.request_close();
    harness.settle();
    assert_eq!(ends.take(), ["e"]);
}

#[test]
fn escape_cancels_an_edit_or_else_goes_on_to_the_dialog() {
    for has_handler in [false, true] {
        let (harness, field) = (Harness::new(), TextField::new());
        let (window, events) = (harness.show(Button::new("Behind"), SIZE), log_ends(&field));
        if has_handler {
            let write = events.writer();
            field.on_cancel_editing(move || write("cancelled".into()));
        }
        let _answer = Dialog::<()>::new(&field).show(&window);
        window.type_text("draft");
        window.key(Key::Escape);
        harness.settle();
        assert_eq!(field.has_focus(), has_handler);
        field.resign_focus();
        harness.settle();
        assert_eq!(events.take(), Vec::from_iter(has_handler.then_some("cancelled")));
    }
}

#[test]
fn an_escape_that_nobody_wants_loses_no_edit() {
    let (harness, window, field) = focused("");
    let ends = log_ends(&field);
    window.type_text("kept");
    window.key(Key::Escape);
    window.key(Key::Tab);
    harness.settle();
    assert_eq!(ends.take(), ["kept"]);
}

#[test]
fn a_paste_that_lands_after_the_focus_has_left_ends_the_edit_again() {
    let (harness, window, field) = focused("a");
    let ends = log_ends(&field);
    harness.app().clipboard().set_text("b").unwrap();
    harness.set_clipboard_owner(rondo_ui::testing::ClipboardOwner::Slow(ms(900)));
    command(&window, "v");
    window.click_on("Next");
    harness.settle();
    assert_eq!(ends.take(), ["a", "ab"]);
}

#[test]
fn an_edit_whose_row_is_removed_is_reported_to_no_other_row() {
    let (harness, list, ends) = (Harness::new(), ListView::new(TextField::new), Log::new());
    let write = ends.writer();
    list.set_row_height(32.0);
    list.set_rows(50, move |field, row| {
        let write = write.clone();
        field.set_text("");
        field.on_end_editing(move |text| write((row, text)));
    });
    let window = harness.show(&list, SIZE);
    window.click((50.0, 16.0));
    window.type_text("first");
    window.click((50.0, 48.0));
    window.type_text("second");
    harness.settle();
    list.remove_rows(1..2).unwrap();
    harness.settle();
    assert_eq!(ends.take(), [(0, "first".into())]);
}

#[test]
fn a_drag_that_is_held_past_the_edge_keeps_scrolling() {
    let (harness, window, field) = focused(&"word ".repeat(400));
    window.press((200.0, 16.0));
    window.move_pointer((-30.0, 16.0));
    let selected_after = |milliseconds| {
        harness.advance(ms(milliseconds));
        field.selection().len()
    };
    let (first, second) = (selected_after(200), selected_after(500));
    assert!(second > first + 5, "{first} {second}");
    window.release();
    assert_eq!(selected_after(50), selected_after(500));
    assert_equals_full_repaint(&window, "after the drag");
}
