//! The field for searching.

use rondo_ui::accesskit::Role;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Button, ImeEvent, Key, Modifiers, Size, Stack, TextField};

use crate::reader::Reader;
use crate::support::{Log, assert_equals_full_repaint};

fn show(harness: &Harness) -> (TextField, TestWindow, Log<String>) {
    let (field, changes) = (TextField::search(), Log::new());
    field.on_change(changes.writer());
    let window = harness.show(Stack::column().with(&field).with(Button::new("Next")), Size::new(300.0, 100.0));
    (field, window, changes)
}

#[test]
fn the_clear_button_shows_only_with_text_and_its_edit_can_be_undone() {
    let harness = Harness::new();
    let (field, window, changes) = show(&harness);
    assert_eq!(window.labels(), ["Search", "Next"]);
    field.set_text("cats");
    harness.settle();
    window.click_on("Clear");
    harness.settle();
    assert_eq!((changes.take(), field.has_focus()), (vec![String::new()], true));
    assert_eq!(window.labels(), ["Search", "Next"]);
    assert_equals_full_repaint(&window, "cleared");

    window.key_with(Key::Character('z'), Modifiers::COMMAND);
    window.key(Key::Tab);
    harness.settle();
    assert_eq!((field.text().as_str(), window.find("Next").has_focus()), ("cats", true));
    field.set_editable(false);
    assert_eq!(window.find_all("Clear"), []);
}

#[test]
fn escape_clears_the_text_and_then_goes_on_to_the_window() {
    let harness = Harness::new();
    let (field, window, changes) = show(&harness);
    let write = changes.writer();
    window.on_shortcut(Key::Escape, move || write("window".into()));
    field.focus();
    window.type_text("a");
    window.key(Key::Escape);
    window.key(Key::Escape);
    harness.settle();
    assert_eq!(changes.take(), ["a", "", "window"]);

    field.on_cancel_editing(|| {});
    window.type_text("b");
    window.key(Key::Escape);
    harness.settle();
    assert_eq!(field.text(), "b");
}

#[test]
fn clearing_takes_a_composition_too() {
    let harness = Harness::new();
    let (field, window, _) = show(&harness);
    field.focus();
    window.type_text("a");
    window.ime(ImeEvent::Compose { text: "한".into(), cursor: None });
    harness.settle();
    window.click_on("Clear");
    window.type_text("b");
    harness.settle();
    assert_eq!(field.text(), "b");
    assert_eq!(Reader::connect(&harness, &window).first(Role::SearchInput).value().as_deref(), Some("b"));
}
