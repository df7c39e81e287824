//! Shortcuts in other keyboard layouts.

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Command, Key, Label, Menu, MenuBar, Modifiers, ScrollAxes, ScrollView, Shortcut, Stack, TextField};

use crate::support::*;

const COMMAND: Modifiers = Modifiers::COMMAND;
const SHIFTED: Modifiers = COMMAND.union(Modifiers::SHIFT);

struct Desk {
    window: TestWindow,
    log: Log<char>,
    harness: Harness,
}

impl Desk {
    /// A window in which each of `characters` is a shortcut with `modifiers`.
    fn new(characters: &str, modifiers: Modifiers) -> Self {
        let (harness, log) = (Harness::new(), Log::new());
        let window = harness.show(Label::new(""), SIZE);
        for character in characters.chars() {
            let write = log.writer();
            window.on_shortcut(Shortcut::new(Key::Character(character), modifiers), move || write(character));
        }
        Self { window, log, harness }
    }

    /// Presses keys, each given as its place and what it types without and with Shift. Returns what has run.
    fn press(&self, keys: &str, modifiers: Modifiers) -> String {
        for key in keys.split(' ') {
            let [place, plain, shifted] = key.chars().collect::<Vec<_>>()[..] else { panic!("{key}") };
            self.window.key_in_layout(place, [plain, shifted], modifiers);
        }
        self.harness.settle();
        self.log.take().into_iter().collect()
    }
}

#[test]
fn letters_signs_and_digits_are_found_by_their_place() {
    let desk = Desk::new("qw[]/1-=", COMMAND);
    assert_eq!(desk.press("qйЙ ]ъЪ [хХ /., 11!", COMMAND), "q][/1", "Russian");
    assert_eq!(desk.press("q;: wςΣ", COMMAND), "qw", "Greek");
    assert_eq!(desk.press("q/Q w'W /.?", COMMAND), "qw/", "Hebrew");
    assert_eq!(desk.press("1ๅ+ -ข๘ =ช๙ ]ล,", COMMAND), "1-=]", "Thai");
    assert_eq!(desk.press("1&1 aqQ 6-6", COMMAND), "1q-", "French");
    assert_eq!(desk.press("[üÜ /-_", COMMAND), "[-", "German");
}

#[test]
fn a_latin_layout_has_no_second_key_for_a_letter() {
    let desk = Desk::new("qwaz", COMMAND);
    assert_eq!(desk.press("q'\" w,<", COMMAND), "", "Dvorak");
    assert_eq!(desk.press("wéÉ zàÀ qbB", COMMAND), "", "BÉPO");
    assert_eq!(desk.press("soO q;:", COMMAND), "", "Programmer Dvorak");
    assert_eq!(desk.press("aαΑ q;:", COMMAND), "aq", "back in Greek");
}

#[test]
fn what_the_key_types_comes_first_wherever_its_shortcut_is() {
    let desk = Desk::new("6]ъ", COMMAND);
    let write = desk.log.writer();
    let smaller = Command::new("Smaller", move || write('-')).shortcut(Shortcut::command('-'));
    desk.window.set_content(MenuBar::new().menu("View", Menu::new().item(smaller)));
    assert_eq!(desk.press("6-6 ]ъЪ", COMMAND), "-ъ");
}

#[test]
fn shift_goes_with_the_key_or_gives_its_upper_sign() {
    let desk = Desk::new("1]z", SHIFTED);
    assert_eq!(desk.press("11! ]]} ]ъЪ zяЯ", SHIFTED), "1]]z");
    assert_eq!(desk.press("11! ]]} ]ъЪ zяЯ", COMMAND), "");
    drop(desk);
    assert_eq!(Desk::new("}]", COMMAND).press("]]} ]ъЪ", SHIFTED), "}}");
}

#[test]
fn plain_keys_are_shortcuts_except_in_a_field() {
    let (desk, field) = (Desk::new("j", Modifiers::NONE), TextField::new());
    assert_eq!(desk.press("jоО", Modifiers::NONE), "j");
    desk.window.set_content(&field);
    field.focus();
    assert_eq!(desk.press("jоО", Modifiers::NONE), "");
    desk.press("aфФ cсС vмМ vмМ", COMMAND);
    assert_eq!(field.text(), "оо");
}

#[test]
fn a_menu_opens_by_either_letter_of_its_key() {
    let desk = Desk::new("", COMMAND);
    let menu = |title: &str| Menu::new().item(Command::new(title, || {}));
    desk.window.set_content(
        Stack::column().with(MenuBar::new().menu("About", menu("a")).menu("Файл", menu("ф")).menu("View", menu("v"))),
    );
    for (key, item) in [("aфФ", "ф"), ("vмМ", "v")] {
        desk.press(key, Modifiers::ALT);
        assert_eq!(desk.window.find_all(item).len(), 1);
        desk.window.key(Key::Escape);
    }
}

#[test]
fn the_zoom_has_its_keys_in_thai_and_french() {
    let (desk, view) = (Desk::new("", COMMAND), ScrollView::new(Label::new("Text"), ScrollAxes::Both));
    view.set_zoom_limits(0.25..=4.0);
    desk.window.set_content(&view);
    view.focus();
    for (keys, zoom) in [("=ช๙ =ช๙", 2.0), ("0à0", 1.0), ("6-6 -ข๘", 0.5)] {
        desk.press(keys, COMMAND);
        desk.harness.advance(ms(2000));
        assert_eq!(view.zoom(), zoom);
    }
}
