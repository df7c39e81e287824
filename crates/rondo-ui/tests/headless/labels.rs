//! Labels that can be selected, and labels with links.

use rondo_ui::accesskit::{Action, Role};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Button, Cursor, Dialog, Key, Label, ListView, Modifiers, Point, PointerButton, SelectionMode, Size, Stack, Text,
    TextAlignment, Truncation,
};

use crate::reader::Reader;
use crate::support::*;

fn linked(name: &str) -> Text {
    Text::default().link("Terms", format!("terms/{name}")).span(" and then ", <_>::default()).link("privacy", "privacy")
}

fn drag(window: &TestWindow, from: impl Into<Point>, to: impl Into<Point>) {
    window.press(from);
    window.move_pointer(to);
    window.release();
}

#[test]
fn a_selectable_label_is_selected_and_copied_but_never_changed() {
    let (harness, label) = (Harness::new(), Label::new("one two\nthree").wrapping().selectable());
    let window = harness.show(Stack::column().with(&label), SIZE);
    let clipboard = harness.app().clipboard();
    drag(&window, (0.0, 8.0), (300.0, 8.0));
    window.key_with(Key::Left, Modifiers::SHIFT);
    window.type_text("x");
    window.key(Key::Backspace);
    window.key_with(Key::Character('c'), Modifiers::COMMAND);
    harness.settle();
    assert_eq!([clipboard.text().unwrap(), clipboard.primary_selection().unwrap().text().unwrap()], ["one tw"; 2]);
    assert_eq!((window.cursor(), window.text_input_area()), (Cursor::Text, None));
    assert_equals_full_repaint(&window, "selected");
    for item in ["Select All", "Copy"] {
        window.click_with((20.0, 8.0), PointerButton::Secondary);
        harness.settle();
        assert!(window.find_all("Paste").is_empty());
        window.click_on(item);
        harness.settle();
    }
    assert_eq!(clipboard.text().unwrap(), "one two\nthree");

    label.set_text("one two\nthree");
    assert_eq!(label.selection(), 0..13, "the same text keeps its selection");
    label.set_selectable(false);
    window.move_pointer((21.0, 8.0));
    harness.settle();
    assert_eq!((label.selected_text(), label.has_focus(), window.cursor()), (None, false, Cursor::default()));
}

#[test]
fn being_selectable_changes_neither_a_labels_size_nor_its_pixels() {
    let long = "A path that is/much too long/for its label. ".repeat(4);
    for (text, lines, alignment, truncation) in [
        ("Short", Some(1), TextAlignment::Right, Truncation::End),
        ("שלום Bob", Some(1), TextAlignment::Left, Truncation::End),
        (&long, Some(1), TextAlignment::Start, Truncation::Middle),
        (&long, Some(2), TextAlignment::Center, Truncation::End),
        (&long.repeat(40), None, TextAlignment::Start, Truncation::End),
    ] {
        for scale in [1.0, 1.5] {
            let (harness, label) = (Harness::new(), Label::new(text));
            label.set_line_limit(lines);
            label.set_alignment(alignment);
            label.set_truncation(truncation);
            let window = harness.show(&label, SIZE);
            window.resize(Size::new(301.0, if lines.is_some() { 101.0 } else { 1500.0 }), scale);
            let [plain, selectable, again] = [false, true, false].map(|selectable| {
                label.set_selectable(selectable);
                harness.settle();
                (label.size_that_fits(Some(301.0)), window.screenshot())
            });
            assert!(plain == selectable && plain == again, "{lines:?} {alignment:?} at {scale}");
        }
    }
}

#[test]
fn links_open_by_pointer_keyboard_and_screen_reader() {
    for selectable in [false, true] {
        let (harness, label, opened, next) = (Harness::new(), Label::new(linked("x")), Log::new(), Button::new("Next"));
        label.set_selectable(selectable);
        label.on_link(opened.writer());
        let window = harness.show(Stack::column().with(&label).with(&next), SIZE);
        let mut reader = Reader::connect(&harness, &window);
        window.type_text(if selectable { "\t\t\n\t\n" } else { "\t\n\t\n" });
        reader.listen();
        assert_eq!(reader.focus().unwrap(), "privacy");
        window.key(Key::Tab);
        harness.settle();
        assert!(next.has_focus());
        assert_eq!(opened.take(), ["terms/x", "privacy"]);

        let link = reader.all(Role::Link)[1].bounding_box().unwrap();
        window.click((link.x0 - 8.0, 8.0));
        window.click((link.x0 + 8.0, 8.0));
        harness.settle();
        assert_eq!(window.cursor(), Cursor::PointingHand);
        reader.request(Role::Link, Action::Click, None);
        assert_eq!(opened.take(), ["privacy", "terms/x"]);
        label.set_enabled(false);
        window.click((10.0, 8.0));
        reader.request(Role::Link, Action::Click, None);
        assert_eq!(opened.take(), [""; 0]);
    }
}

fn list_of(harness: &Harness, make: fn() -> Label) -> (ListView<Label>, TestWindow, Log<String>) {
    let (list, opened) = (ListView::new(make), Log::new());
    let write = opened.writer();
    list.set_row_height(ROW_HEIGHT);
    list.set_selection_mode(SelectionMode::Single);
    list.set_rows(1000, move |label, row| {
        label.set_text(if row % 3 == 2 { "No link".into() } else { linked(&row.to_string()) });
        label.on_link(write.clone());
    });
    let window = harness.show(&list, SIZE);
    (list, window, opened)
}

#[test]
fn a_row_keeps_the_clicks_and_keys_that_are_not_for_a_link() {
    let harness = Harness::new();
    let (list, window, opened) = list_of(&harness, Label::default);
    window.click((70.0, 45.0));
    window.key(Key::Down);
    window.click((10.0, 15.0));
    harness.settle();
    assert_eq!((list.selection().first(), list.has_focus(), opened.take()), (Some(2), true, vec!["terms/0".into()]));
    list.set_context_menu(rondo_ui::Menu::new().action("Archive", || {}));
    window.click_with((70.0, 45.0), PointerButton::Secondary);
    harness.settle();
    assert_eq!(window.find_all("Archive").len(), 1);
}

#[test]
fn a_selection_follows_its_row_and_never_shows_in_another() {
    let harness = Harness::new();
    let (list, window, opened) = list_of(&harness, || Label::new("").selectable());
    drag(&window, (0.0, 75.0), (300.0, 75.0));
    harness.settle();
    list.insert_rows(0..3).unwrap();
    harness.settle();
    assert_eq!(list.with_cell(5, Label::selected_text).flatten().unwrap(), "No link");
    list.set_rows(1000, |label, _| label.set_text("No link"));
    harness.settle();
    assert!(list.visible_rows().all(|row| list.with_cell(row, Label::selected_text) == Some(None)));
    assert_eq!(opened.take(), [""; 0]);
    assert_equals_full_repaint(&window, "reused");
}

#[test]
fn a_dialog_opens_with_the_focus_past_its_text() {
    let (harness, button) = (Harness::new(), Button::new("OK"));
    let window = harness.show(Button::new("Behind"), SIZE);
    let content = Stack::column().with(Label::new("Error 12").selectable()).with(Label::new(linked("x"))).with(&button);
    let _answer = Dialog::<()>::new(content).show(&window);
    harness.settle();
    assert!(button.has_focus());
}

#[test]
fn a_selection_in_a_tall_label_shows_and_goes() {
    let (harness, label) = (Harness::new(), Label::new("line\n".repeat(120)).wrapping().selectable());
    let window = harness.show(&label, Size::new(100.0, 2000.0));
    let before = window.screenshot();
    drag(&window, (0.0, 700.0), (90.0, 1200.0));
    harness.settle();
    assert!(window.screenshot() != before);
    assert_equals_full_repaint(&window, "selected");
    label.set_selection(0..0);
    harness.settle();
    assert!(window.screenshot() == before);
}
