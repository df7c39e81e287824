//! Going through pages and lists with a screen reader.

use rondo_ui::accesskit::Role;
use rondo_ui::testing::Harness;
use rondo_ui::{
    Button, Checkbox, Key, Label, ListView, Rect, ScrollAxes, ScrollView, SelectionMode, Sizing, Stack, View,
};

use crate::reader::Reader;
use crate::support::{Log, SIZE, show_list};

fn page(top: impl AsRef<View>) -> ScrollView {
    ScrollView::new(Stack::column().with(top).with_sized(View::new(), Sizing::Fixed(2000.0)), ScrollAxes::Vertical)
}

#[test]
fn a_page_is_called_by_its_first_words_unless_the_app_has_named_it() {
    let (harness, form, terms) = (
        Harness::new(),
        page(Stack::column().with(Label::new("Account")).with(Button::new("Inside"))),
        page(Label::new("Terms of use\nFirst")),
    );
    let content = View::new();
    content.place(Button::new("Before"), |_| Rect::new(0.0, 0.0, 100.0, 32.0));
    content.place(&form, |_| Rect::new(0.0, 50.0, 200.0, 200.0));
    content.place(&terms, |_| Rect::new(200.0, 50.0, 200.0, 200.0));
    let window = harness.show(&content, SIZE);
    harness.settle();
    let mut reader = Reader::connect(&harness, &window);
    let tab = |reader: &mut Reader<'_>| {
        window.key(Key::Tab);
        reader.listen();
        reader.focus().unwrap()
    };
    assert_eq!([(); 4].map(|()| tab(&mut reader)), ["Before", "Account", "Inside", "Terms of use"]);

    form.set_accessibility_label("Form");
    assert_eq!([(); 3].map(|()| tab(&mut reader)), ["Before", "Form", "Inside"]);
}

#[test]
fn the_keys_read_a_list_that_does_not_select_row_by_row() {
    let (harness, opened) = (Harness::new(), Log::new());
    let (list, window) = show_list(&harness, 100);
    list.set_selection_mode(SelectionMode::None);
    list.on_activate(opened.writer());
    let mut reader = Reader::connect(&harness, &window);
    let mut press = |key| {
        window.key(key);
        reader.listen();
        reader.focus().unwrap()
    };
    let heard = [Key::Down, Key::Down, Key::End, Key::Up, Key::Enter].map(&mut press);
    assert_eq!(heard, ["Row 0", "Row 1", "Row 99", "Row 98", "Row 98"]);
    assert_eq!((list.visible_rows(), list.selection().len(), opened.take()), (90..100, 0, vec![98]));
}

#[test]
fn a_growing_list_does_not_interrupt_the_reader() {
    let harness = Harness::new();
    let (list, window) = show_list(&harness, 100);
    list.set_selection_mode(SelectionMode::None);
    list.set_sticks_to_bottom(true);
    list.scroll_to_row(99, rondo_ui::RowAlignment::Nearest, rondo_ui::Animation::Immediate).unwrap();
    harness.settle();
    let mut reader = Reader::connect(&harness, &window);
    for keys in [0, 1] {
        (0..keys).for_each(|_| window.key(Key::End));
        reader.listen();
        let before = (reader.focus(), reader.tree.state().focus_id());
        for _ in 0..5 {
            list.insert_rows(list.row_count()..list.row_count() + 20).unwrap();
            reader.listen();
            assert_eq!((reader.focus(), reader.tree.state().focus_id()), before);
        }
        assert_eq!(list.visible_rows().end, list.row_count());
    }
}

#[test]
fn a_row_that_the_keys_reach_from_a_control_in_another_is_announced() {
    let (harness, list) = (Harness::new(), ListView::new(|| Button::new("")));
    list.set_row_height(40.0);
    list.set_selection_mode(SelectionMode::Single);
    list.set_rows(3, |button, row| button.set_title(format!("Row {row}")));
    let window = harness.show(&list, SIZE);
    let mut reader = Reader::connect(&harness, &window);
    for key in [Key::Tab, Key::Down, Key::Tab] {
        window.key(key);
        reader.listen();
    }
    assert_eq!((reader.tree.state().focus().unwrap().role(), window.take_announcements().len()), (Role::Button, 0));
    window.key(Key::Down);
    reader.listen();
    assert_eq!(window.take_announcements(), ["Row 1"]);
}

#[test]
fn a_row_tells_of_a_checkbox_that_is_not_checked() {
    let (harness, list) = (Harness::new(), ListView::new(|| Checkbox::new("Done")));
    list.set_rows(2, |checkbox, row| checkbox.set_checked(row == 0));
    let window = harness.show(&list, SIZE);
    let reader = Reader::connect(&harness, &window);
    let names: Vec<_> = reader.all(Role::ListItem).iter().filter_map(|row| row.label()).collect();
    assert_eq!(names, ["Done", "Done not checked"]);
}
