//! Fields, labels and text views inside dialogs, popovers and lists, as an app combines them.

use rondo_ui::accesskit::{Action, Role};
use rondo_ui::testing::Harness;
use rondo_ui::{
    Button, Dialog, Key, Label, ListView, Modifiers, Point, PointerButton, Popover, Stack, Text, TextField, TextView,
};

use crate::reader::Reader;
use crate::support::*;

fn numbered(lines: usize) -> String {
    (0..lines).map(|line| format!("Line {line} {}\n", "and more ".repeat(line % 17))).collect()
}

#[test]
fn a_password_in_a_dialog_is_pasted_by_its_menu_and_submitted() {
    let (harness, field, events) = (Harness::new(), TextField::new(), Log::new());
    let window = harness.show(Button::new("Behind"), SIZE);
    field.set_secure(true);
    field.set_placeholder("Password");
    let dialog = Dialog::<()>::new(Stack::column().with(Label::new("Error 535").selectable()).with(&field));
    let (handle, write) = (dialog.handle(), events.writer());
    field.on_end_editing(events.writer());
    field.on_submit(move |text| {
        write(format!("submitted {text}"));
        handle.dismiss();
    });
    let _answer = dialog.show(&window);
    harness.app().clipboard().set_text("secret").unwrap();
    window.type_text("my ");
    window.key(Key::Menu);
    harness.settle();
    window.click_on("Paste");
    window.key(Key::Enter);
    harness.settle();
    assert_eq!(events.take(), ["my secret", "submitted my secret"]);
    assert_eq!(window.labels(), ["Behind"]);
}

#[test]
fn the_links_of_a_recycled_cell_are_those_of_its_new_row() {
    let (harness, list, opened) = (Harness::new(), ListView::new(|| Label::default().selectable()), Log::new());
    let write = opened.writer();
    list.set_row_height(ROW_HEIGHT);
    list.set_rows(1000, move |label, row| {
        label.set_text(Text::default().link(format!("Sender {row}"), row.to_string()).span(" wrote", <_>::default()));
        label.on_link(write.clone());
    });
    let window = harness.show(&list, SIZE);
    harness.settle();
    let mut reader = Reader::connect(&harness, &window);
    window.press((2.0, 15.0));
    window.move_pointer((200.0, 15.0));
    window.release();
    window.wheel(60.0);
    reader.listen();
    window.key_with(Key::Character('c'), Modifiers::COMMAND);
    window.click((10.0, 15.0));
    reader.listen();
    let row = list.row_at(Point::new(10.0, 15.0)).unwrap();
    assert!(row > 100 && list.visible_rows().all(|row| list.with_cell(row, Label::selected_text) == Some(None)));
    assert_eq!(
        (opened.take(), harness.app().clipboard().text().unwrap()),
        (vec![row.to_string()], "Sender 0 wrote".into())
    );
    let name = reader.first(Role::Link).label().unwrap();
    reader.request(Role::Link, Action::Click, None);
    assert_eq!(format!("Sender {}", opened.take()[0]), name);
    assert_equals_full_repaint(&window, "recycled");
    window.close();
    drop((list, reader));
    assert_eq!(harness.leaked_views(), []);
}

#[test]
fn a_text_view_in_a_popover_keeps_it_open_through_its_menu_and_a_drag_outside() {
    let (harness, button, notes) = (Harness::new(), Button::new("Notes"), TextView::new());
    let window = harness.show(Stack::column().with(&button), SIZE);
    let popover = Popover::new(&notes);
    popover.show(&button);
    window.type_text(&"note\n".repeat(20));
    harness.settle();
    let middle = notes.frame_in_window().center();
    window.press(middle);
    window.move_pointer((2.0, 2.0));
    harness.advance(ms(2000));
    window.release();
    window.click_with(middle, PointerButton::Secondary);
    harness.settle();
    assert_eq!((notes.selection().start, notes.visible_range().start), (0, 0));
    window.click_on("Cut");
    harness.settle();
    assert_eq!((popover.is_open(), notes.has_focus(), notes.text()), (true, true, "\nnote\n".into()));
    assert_equals_full_repaint(&window, "cut");
    window.key(Key::Escape);
    harness.settle();
    assert!(!popover.is_open());
}

#[test]
fn a_middle_click_pastes_at_the_pointer_of_a_scrolled_text_view() {
    let (harness, label, view) = (Harness::new(), Label::new("PASTED").selectable(), TextView::new());
    view.set_text(numbered(5000));
    view.set_selection(0..4);
    let window = harness.show(Stack::column().with(&label).with(&view), SIZE);
    (0..2).for_each(|_| window.click((10.0, 8.0)));
    window.move_pointer((30.0, 70.0));
    window.wheel(400.0);
    harness.settle();
    let (top, byte) =
        (view.visible_range().start, view.byte_at(view.convert_point_from_window(Point::new(30.0, 70.0)).unwrap()));
    window.click_with((30.0, 70.0), PointerButton::Middle);
    harness.settle();
    assert!(top > 10_000 && view.visible_range().start == top);
    assert_eq!((view.text().find("PASTED"), view.selection()), (Some(byte), byte + 6..byte + 6));
    assert_equals_full_repaint(&window, "pasted");
}

#[test]
fn a_screen_reader_changes_nothing_that_shows_while_text_scrolls() {
    let [alone, read] = [false, true].map(|has_reader| {
        let (harness, view) = (Harness::new(), TextView::new());
        view.set_text(numbered(5000));
        let window = harness.show(&view, SIZE);
        view.scroll_to_range(200_000..200_000);
        window.move_pointer(MIDDLE);
        harness.settle();
        if has_reader {
            window.connect_screen_reader();
        }
        [0.0, -3.0, -5.0, 4.0, -1.0].map(|notches| {
            window.wheel(notches);
            harness.settle();
            assert_equals_full_repaint(&window, notches);
            (view.visible_range(), view.caret_rect(view.visible_range().start))
        })
    });
    assert_eq!(alone, read);
}
