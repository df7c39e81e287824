//! The history of a program's changes, with its commands and its toast.

use rondo_ui::testing::Harness;
use rondo_ui::{Key, MenuBar, Modifiers, Size, Stack, TextField, UndoManager, View};

use crate::support::Log;

fn record(history: &UndoManager, name: &str, log: &Log<String>) {
    let writing = |line: String| {
        let write = log.writer();
        move || write(line.clone())
    };
    history.perform(name, writing(format!("+{name}")), writing(format!("-{name}")));
}

#[test]
fn changes_are_undone_in_reverse_and_a_new_one_ends_redoing() {
    let (history, log) = (UndoManager::new(), Log::new());
    record(&history, "a", &log);
    record(&history, "b", &log);
    (0..3).for_each(|_| history.undo());
    history.redo();
    assert_eq!((history.undo_name().as_deref(), history.redo_name().as_deref()), (Some("a"), Some("b")));
    record(&history, "c", &log);
    history.redo();
    history.clear();
    history.undo();
    assert_eq!(log.take(), ["+a", "+b", "-b", "-a", "+a", "+c"]);
}

#[test]
fn only_the_last_hundred_changes_are_kept() {
    let (history, log) = (UndoManager::new(), Log::new());
    (0..150).for_each(|number| record(&history, &number.to_string(), &log));
    log.take();
    (0..150).for_each(|_| history.undo());
    assert_eq!(log.take(), (50..150).rev().map(|number| format!("-{number}")).collect::<Vec<_>>());
}

#[test]
fn the_menu_names_the_change_and_typing_in_the_focused_field_comes_first() {
    let (harness, history, log, field) = (Harness::new(), UndoManager::new(), Log::new(), TextField::new());
    let window = harness.show(View::new(), Size::new(400.0, 400.0));
    window.set_content(Stack::column().with(MenuBar::new().menu("Edit", history.edit_menu(&window))).with(&field));
    let choose = |title| {
        for label in ["Edit", title] {
            harness.settle();
            window.click_on(label);
        }
        harness.settle();
    };
    record(&history, "Delete", &log);
    field.focus();
    window.type_text("a");
    choose("Undo");
    assert_eq!((field.text(), log.take()), (String::new(), vec!["+Delete".to_owned()]));
    choose("Undo Delete");
    field.resign_focus();
    window.key_with(Key::Character('z'), Modifiers::COMMAND | Modifiers::SHIFT);
    window.key_with(Key::Character('z'), Modifiers::COMMAND);
    harness.settle();
    assert_eq!(log.take(), ["-Delete", "+Delete", "-Delete"]);
}

#[test]
fn the_keys_reach_the_history_once_the_focused_field_has_no_typing_left() {
    let (harness, history, log, field) = (Harness::new(), UndoManager::new(), Log::new(), TextField::new());
    let window = harness.show(&field, Size::new(400.0, 50.0));
    window.add_command(history.undo_command(&window));
    record(&history, "Delete", &log);
    field.focus();
    window.type_text("a");
    let undo = || {
        window.key_with(Key::Character('z'), Modifiers::COMMAND);
        harness.settle();
        (field.text(), log.take().concat())
    };
    assert_eq!([undo(), undo()], [(String::new(), "+Delete".to_owned()), (String::new(), "-Delete".to_owned())]);
}

#[test]
fn a_toast_undoes_its_own_change_or_closes() {
    let (harness, history, log) = (Harness::new(), UndoManager::new(), Log::new());
    let window = harness.show(View::new(), Size::new(400.0, 300.0));
    for name in ["a", "b"] {
        record(&history, name, &log);
        assert!(window.layers().is_empty());
        history.show_toast(&window, name);
    }
    harness.settle();
    window.click_on("Undo");
    harness.settle();
    assert_eq!(log.take(), ["+a", "+b", "-b"]);
    history.show_toast(&window, "a");
    history.redo();
    assert!(window.layers().is_empty());
}
