//! The list of suggestions under a text field.

use std::cell::RefCell;
use std::rc::Rc;

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Button, Completions, ImeEvent, Key, Modifiers, Size, Stack, Suggestion, TextField};

use crate::support::{Log, assert_equals_full_repaint};

fn fruit() -> Completions {
    let all = ["apple", "apricot", "avocado", "вишня"];
    Completions::new(move |typed| all.into_iter().filter(|name| name.starts_with(typed)).collect())
}

fn show(harness: &Harness, completions: Completions) -> (TextField, TestWindow) {
    let field = TextField::new();
    field.set_completions(completions);
    let window =
        harness.show(Stack::column().with(&field).with_spacer().with(Button::new("Next")), Size::new(300.0, 400.0));
    field.focus();
    (field, window)
}

fn play(harness: &Harness, window: &TestWindow, text: &str, keys: &[Key]) {
    window.type_text(text);
    keys.iter().for_each(|key| window.key(*key));
    harness.settle();
}

#[test]
fn the_keys_choose_a_suggestion_while_the_focus_stays_in_the_field() {
    let (harness, log) = (Harness::new(), Log::new());
    let (field, window) = show(&harness, fruit());
    field.on_change(log.writer());
    field.on_submit(|_| panic!("Enter was for the suggestion"));
    play(&harness, &window, "ap", &[]);
    assert_eq!((window.find_all("apricot").is_empty(), window.find_all("avocado").is_empty()), (false, true));
    let (list, frame) = (window.layers()[0].content().frame_in_window(), field.frame_in_window());
    assert!(list.y >= frame.bottom() && field.has_focus());
    assert_equals_full_repaint(&window, "open");

    play(&harness, &window, "", &[Key::Down, Key::Down, Key::Down, Key::Up, Key::Enter]);
    assert_eq!(log.take(), ["a", "ap", "apricot"]);
    assert!(window.layers().is_empty() && field.has_focus());
    window.key_with(Key::Character('z'), Modifiers::COMMAND);
    harness.settle();
    assert_eq!(field.text(), "ap");
}

#[test]
fn enter_and_tab_keep_their_meaning_until_a_suggestion_is_highlighted() {
    let (harness, submitted) = (Harness::new(), Log::new());
    let (field, window) = show(&harness, fruit());
    field.on_submit(submitted.writer());
    play(&harness, &window, "a", &[Key::Enter]);
    assert_eq!((submitted.take(), window.layers().len()), (vec!["a".to_owned()], 0));
    play(&harness, &window, "p", &[Key::Tab]);
    assert_eq!((field.text().as_str(), field.has_focus(), window.layers().len()), ("ap", false, 0));
}

#[test]
fn a_click_completes_only_the_entry_at_the_caret() {
    let harness = Harness::new();
    let (field, window) = show(&harness, fruit().separated_by(',').highlighting_first());
    play(&harness, &window, "в\ta", &[]);
    window.click(window.find_all("avocado")[0].frame_in_window().center());
    harness.settle();
    assert_eq!((field.text().as_str(), field.has_focus(), window.layers().len()), ("вишня, avocado, ", true, 0));

    field.set_selection(0.."вишня".len());
    play(&harness, &window, "apr\n", &[]);
    assert_eq!(field.text(), "apricot, avocado, ");
}

#[test]
fn the_list_closes_when_it_no_longer_applies_and_down_opens_it_again() {
    let harness = Harness::new();
    let (field, window) = show(&harness, fruit().separated_by(','));
    let closers: [&dyn Fn(); 6] = [
        &|| window.key(Key::Escape),
        &|| window.key(Key::Home),
        &|| window.type_text("x"),
        &|| window.click((150.0, 300.0)),
        &|| field.set_text("av"),
        &|| window.lose_focus(),
    ];
    for (index, close) in closers.iter().enumerate() {
        field.set_text("");
        field.set_text("apple, a");
        field.focus();
        play(&harness, &window, "", &[Key::End, Key::Down]);
        assert_eq!(window.layers().len(), 1, "before {index}");
        close();
        harness.settle();
        assert_eq!(window.layers().len(), 0, "after {index}");
    }
}

#[test]
fn an_input_method_keeps_its_keys_while_it_composes() {
    let harness = Harness::new();
    let (field, window) = show(&harness, fruit().highlighting_first());
    window.type_text("a");
    window.ime(ImeEvent::Compose { text: "v".into(), cursor: None });
    play(&harness, &window, "", &[Key::Down, Key::Enter]);
    assert_eq!(field.text(), "a");
    window.ime(ImeEvent::Commit("v".into()));
    play(&harness, &window, "", &[Key::Enter]);
    assert_eq!(field.text(), "avocado");
}

#[test]
fn late_suggestions_show_and_scroll_and_nothing_leaks() {
    let (harness, found) = (Harness::new(), Rc::new(RefCell::new(Vec::new())));
    let known = found.clone();
    let (field, window) = show(&harness, Completions::new(move |_| known.borrow().clone()));
    play(&harness, &window, "n", &[]);
    assert!(window.layers().is_empty());
    found.replace((0..1000).map(|number| Suggestion::new(format!("n{number}")).detail("far")).collect());
    field.show_completions();
    play(&harness, &window, "", &[Key::Up]);
    window.click_on("n999");
    harness.settle();
    assert_eq!(field.text(), "n999");

    play(&harness, &window, "9", &[]);
    window.close();
    drop((field, window));
    harness.settle();
    assert_eq!(harness.leaked_views(), []);
}

#[test]
fn a_screen_reader_hears_of_the_list_and_of_each_highlighted_suggestion() {
    let harness = Harness::new();
    let (_field, window) = show(&harness, fruit());
    window.connect_screen_reader();
    harness.settle();
    play(&harness, &window, "a", &[]);
    assert_eq!(window.take_announcements(), ["3 suggestions"]);
    play(&harness, &window, "", &[Key::Down]);
    assert_eq!(window.take_announcements(), ["apple, 1 of 3"]);
}

#[test]
fn a_password_is_not_given_to_the_completions() {
    let harness = Harness::new();
    let (field, window) = show(&harness, Completions::new(|_| -> Vec<String> { panic!("it was asked") }));
    field.set_secure(true);
    play(&harness, &window, "a", &[Key::Down]);
    assert_eq!((field.text().as_str(), window.layers().len()), ("a", 0));
}

#[test]
fn a_composition_does_not_move_the_suggestions_to_the_next_entry() {
    let harness = Harness::new();
    let (field, window) = show(&harness, fruit().separated_by(','));
    field.set_text("ap, av");
    field.set_selection(2..2);
    window.ime(ImeEvent::Compose { text: "ん".into(), cursor: None });
    harness.settle();
    field.show_completions();
    harness.settle();
    assert_eq!((window.find_all("apricot").is_empty(), window.find_all("avocado").is_empty()), (false, true));
}
