//! What a screen reader finds and can do, through the library that AccessKit's own adapters use.

use std::rc::Rc;

use rondo_ui::accesskit::{Action, ActionData, ActionRequest, Role, Toggled};
use rondo_ui::testing::Harness;
use rondo_ui::{
    Alert, Behavior, Button, Checkbox, Description, Key, Label, Menu, ProgressBar, SelectionMode, Size, Slider, Stack,
    TextField, View,
};

use crate::reader::Reader;
use crate::support::*;

#[test]
fn nothing_is_described_until_a_reader_connects_or_after_it_leaves() {
    struct Watched(Box<dyn Fn(())>);
    impl Behavior for Watched {
        fn describe(&self, _: &View) -> Option<Description> {
            self.0(());
            None
        }
    }
    let (harness, asked, label) = (Harness::new(), Log::new(), Label::new("One"));
    let window = harness
        .show(Stack::row().with(&label).with(View::with_behavior(Rc::new(Watched(Box::new(asked.writer()))))), SIZE);
    let is_asked = |text| {
        label.set_text(text);
        harness.settle();
        !asked.take().is_empty()
    };
    assert!(!is_asked("Two"));
    window.connect_screen_reader();
    assert!(is_asked("Three"));
    window.disconnect_screen_reader();
    assert!(!is_asked("Four"));
}

#[test]
fn every_control_can_be_read_and_worked() {
    let (harness, clicks) = (Harness::new(), Log::new());
    let (button, slider, field, bar) =
        (Button::new("Go"), Slider::new(0.0..=10.0), TextField::new(), ProgressBar::new());
    let record = clicks.writer();
    button.on_click(move || record(()));
    slider.set_step(2.0);
    field.set_accessibility_label("Name");
    let page = Stack::column()
        .with(Label::new("Form"))
        .with(&button)
        .with(Checkbox::new("On"))
        .with(slider)
        .with(&field)
        .with(&bar);
    let window = harness.show(page, SIZE);
    window.resize(SIZE, 2.0);
    harness.settle();
    let mut reader = Reader::connect(&harness, &window);
    assert_eq!(reader.first(Role::Label).value().unwrap(), "Form");
    assert_eq!(reader.first(Role::Button).bounding_box().unwrap().y0, 2.0 * button.frame_in_window().y);

    reader.request(Role::Button, Action::Click, None);
    reader.request(Role::CheckBox, Action::Click, None);
    reader.request(Role::Slider, Action::SetValue, Some(ActionData::NumericValue(4.2)));
    reader.request(Role::Slider, Action::Increment, None);
    assert_eq!((clicks.take().len(), reader.first(Role::CheckBox).toggled()), (1, Some(Toggled::True)));
    assert_eq!(reader.first(Role::Slider).numeric_value(), Some(6.0));

    reader.request(Role::TextInput, Action::Focus, None);
    reader.request(Role::TextInput, Action::SetValue, Some(ActionData::Value("Zoë Ó".into())));
    assert_eq!(
        (reader.focus().unwrap(), reader.first(Role::TextInput).document_range().text()),
        ("Name".into(), "Zoë Ó".into())
    );
    let mut selection = *reader.first(Role::TextInput).data().text_selection().unwrap();
    selection.anchor.character_index = 2;
    reader.request(Role::TextInput, Action::SetTextSelection, Some(ActionData::SetTextSelection(selection)));
    assert_eq!(field.selected_text().unwrap(), "ë Ó");

    bar.set_progress(0.5);
    button.set_enabled(false);
    assert_eq!(reader.listen(), 2);
    assert!(
        reader.first(Role::Button).is_disabled() && reader.first(Role::ProgressIndicator).numeric_value() == Some(50.0)
    );
}

#[test]
fn a_dialog_stands_alone_and_takes_the_focus() {
    let harness = Harness::new();
    let window = harness.show(Checkbox::new("Behind"), SIZE);
    let mut reader = Reader::connect(&harness, &window);
    let _answer = Alert::new("Saved").show(&window);
    reader.listen();
    assert!(reader.all(Role::CheckBox).is_empty() && reader.first(Role::Dialog).label().unwrap() == "Saved");
    assert_eq!(reader.focus().unwrap(), "OK");
    reader.request(Role::Button, Action::Click, None);
    assert_eq!((reader.all(Role::CheckBox).len(), reader.all(Role::Dialog).len()), (1, 0));
}

#[test]
fn a_huge_list_shows_the_rows_in_sight_in_order_and_can_be_walked() {
    let harness = Harness::new();
    let (list, window) = show_list(&harness, 100_000_000);
    list.set_selection_mode(SelectionMode::Single);
    let mut reader = Reader::connect(&harness, &window);
    assert_eq!(reader.first(Role::ListBox).data().size_of_set(), Some(100_000_000));
    for _ in 0..5 {
        reader.request(Role::ListBox, Action::ScrollDown, None);
    }
    let rows = reader.all(Role::ListBoxOption);
    let places: Vec<_> = rows.iter().map(|row| row.data().position_in_set().unwrap()).collect();
    assert!(
        places.len() < 60
            && places[0] > 0
            && places.is_sorted()
            && list.visible_rows().all(|row| places.contains(&row))
    );
    assert!(rows.iter().zip(&places).all(|(row, place)| row.label() == Some(format!("Row {place}"))));

    reader.request(Role::ListBoxOption, Action::Click, None);
    assert_eq!(list.selection().first(), Some(places[0]));
    window.key(Key::End);
    reader.listen();
    assert_eq!(reader.focus().unwrap(), "Row 99999999");
    assert_eq!(reader.tree.state().focus().unwrap().is_selected(), Some(true));
}

#[test]
fn each_item_has_its_own_node_and_a_request_for_a_former_one_is_dropped() {
    let (harness, activated) = (Harness::new(), Log::new());
    let (list, window) = show_list(&harness, 1000);
    list.set_selection_mode(SelectionMode::Single);
    list.on_selection_change(activated.writer());
    let mut reader = Reader::connect(&harness, &window);
    let mut names = std::collections::HashMap::new();
    for key in [Key::End, Key::Home, Key::End, Key::Home] {
        window.key(key);
        reader.listen();
        for row in reader.all(Role::ListBoxOption) {
            assert_eq!(*names.entry(row.locate()).or_insert(row.label()), row.label());
        }
    }
    let place = reader.tree.state().focus().unwrap().locate();
    list.insert_rows(0..1).unwrap();
    reader.listen();
    assert_eq!(reader.tree.state().focus().unwrap().locate(), place, "the node moves with its item");

    activated.take();
    let (target_node, target_tree) = reader.all(Role::ListBoxOption)[5].locate();
    list.set_rows(1000, |label, _| label.set_text("Other"));
    window.request_action(ActionRequest { action: Action::Click, target_tree, target_node, data: None });
    harness.settle();
    assert_eq!(activated.take(), []);
}

#[test]
fn a_menu_item_is_chosen_wherever_it_lies() {
    // The submenu covers its menu, and most of its items are scrolled away.
    let (harness, log, page) = (Harness::new(), Log::new(), View::new());
    let window = harness.show(&page, Size::new(160.0, 200.0));
    let numbers = |range: std::ops::Range<usize>| {
        range.fold(Menu::new(), |menu, number| {
            let record = log.writer();
            menu.action(number.to_string(), move || record(number))
        })
    };
    let mut reader = Reader::connect(&harness, &window);
    for (item, chosen) in [(0, 0), (32, 31)] {
        numbers(0..2).submenu("More", numbers(2..40)).open(&page);
        reader.listen();
        reader.request_of_nth(Role::MenuItem, 2, Action::Click, None);
        assert_eq!(reader.focus().as_deref(), Some("2"));
        reader.request_of_nth(Role::MenuItem, item, Action::Click, None);
        assert_eq!((log.take(), window.layers().len()), (vec![chosen], 0));
    }
}

#[test]
fn a_row_gives_its_own_menu_and_the_list_that_of_the_current_row() {
    let (harness, log) = (Harness::new(), Log::new());
    let ((list, window), record) = (show_list(&harness, 100), log.writer());
    list.set_selection_mode(SelectionMode::Single);
    list.set_selection(1..2).unwrap();
    list.on_row_menu(move |row| {
        record(row);
        Menu::new().action("Delete", || {})
    });
    let mut reader = Reader::connect(&harness, &window);
    for (role, index) in [(Role::ListBoxOption, 4), (Role::ListBox, 0)] {
        reader.request_of_nth(role, index, Action::ShowContextMenu, None);
        assert_eq!((log.take(), window.layers().len()), (vec![4], 1));
        window.key(Key::Escape);
        reader.listen();
    }
}

#[test]
fn a_row_under_a_sticky_header_can_be_clicked_and_asked_for_its_menu() {
    let (harness, menus) = (Harness::new(), Log::new());
    let ((list, window), note) = (show_list(&harness, 100), menus.writer());
    list.set_selection_mode(SelectionMode::Single);
    list.set_section_headers(40.0, rondo_ui::Label::default, |_, _| {});
    list.on_row_menu(move |row| {
        note(row);
        Menu::new().action("Delete", || {})
    });
    list.scroll_to((0.0, 40.0).into(), rondo_ui::Animation::Immediate);
    let mut reader = Reader::connect(&harness, &window);
    reader.request(Role::ListBoxOption, Action::Click, None);
    assert_eq!(list.selection().first(), Some(0));
    reader.request(Role::ListBoxOption, Action::ShowContextMenu, None);
    assert_eq!(menus.take(), [0]);
}

#[test]
fn a_list_can_give_itself_and_its_rows_other_roles() {
    let harness = Harness::new();
    let (list, window) = show_list(&harness, 3);
    list.on_describe(|list| list.set_role(Role::Tree));
    list.on_describe_row(|row, item| {
        item.set_role(Role::TreeItem);
        item.set_level(row);
    });
    let reader = Reader::connect(&harness, &window);
    let levels: Vec<_> = reader.first(Role::Tree).children().filter_map(|item| item.level()).collect();
    assert_eq!((levels, reader.all(Role::TreeItem).len()), (vec![0, 1, 2], 3));
}

#[test]
#[cfg(not(any(windows, target_os = "macos")))]
fn a_list_offers_no_rows_to_be_counted_unless_all_of_them_are_there() {
    let harness = Harness::new();
    let (list, window) = show_list(&harness, 360);
    let mut reader = Reader::connect(&harness, &window);
    let children = |reader: &Reader<'_>| reader.first(Role::List).children().map(|it| it.label()).collect::<Vec<_>>();
    assert_eq!((reader.first(Role::List).label(), children(&reader)), (Some("360 items".into()), vec![None]));
    list.reload_all(2);
    reader.listen();
    assert_eq!(children(&reader), [Some("Row 0".into()), Some("Row 1".into())]);
}
