//! The menu bar, and commands' shortcuts.

use std::cell::Cell;
use std::rc::Rc;

use rondo_loop::Mode;
use rondo_ui::testing::Harness;
use rondo_ui::{Alert, Command, Key, Menu, MenuBar, Modifiers, Shortcut, Stack, TextField};

use crate::menus::{command, keys, middle, sample};
use crate::support::*;

#[test]
fn one_command_gives_the_item_the_shortcut_and_the_rule() {
    let (harness, log, applies) = (Harness::new(), Log::new(), Rc::new(Cell::new(false)));
    let rule = applies.clone();
    let save = command("Save", &log).shortcut(Shortcut::command('s')).enabled_if(move || rule.get());
    let bar = MenuBar::new().menu("File", Menu::new().submenu("More", Menu::new().item(&save)));
    let window = harness.show(Stack::column().with(&bar).with(TextField::new()), SIZE);
    let count = || {
        window.key_with(Key::Character('s'), Modifiers::COMMAND);
        harness.settle();
        log.take().len()
    };
    assert_eq!(count(), 0);
    applies.set(true);
    window.key(Key::Tab);
    assert_eq!(count(), 1);
    window.key(Key::Function(10));
    assert_eq!((count(), window.layers().len()), (1, 0));
    let answer = Alert::new("Wait").show(&window);
    assert_eq!(count(), 0);
    drop(answer);

    // It stops applying while its item shows.
    keys(&harness, &window, &[Key::Function(10), Key::Right]);
    applies.set(false);
    keys(&harness, &window, &[Key::Enter]);
    assert!(log.take().is_empty());
}

#[test]
fn the_bar_is_swept_with_the_pointer_and_with_the_arrows() {
    let (harness, log) = (Harness::new(), Log::new());
    let view = Menu::new().item(command("Zoom", &log));
    let bar = MenuBar::new().menu("File", sample(&log)).menu("Empty", Menu::new()).menu("View", view);
    let window = harness.show(Stack::column().with(&bar), SIZE);
    let shows = |label| {
        harness.settle();
        window.find_all(label).len() == 1 && window.layers().len() == 1
    };
    window.click_on("File");
    assert!(shows("Open"));
    window.move_pointer(middle(&window, "View"));
    assert!(shows("Zoom"));
    window.key(Key::Left);
    assert!(shows("Open"));
    window.click_on("File");
    harness.settle();
    window.key_with(Key::Character('f'), Modifiers::ALT);
    keys(&harness, &window, &[Key::Down, Key::Right, Key::Right, Key::Enter]);

    window.press(middle(&window, "File"));
    window.move_pointer(middle(&window, "View"));
    assert!(shows("Zoom"));
    window.move_pointer(middle(&window, "Zoom"));
    window.release();
    assert_eq!((mode(&harness), log.take()), (Mode::DEFAULT, vec!["Zoom", "Zoom"]));
    drop(bar);
    window.close();
    assert_eq!(harness.leaked_views(), []);
}

#[test]
fn a_command_of_the_window_that_does_not_apply_leaves_its_key_to_the_bar() {
    let (harness, log, applies) = (Harness::new(), Log::new(), Rc::new(Cell::new(false)));
    let bar = MenuBar::new().menu("Edit", Menu::new().item(command("bar", &log).shortcut(Key::Delete)));
    let (window, rule) = (harness.show(Stack::column().with(bar), SIZE), applies.clone());
    window.add_command(command("window", &log).shortcut(Key::Delete).enabled_if(move || rule.get()));
    keys(&harness, &window, &[Key::Delete]);
    applies.set(true);
    keys(&harness, &window, &[Key::Delete]);
    assert_eq!(log.take(), ["bar", "window"]);
}

#[test]
fn a_bar_that_is_emptied_lets_go_of_its_open_menu() {
    let (harness, log) = (Harness::new(), Log::new());
    let bar = MenuBar::new().menu("File", sample(&log));
    let window = harness.show(Stack::column().with(&bar), SIZE);
    keys(&harness, &window, &[Key::Function(10)]);
    bar.remove_all();
    harness.settle();
    assert_eq!((window.layers().len(), harness.leaked_views()), (0, vec![]));
}

#[test]
fn other_shortcuts_work_wherever_the_command_was_added() {
    let (harness, performed) = (Harness::new(), Log::new());
    let command = |number| {
        let write = performed.writer();
        let command = Command::new("Step", move || write(number)).other_shortcut(Key::Function(number + 6));
        if number <= 3 { command.shortcut(Key::Function(number)) } else { command }
    };
    let (bar, field) = (MenuBar::new().menu("Go", Menu::new().items([1, 4].map(command))), TextField::new());
    let window = harness.show(Stack::column().with(bar).with(&field), SIZE);
    field.focus();
    [2, 5].into_iter().for_each(|number| field.add_command(command(number)));
    [3, 6].into_iter().for_each(|number| window.add_command(command(number)));
    (1..=12).for_each(|number| window.key(Key::Function(number)));
    harness.settle();
    assert_eq!(performed.take(), [1, 2, 3, 1, 2, 3, 4, 5, 6]);
    assert_eq!([1, 4].map(|number| command(number).shown_shortcut()), [Some(Key::Function(1).into()), None]);
}

#[test]
fn a_held_key_repeats_only_a_repeating_command_wherever_that_was_added() {
    let (harness, performed) = (Harness::new(), Log::new());
    let command = |number| {
        let write = performed.writer();
        let command = Command::new("Step", move || write(number)).shortcut(Key::Function(number));
        if number <= 3 { command.repeating() } else { command }
    };
    let (bar, field) = (MenuBar::new().menu("Go", Menu::new().items([1, 4].map(command))), TextField::new());
    let window = harness.show(Stack::column().with(bar).with(&field), SIZE);
    field.focus();
    [2, 5].into_iter().for_each(|number| field.add_command(command(number)));
    [3, 6].into_iter().for_each(|number| window.add_command(command(number)));
    for key in (1..=6).map(Key::Function) {
        window.key(key);
        window.repeat_key(key);
    }
    harness.settle();
    assert_eq!(performed.take(), [1, 1, 2, 2, 3, 3, 4, 5, 6]);
}
