//! Badges, avatars, empty states, and the buttons of commands.

use rondo_ui::testing::Harness;
use rondo_ui::{
    Avatar, Badge, Button, Command, EditAction, EmptyState, Icon, Key, Size, Stack, Switch, TextField, Theme, bind,
};

use crate::support::{Log, assert_equals_full_repaint};

#[test]
fn a_badge_grows_with_its_count_and_is_gone_at_zero() {
    let (harness, badge) = (Harness::new(), Badge::default());
    badge.set_meaning("unread");
    let window = harness.show(Stack::row().with(&badge), Size::new(200.0, 50.0));
    let empty = window.screenshot();
    let widths = [7, 12345, 0].map(|count| {
        badge.set_count(count);
        harness.settle();
        assert_equals_full_repaint(&window, count);
        assert_eq!(window.labels(), Vec::from_iter((count > 0).then(|| format!("{count} unread"))));
        assert_eq!(window.screenshot() == empty, count == 0);
        badge.frame().width
    });
    assert!(widths[1] > widths[0] && widths[0] > 0.0 && widths[2] == 0.0, "{widths:?}");
}

#[test]
fn an_avatar_has_initials_in_any_script() {
    let names = ["friday book club", "Книжный клуб", "نادي الطبخ", "総務 部", "\"Band\" 🙂", "ßeta", "🙂", ""];
    assert_eq!(names.map(|name| Avatar::new(name).initials()), ["FC", "КК", "ن", "総", "B", "S", "", ""]);
}

#[test]
fn an_avatar_follows_its_name_and_the_theme() {
    let (harness, avatar) = (Harness::new(), Avatar::new("Sales"));
    let window = harness.show(Stack::row().with(&avatar), Size::new(200.0, 100.0));
    let first = window.screenshot();
    for (name, is_same) in [("Help", false), ("Sales", true)] {
        avatar.set_name(name);
        harness.settle();
        assert_eq!(window.screenshot() == first, is_same);
    }
    window.set_theme(Theme::new().with_text_size(28.0));
    assert_eq!(avatar.size_that_fits(None), Size::new(72.0, 72.0));
    avatar.set_diameter(Some(20.0));
    assert_eq!(avatar.size_that_fits(None), Size::new(20.0, 20.0));
}

#[test]
fn an_empty_state_is_centred_and_its_weak_handle_lasts_as_long_as_the_view() {
    let (harness, empty) = (Harness::new(), EmptyState::new(Icon::inbox(), "No Mail"));
    let weak = empty.weak();
    let window = harness.show(empty, Size::new(400.0, 300.0));
    assert_eq!(window.labels(), ["No Mail"]);
    weak.upgrade().unwrap().set_message("All done.");
    harness.settle();
    assert_eq!(window.labels(), ["No Mail", "All done."]);
    assert!((window.find("All done.").frame_in_window().center().x - 200.0).abs() <= 1.0);
}

#[test]
fn the_button_of_a_command_performs_it_and_names_its_shortcut() {
    let (harness, log) = (Harness::new(), Log::new());
    let write = log.writer();
    let reload = Command::new("Reload", move || write(())).shortcut(Key::Function(5));
    let button = Button::for_command(&reload.icon(Icon::reply()));
    let window = harness.show(&button, Size::new(100.0, 50.0));
    window.click_on("Reload");
    harness.settle();
    assert_eq!((log.take().len(), button.icon()), (1, Some(Icon::reply())));
    assert_eq!(button.tooltip().as_str(), "Reload (F5)");
}

#[test]
fn the_button_of_a_command_is_disabled_while_the_command_does_not_apply() {
    let (harness, online) = (Harness::new(), Switch::new("Online"));
    let button = Button::for_command(&Command::new("Sync", || {}).enabled_if(bind!(&online, |online| online.is_on())));
    let window = harness.show(Stack::row().with(&online).with(&button), Size::new(300.0, 50.0));
    for is_online in [false, true, false] {
        harness.settle();
        assert_eq!(button.is_enabled(), is_online);
        assert_equals_full_repaint(&window, is_online);
        window.click_on("Online");
    }
    window.close();
    drop((online, button, window));
    harness.settle();
    assert_eq!(harness.leaked_views(), []);
}

#[test]
fn the_button_of_a_command_leaves_the_focus_where_it_is() {
    let (harness, field, row) = (Harness::new(), TextField::new(), Stack::row());
    let window = harness.show(&row, Size::new(400.0, 50.0));
    let _row = row.with(&field).with(Button::for_command(&Command::edit(EditAction::Undo, &window)));
    field.focus();
    window.type_text("a");
    harness.settle();
    window.click_on("Undo");
    harness.settle();
    assert_eq!((field.text().as_str(), field.has_focus()), ("", true));
}

#[test]
fn tab_gets_past_the_button_of_a_command_that_asks_the_focused_view() {
    let (harness, field, row, next) = (Harness::new(), TextField::new(), Stack::row(), Button::new("Next"));
    let window = harness.show(&row, Size::new(400.0, 50.0));
    let _row = row.with(&field).with(Button::for_command(&Command::edit(EditAction::Paste, &window))).with(&next);
    field.focus();
    for _ in 0..2 {
        harness.settle();
        window.key(Key::Tab);
    }
    harness.settle();
    assert!(next.has_focus());
}

#[test]
fn the_button_of_a_command_follows_its_title() {
    let (harness, play) = (Harness::new(), Command::new("Play", || ()));
    let window = harness.show(Button::for_command(&play), Size::new(100.0, 50.0));
    window.on_shortcut(Key::Function(1), move || play.set_title("Pause"));
    window.key(Key::Function(1));
    harness.settle();
    assert_eq!(window.labels(), ["Pause"]);
}
