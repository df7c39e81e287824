//! The primary selection, and the older keys for the clipboard.

use rondo_ui::testing::{ClipboardOwner, Harness, TestWindow};
use rondo_ui::{Clipboard, Event, Key, Modifiers, PointerButton, Response, Stack, TextField};

use crate::support::*;

fn primary(harness: &Harness) -> Clipboard {
    harness.app().clipboard().primary_selection().unwrap()
}

fn show_field(harness: &Harness, text: &str) -> (TextField, TestWindow) {
    let field = TextField::new();
    field.set_text(text);
    let window = harness.show(Stack::column().with(&field), SIZE);
    (field, window)
}

#[test]
#[cfg(not(target_os = "macos"))]
fn insert_and_delete_copy_paste_and_cut() {
    let harness = Harness::new();
    let (field, window) = show_field(&harness, "abc");
    field.focus();
    window.key(Key::End);
    window.key_with(Key::Left, Modifiers::SHIFT);
    window.key_with(Key::Insert, Modifiers::CONTROL);
    window.key(Key::Home);
    window.key(Key::Insert);
    window.key_with(Key::Insert, Modifiers::SHIFT);
    harness.settle();
    assert_eq!(field.text(), "cabc");
    window.key_with(Key::End, Modifiers::SHIFT);
    window.key_with(Key::Delete, Modifiers::SHIFT);
    harness.settle();
    assert_eq!([field.text(), harness.app().clipboard().text().unwrap()], ["c", "abc"]);
}

#[test]
fn what_the_user_selects_is_offered_and_what_tab_or_the_program_selects_is_not() {
    let harness = Harness::new();
    let (field, window) = show_field(&harness, "one two");
    primary(&harness).set_text("old").unwrap();
    window.key(Key::Tab);
    harness.settle();
    field.select_all();
    harness.settle();
    assert_eq!(primary(&harness).text().unwrap(), "old");
    window.key_with(Key::Character('a'), Modifiers::COMMAND);
    harness.settle();
    assert_eq!(primary(&harness).text().unwrap(), "one two");
    (0..2).for_each(|_| window.click((15.0, 16.0)));
    window.click_with((300.0, 16.0), PointerButton::Middle);
    harness.settle();
    assert_eq!([field.text(), primary(&harness).text().unwrap()], ["one twoone", "one"]);
    assert_eq!(harness.app().clipboard().text().unwrap(), "");
}

#[test]
fn keys_wait_for_a_slow_middle_click() {
    let harness = Harness::new();
    let (field, window) = show_field(&harness, "end");
    primary(&harness).set_text("start").unwrap();
    harness.set_clipboard_owner(ClipboardOwner::Slow(ms(900)));
    window.click_with((2.0, 16.0), PointerButton::Middle);
    window.type_text("-");
    harness.advance(ms(800));
    assert_eq!(field.text(), "end");
    harness.settle();
    assert_eq!(field.text(), "start-end");
}

#[test]
fn a_drag_is_asked_for_its_text_once_however_long_it_rests() {
    let (harness, asked) = (Harness::new(), Log::new());
    let ask = asked.writer();
    let view = Scripted::default().event(move |view, event| {
        if let Event::PointerDragged(pointer) = *event {
            let ask = ask.clone();
            view.offer_primary_selection(move |_| {
                ask(pointer.position.x);
                Some("dragged".into())
            });
        }
        Response::Handled
    });
    let view = view.view();
    let window = harness.show(&view, SIZE);
    window.press((0.0, 0.0));
    for x in [10.0, 20.0, 30.0] {
        window.move_pointer((x, 0.0));
        harness.advance(ms(300));
    }
    window.release();
    harness.next_frame();
    assert_eq!((asked.take(), primary(&harness).text().unwrap()), (vec![30.0], "dragged".into()));

    view.offer_primary_selection(|_| Some("no input".into()));
    harness.settle();
    view.offer_primary_selection(|_| None);
    harness.settle();
    assert_eq!(primary(&harness).text().unwrap(), "no input");
}
