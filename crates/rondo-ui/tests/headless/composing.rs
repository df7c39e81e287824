//! Whatever interrupts an input method keeps its text, once and where it stood.

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Button, CloseResponse, ImeEvent, Key, Stack, TextField, TextView};

use crate::support::*;

const START_OF_FIELD: (f64, f64) = (3.0, 16.0);

fn compose(window: &TestWindow, text: &str) {
    window.ime(ImeEvent::Compose { text: text.into(), cursor: None });
}

fn commit(window: &TestWindow, text: &str) {
    compose(window, "");
    window.ime(ImeEvent::Commit(text.into()));
}

/// A field that has 한, with 글 still being composed, above a button.
fn in_mid_word() -> (Harness, TestWindow, TextField, Button) {
    let (harness, field, save) = (Harness::new(), TextField::new(), Button::new("Save"));
    let window = harness.show(Stack::column().with(&field).with(&save), SIZE);
    field.focus();
    commit(&window, "한");
    compose(&window, "글");
    harness.settle();
    assert_eq!((field.text(), window.discarded_compositions()), ("한".into(), 0));
    (harness, window, field, save)
}

#[test]
fn a_button_and_a_close_request_see_the_whole_word() {
    let ((harness, window, field, save), log) = (in_mid_word(), Log::new());
    let (write, read) = (log.writer(), field.clone());
    save.on_click(move || write(read.text()));
    window.click_on("Save");
    harness.settle();

    let (write, read) = (log.writer(), field.clone());
    window.on_close_request(move || {
        write(read.text());
        CloseResponse::KeepOpen
    });
    field.focus();
    compose(&window, "날");
    window.request_close();
    harness.settle();
    assert_eq!(log.take(), ["한글", "한글날"]);
    assert_eq!(window.discarded_compositions(), 2);
}

#[test]
fn a_click_or_a_touch_in_the_field_keeps_the_text_in_its_place_and_moves_the_caret() {
    let (harness, window, field, _) = in_mid_word();
    window.click(START_OF_FIELD);
    compose(&window, "아");
    harness.advance(ms(600));
    window.touch_down(0, (200.0, 16.0));
    window.touch_up(0);
    window.type_text("!");
    harness.settle();
    assert_eq!((field.text(), window.discarded_compositions()), ("아한글!".into(), 2));
}

#[test]
fn another_app_taking_the_keyboard_keeps_the_text() {
    let (harness, window, field, _) = in_mid_word();
    window.lose_focus();
    compose(&window, "");
    harness.settle();
    assert_eq!((field.text(), window.discarded_compositions()), ("한글".into(), 1));
}

#[test]
fn a_field_whose_input_method_stops_in_mid_word_takes_keys_again() {
    let (harness, window, field, _) = in_mid_word();
    window.ime(ImeEvent::Interrupted);
    window.key(Key::Left);
    window.type_text("x");
    harness.settle();
    assert_eq!(field.text(), "한x글");
}

#[test]
fn an_input_methods_own_late_commit_is_dropped_but_the_same_text_typed_again_is_not() {
    let (harness, window, field, _) = in_mid_word();
    window.click(START_OF_FIELD);
    commit(&window, "글");
    harness.settle();
    assert_eq!(field.text(), "한글");

    compose(&window, "가");
    window.ime(ImeEvent::Interrupted);
    compose(&window, "가");
    commit(&window, "가");
    compose(&window, "나");
    window.ime(ImeEvent::Interrupted);
    harness.advance(ms(1500));
    commit(&window, "나");
    harness.settle();
    assert_eq!(field.text(), "가가나나한글");
}

#[test]
fn a_composition_does_not_follow_the_focus() {
    let (harness, first, second) = (Harness::new(), TextField::new(), TextView::new());
    let window = harness.show(Stack::column().with(&first).with(&second), SIZE);
    first.focus();
    compose(&window, "글");
    harness.settle();
    second.focus();
    commit(&window, "글");
    harness.settle();
    assert_eq!((first.text(), second.text(), window.discarded_compositions()), ("글".into(), String::new(), 1));
}

#[test]
fn text_that_the_program_has_replaced_does_not_come_back() {
    let (harness, window, field, _) = in_mid_word();
    field.set_text("new");
    harness.settle();
    assert_eq!(window.discarded_compositions(), 1);
    window.click(START_OF_FIELD);
    harness.settle();
    assert_eq!((field.text(), window.discarded_compositions()), ("new".into(), 1));
}
