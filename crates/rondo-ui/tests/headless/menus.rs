//! Opening, working and closing menus, above all context menus.

use std::cell::RefCell;
use std::rc::Rc;

use rondo_loop::Mode;
use rondo_ui::accesskit::{Role, Toggled};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Alert, Anchor, Button, Command, Dialog, DropDown, EditAction, ImeEvent, Key, Label, ListView, Menu, Modifiers,
    Point, PointerButton, ScrollAxes, ScrollView, SelectionMode, Shortcut, Size, Sizing, Stack, TextField, Toast, View,
};

use crate::support::*;

type Names = Log<&'static str>;

pub(crate) fn command(title: &'static str, log: &Names) -> Command {
    let record = log.writer();
    Command::new(title, move || record(title))
}

pub(crate) fn sample(log: &Names) -> Menu {
    let share = Menu::new().item(command("Mail", log)).item(command("Messages", log));
    let open = command("Open", log).shortcut(Shortcut::command('o'));
    let menu =
        Menu::new().separator().item(open).item(command("Off", log).enabled_if(|| false)).separator().separator();
    menu.submenu("Share", share).item(command("Save", log)).item(command("Save all", log)).separator()
}

fn with_context_menu(harness: &Harness, log: &Names) -> (Button, TestWindow) {
    let button = Button::new("Photo");
    button.set_context_menu(sample(log));
    let window = harness.show(Stack::column().with(&button), Size::new(600.0, 400.0));
    button.focus();
    (button, window)
}

fn right_click(harness: &Harness, window: &TestWindow, at: impl Into<Point>) {
    window.click_with(at, PointerButton::Secondary);
    harness.settle();
}

pub(crate) fn keys(harness: &Harness, window: &TestWindow, keys: &[Key]) {
    keys.iter().for_each(|&key| window.key(key));
    harness.settle();
}

pub(crate) fn middle(window: &TestWindow, label: &str) -> Point {
    window.find(label).frame_in_window().center()
}

#[test]
fn a_context_menu_tracks_until_an_item_is_clicked() {
    let (harness, log) = (Harness::new(), Log::new());
    let (button, window) = with_context_menu(&harness, &log);
    right_click(&harness, &window, (20.0, 10.0));
    assert_eq!(window.labels(), ["Photo", "Open", "Off", "Share", "Save", "Save all"]);
    assert!(mode(&harness) == Mode::TRACKING && button.has_focus());
    assert_equals_full_repaint(&window, "open");
    window.click_on("Off");
    window.click_on("Save");
    assert_eq!((mode(&harness), log.take(), window.layers().len()), (Mode::DEFAULT, vec!["Save"], 0));
    drop(button);
    window.close();
    assert_eq!(harness.leaked_views(), []);
}

#[test]
fn everything_that_dismisses_a_menu_ends_its_tracking() {
    let endings: [fn(&TestWindow, &Button); 7] = [
        |window, _| window.key(Key::Escape),
        |window, _| window.click((300.0, 10.0)),
        |window, _| window.lose_focus(),
        |window, _| window.hide(),
        |window, _| window.close(),
        |window, _| drop(Alert::new("News").show(window)),
        |_, button| button.set_hidden(true),
    ];
    for (index, end) in endings.into_iter().enumerate() {
        let (harness, log) = (Harness::new(), Log::new());
        let (button, window) = with_context_menu(&harness, &log);
        button.on_click(command("click", &log).action());
        right_click(&harness, &window, (20.0, 10.0));
        end(&window, &button);
        assert_eq!((mode(&harness), window.layers().len(), log.take()), (Mode::DEFAULT, 0, vec![]), "{index}");
    }
}

#[test]
fn keys_open_walk_search_and_choose() {
    use Key::{Character, Down, End, Enter, Escape, Home, Left, Right, Up};
    let cases: [(&[Key], &[&str]); 10] = [
        (&[Enter], &["Open"]),
        (&[Up, Enter], &["Save all"]),
        (&[Down, Down, Character(' ')], &["Save"]),
        (&[End, Down, End, Home, Enter], &["Open"]),
        (&[Down, Right, Down, Enter], &["Messages"]),
        (&[Down, Enter, Left, Down, Enter], &["Save"]),
        (&[Down, Right, Escape, Key::Tab, Up, Enter], &["Open"]),
        (&[Character('s'), Character('s'), Enter], &["Save"]),
        (&['s', 'a', 'v', 'e', ' ', 'a'].map(Character).into_iter().chain([Enter]).collect::<Vec<_>>(), &["Save all"]),
        (&[Character('o'), Character('f'), Key::Menu], &[]),
    ];
    for (strokes, chosen) in cases {
        let (harness, log) = (Harness::new(), Log::new());
        let (_button, window) = with_context_menu(&harness, &log);
        window.key_with(Key::Function(10), Modifiers::SHIFT);
        keys(&harness, &window, strokes);
        assert_eq!((&log.take()[..], window.layers().len()), (chosen, 0), "{strokes:?}");
    }
}

#[test]
fn the_opening_press_chooses_only_after_a_sweep() {
    let (harness, log) = (Harness::new(), Log::new());
    let (_button, window) = with_context_menu(&harness, &log);
    for (to, chosen) in [(Point::new(28.0, 18.0), vec![]), (Point::new(80.0, 30.0), vec!["Open"])] {
        window.move_pointer((20.0, 10.0));
        window.press_with(PointerButton::Secondary);
        harness.settle();
        window.move_pointer(to);
        window.release_with(PointerButton::Secondary);
        harness.settle();
        assert_eq!(window.layers().len(), 1 - chosen.len());
        assert_eq!(log.take(), chosen);
    }
}

#[test]
fn a_resting_finger_opens_a_context_menu_and_clicks_nothing() {
    let (harness, log) = (Harness::new(), Log::new());
    let (button, window) = with_context_menu(&harness, &log);
    button.on_click(command("click", &log).action());
    window.touch_down(1, (20.0, 10.0));
    harness.advance(ms(700));
    window.touch_up(1);
    harness.settle();
    window.touch_down(2, middle(&window, "Save"));
    window.touch_up(2);
    harness.settle();
    assert_eq!(log.take(), ["Save"]);
}

#[test]
fn a_submenu_opens_on_a_pause_and_survives_a_diagonal_move() {
    let (harness, log) = (Harness::new(), Log::new());
    let (_button, window) = with_context_menu(&harness, &log);
    right_click(&harness, &window, (20.0, 10.0));
    let rest_at = |point: Point, time| {
        window.move_pointer(point);
        harness.advance(ms(time));
        window.layers().len()
    };
    let (share, save) = (middle(&window, "Share"), middle(&window, "Save"));
    assert_eq!((rest_at(share, 100), rest_at(share, 200)), (1, 2));
    for step in 0..5 {
        assert_eq!(rest_at(save + Point::new(10.0 * f64::from(step), 0.0), 150), 2);
    }
    assert_eq!((rest_at(middle(&window, "Messages"), 500), rest_at(save, 300)), (2, 1));
    window.click_on("Share");
    harness.settle();
    window.click_on("Mail");
    harness.settle();
    assert_eq!((log.take(), window.layers().len()), (vec!["Mail"], 0));
}

#[test]
fn a_field_cuts_copies_and_pastes_from_its_menu_also_inside_a_dialog() {
    let (harness, field) = (Harness::new(), TextField::new());
    let window = harness.show(View::new(), Size::new(500.0, 500.0));
    let _answer = Dialog::<()>::new(&field).show(&window);
    field.set_text("Ada");
    let choose = |label: &str| {
        harness.settle();
        right_click(&harness, &window, field.frame_in_window().center());
        let enabled = ["Undo", "Cut", "Copy"].map(|title| window.find(title).is_enabled());
        window.click_on(label);
        harness.settle();
        assert!(field.has_focus());
        (enabled, field.text())
    };
    assert_eq!(choose("Select All"), ([false; 3], "Ada".into()));
    assert_eq!(choose("Cut"), ([false, true, true], "".into()));
    choose("Paste");
    assert_eq!(choose("Paste"), ([true, false, false], "AdaAda".into()));
    assert_eq!((choose("Undo").1, window.layers().len()), ("Ada".into(), 1));
}

/// Four rows whose menus, set in one of the two ways, log the name at the row that they captured.
fn names_with_menus(
    harness: &Harness,
    in_fill: bool,
) -> (Rc<RefCell<Vec<&'static str>>>, ListView<Label>, Names, TestWindow) {
    let (names, list, log) =
        (Rc::new(RefCell::new(vec!["a", "b", "c", "d"])), ListView::new(Label::default), Log::new());
    let (data, record) = (names.clone(), log.writer());
    let menu = Rc::new(move |row: usize| {
        let (data, record) = (data.clone(), record.clone());
        Menu::new().action("Delete", move || record(data.borrow()[row]))
    });
    let (data, cell_menu) = (names.clone(), menu.clone());
    list.set_row_height(ROW_HEIGHT);
    list.set_selection_mode(SelectionMode::Multiple);
    list.set_rows(4, move |label, row| {
        label.set_text(data.borrow()[row]);
        if in_fill {
            label.set_context_menu(cell_menu(row));
        }
    });
    list.set_context_menu(Menu::new().item(command("New", &log)));
    if !in_fill {
        list.on_row_menu(move |row| menu(row));
    }
    let window = harness.show(&list, SIZE);
    (names, list, log, window)
}

#[test]
fn a_choice_reaches_the_item_that_was_clicked_even_if_rows_arrive() {
    for in_fill in [false, true] {
        let harness = Harness::new();
        let (names, list, log, window) = names_with_menus(&harness, in_fill);
        right_click(&harness, &window, middle(&window, "b"));
        let item = middle(&window, "Delete");
        names.borrow_mut().insert(0, "new");
        list.insert_rows(0..1).unwrap();
        harness.settle();
        window.click(item);
        harness.settle();
        assert_eq!(log.take(), ["b"]);

        right_click(&harness, &window, middle(&window, "c"));
        let item = middle(&window, "Delete");
        names.borrow_mut().remove(3);
        list.remove_rows(3..4).unwrap();
        window.click(item);
        harness.settle();
        assert_eq!((log.take(), window.layers().len()), (vec![], 0));
    }
}

#[test]
fn a_row_menu_selects_its_row_and_empty_space_has_the_menu_of_the_list() {
    let harness = Harness::new();
    let (_, list, log, window) = names_with_menus(&harness, false);
    list.set_selection(0..2).unwrap();
    for (label, selected) in [("b", vec![0, 1]), ("d", vec![3])] {
        right_click(&harness, &window, middle(&window, label));
        keys(&harness, &window, &[Key::Escape]);
        assert_eq!(list.selection().rows().collect::<Vec<_>>(), selected);
    }
    keys(&harness, &window, &[Key::Up, Key::Menu, Key::Enter]);
    right_click(&harness, &window, (200.0, 250.0));
    keys(&harness, &window, &[Key::Down, Key::Enter]);
    assert_eq!(log.take(), ["c", "New"]);
}

#[test]
fn a_screen_reader_follows_the_highlight_and_hears_of_marks() {
    let (harness, log, page) = (Harness::new(), Log::new(), View::new());
    let marks = [command("Wrap", &log).checked_if(|| true), command("Date", &log).chosen_if(|| false)];
    let window = harness.show(&page, SIZE);
    window.connect_screen_reader();
    Menu::new().items(marks).open(&page);
    let mut nodes = std::collections::HashMap::new();
    for (role, toggled) in [(Role::MenuItemCheckBox, Toggled::True), (Role::MenuItemRadio, Toggled::False)] {
        keys(&harness, &window, &[Key::Down]);
        let updates = window.take_accessibility_updates();
        nodes.extend(updates.iter().flat_map(|update| update.nodes.clone()));
        let focus = &nodes[&updates.last().unwrap().focus];
        assert_eq!((focus.role(), focus.toggled()), (role, Some(toggled)));
    }
}

#[test]
fn a_command_may_run_a_dialog() {
    let (harness, log, page) = (Harness::new(), Log::new(), View::new());
    let window = harness.show(&page, SIZE);
    let (host, record) = (window.clone(), log.writer());
    page.set_context_menu(Menu::new().action("Ask", move || record(Alert::new("Sure?").run_modal(&host))));
    window.on_next_dialog(|user| user.key(Key::Enter));
    right_click(&harness, &window, MIDDLE);
    window.click_on("Ask");
    harness.settle();
    assert_eq!((log.take(), mode(&harness)), (vec![Ok(())], Mode::DEFAULT));
}

#[test]
fn a_menu_closes_when_its_view_is_disabled() {
    let (harness, log, choice) = (Harness::new(), Log::new(), DropDown::new(["a", "b"]));
    choice.on_change(log.writer());
    let form = Stack::column().with(&choice);
    let window = harness.show(&form, SIZE);
    choice.focus();
    keys(&harness, &window, &[Key::Enter, Key::Down]);
    form.set_enabled(false);
    keys(&harness, &window, &[Key::Enter]);
    assert_eq!((log.take(), window.layers().len()), (vec![], 0));
    // A button may disable itself for as long as its menu is open.
    assert!(Menu::new().action("Open", || {}).open(&choice).is_open());
}

#[test]
fn a_click_on_a_toast_that_came_over_a_menu_closes_the_menu() {
    let (harness, log) = (Harness::new(), Log::new());
    let (_button, window) = with_context_menu(&harness, &log);
    right_click(&harness, &window, (20.0, 10.0));
    Toast::new("Deleted").button("Undo", command("undo", &log).action()).show(&window);
    harness.next_frame();
    window.click_on("Undo");
    assert_eq!((mode(&harness), log.take(), window.layers().len()), (Mode::DEFAULT, vec!["undo"], 0));
}

#[test]
fn a_menu_ends_a_composition_and_keeps_its_text_once() {
    let (harness, field) = (Harness::new(), TextField::new());
    let window = harness.show(Stack::column().with(&field), SIZE);
    field.focus();
    window.ime(ImeEvent::Compose { text: "ni".into(), cursor: None });
    right_click(&harness, &window, (200.0, 10.0));
    assert_eq!((field.text(), window.text_input_area()), ("ni".into(), None));
    // Some input methods commit as they are turned off.
    window.ime(ImeEvent::Commit("ni".into()));
    keys(&harness, &window, &[Key::Escape, Key::Menu, Key::Escape]);
    window.type_text("!");
    harness.settle();
    assert_eq!(field.text(), "ni!");
}

#[test]
fn an_empty_menu_that_is_forced_open_takes_keys() {
    let (harness, page) = (Harness::new(), View::new());
    let window = harness.show(&page, SIZE);
    Menu::new().open(&page).open(&page);
    keys(&harness, &window, &[Key::PageDown, Key::Up, Key::Enter, Key::Escape]);
    assert!(window.layers().is_empty());
}

#[test]
fn a_key_opens_the_menu_of_a_scrolled_view_on_the_part_that_shows() {
    let (harness, page) = (Harness::new(), View::new());
    let canvas = (0..100).fold(Stack::column(), |column, _| column.with(Label::new("Line")));
    let (button, scroll) = (Button::new("Last"), ScrollView::new(&canvas, ScrollAxes::Vertical));
    canvas.push(&button, Sizing::Fit);
    canvas.set_context_menu(Menu::new().action("Open", || {}));
    page.place(&scroll, |bounds| bounds.split_top(150.0).1);
    let window = harness.show(&page, SIZE);
    button.focus();
    button.scroll_into_view();
    harness.settle();
    keys(&harness, &window, &[Key::Menu]);
    assert!(scroll.frame().contains(window.layers()[0].content().frame().origin()));
}

#[test]
fn keys_go_to_the_highlight_while_a_submenu_waits_to_close() {
    let (harness, log) = (Harness::new(), Log::new());
    let (_button, window) = with_context_menu(&harness, &log);
    right_click(&harness, &window, (20.0, 10.0));
    for (label, time) in [("Share", 300), ("Save", 50)] {
        window.move_pointer(middle(&window, label));
        harness.advance(ms(time));
    }
    keys(&harness, &window, &[Key::Enter]);
    assert_eq!((log.take(), window.layers().len()), (vec!["Save"], 0));
}

#[test]
fn a_double_click_on_an_item_activates_no_row_behind_it() {
    let (harness, log) = (Harness::new(), Log::<usize>::new());
    let (list, window) = show_list(&harness, 100);
    list.set_selection_mode(SelectionMode::Single);
    list.on_activate(log.writer());
    list.on_row_menu(|_| Menu::new().action("Flag", || {}));
    right_click(&harness, &window, (100.0, ROW_HEIGHT + 1.0));
    let item = middle(&window, "Flag");
    window.click(item);
    window.click(item);
    harness.settle();
    assert!(log.take().is_empty() && list.row_at(item) == Some(1));
}

#[test]
fn an_edit_that_layout_asks_for_is_reported_where_a_dialog_can_run() {
    let (harness, log, field) = (Harness::new(), Log::new(), TextField::new());
    let undoing = Scripted::default().layout(|view| view.window().unwrap().perform_edit(EditAction::Undo)).view();
    let column = Stack::column().with(&field);
    let window = harness.show(&column, SIZE);
    field.focus();
    window.type_text("a");
    harness.settle();
    let (user, record) = (window.clone(), log.writer());
    window.on_next_dialog(|user| user.key(Key::Enter));
    field.on_change(move |_| record(Alert::new("Undone").run_modal(&user)));
    column.push(undoing, Sizing::Fixed(10.0));
    harness.settle();
    assert_eq!(log.take(), [Ok(())]);
}

#[test]
fn a_menu_replaces_the_one_that_is_open() {
    let (harness, log) = (Harness::new(), Log::new());
    let (button, window) = with_context_menu(&harness, &log);
    keys(&harness, &window, &[Key::Menu]);
    Menu::new().item(command("Other", &log)).open(&button);
    keys(&harness, &window, &[Key::Enter]);
    assert_eq!((log.take(), window.layers().len(), mode(&harness)), (vec!["Other"], 0, Mode::DEFAULT));
}

#[test]
fn a_submenu_that_keys_open_before_the_first_frame_is_beside_its_item() {
    let (harness, page) = (Harness::new(), View::new());
    let window = harness.show(&page, Size::new(600.0, 400.0));
    let menu = Menu::new().action("Open", || {}).submenu("Sort By", Menu::new().action("Name", || {}));
    let [hasty, patient] = [false, true].map(|waits| {
        let open = menu.open(Anchor::point(&page, (20.0, 20.0)));
        open.highlight(1);
        if waits {
            harness.settle();
        }
        window.key(Key::Right);
        harness.settle();
        let submenu = window.layers()[1].content().frame();
        assert!(submenu.x > open.content().frame().center().x);
        open.close();
        submenu
    });
    assert_eq!(hasty, patient);
}
