//! What opens in front of a window's content.

use std::time::Duration;

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Alert, Align, Anchor, Button, Checkbox, Choice, Command, Icon, Key, Label, Menu, MenuBar, Popover, Separator,
    Shortcut, Slider, Stack, TextStyle, Toast,
};

use crate::scene::Scene;

pub(crate) const SCENES: &[Scene] = &[
    Scene::new("menu", 208.0, menu),
    Scene::new("menu-bar", 164.0, menu_bar),
    Scene::new("popover", 196.0, popover),
    Scene::new("tooltip", 100.0, tooltip),
    Scene::new("toast", 80.0, toast),
    Scene::new("alert", 200.0, alert),
];

fn command(title: &str) -> Command {
    Command::new(title, || {})
}

/// Shows `button` in the middle of the window's top.
fn show_at_top(harness: &Harness, window: &TestWindow, button: &Button) {
    window.set_content(Stack::column().padding(16.0).align(Align::Center).with(button));
    harness.settle();
}

fn menu(harness: &Harness, window: &TestWindow) {
    let content = Stack::column();
    window.set_content(&content);
    let orders = Menu::new().items(["Name", "Date", "Size"].map(|by| command(by).chosen_if(move || by == "Date")));
    let menu = Menu::new()
        .item(command("Open").shortcut(Shortcut::command('o')))
        .item(command("Rename…").enabled_if(|| false))
        .submenu("Sort By", orders)
        .item(command("Show Details").checked_if(|| true))
        .separator()
        .item(command("Delete").icon(Icon::trash()).shortcut(Key::Delete));
    harness.settle();
    menu.open(Anchor::point(&content, (14.0, 16.0))).highlight(2);
    window.key(Key::Right);
}

fn menu_bar(harness: &Harness, window: &TestWindow) {
    let file = Menu::new()
        .item(command("New Note").shortcut(Shortcut::command('n')))
        .item(command("Open…").shortcut(Shortcut::command('o')))
        .separator()
        .item(command("Quit").shortcut(Shortcut::command('q')));
    let bar = MenuBar::new().menu("File", file).menu("Edit", Menu::editing(window)).menu("View", Menu::new());
    window.set_content(Stack::column().with(bar).with(Separator::new()));
    harness.settle();
    window.key(Key::Function(10));
}

fn popover(harness: &Harness, window: &TestWindow) {
    let (button, brightness) = (Button::new("Display…"), Slider::new(0.0..=1.0));
    brightness.set_value(0.7);
    show_at_top(harness, window, &button);
    let title = Label::styled("Brightness", TextStyle::new().bold());
    Popover::new(Stack::column().gap(10.0).with(title).with(brightness).with(Checkbox::new("Automatic"))).show(&button);
}

fn tooltip(harness: &Harness, window: &TestWindow) {
    let button = Button::icon_only(Icon::trash(), "Delete");
    button.set_tooltip("Move to the trash");
    show_at_top(harness, window, &button);
    window.move_pointer(button.frame_in_window().center());
    harness.advance(Duration::from_secs(1));
}

fn toast(_: &Harness, window: &TestWindow) {
    Toast::new("3 photos deleted").button("Undo", || {}).duration(Duration::MAX).show(window);
}

fn alert(_: &Harness, window: &TestWindow) {
    let choices = [Choice::cancel("Keep", false), Choice::destructive("Delete", true)];
    Alert::new("Delete 3 photos?").message("This cannot be undone.").choices(choices).show(window).detach();
}
