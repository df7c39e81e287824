//! How a screen reader walks through text, finds it on the screen, and selects it.

use std::rc::Rc;
use std::sync::Arc;

use accesskit_consumer::{NodeRef, TextPosition};
use rondo_ui::accesskit::{Action, ActionData, Role, TextSelection};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    AccessibilityAction, Behavior, Description, Event, InlineImage, Key, Label, Response, Size, Stack, Text, TextField,
    TextView, View,
};

use crate::reader::Reader;
use crate::support::*;

fn between(start: TextPosition<'_>, end: TextPosition<'_>) -> String {
    let mut range = start.to_degenerate_range();
    range.set_end(end);
    range.text()
}

/// What each step reads, from the start to the end.
fn walk<'a>(node: NodeRef<'a>, step: fn(&TextPosition<'a>) -> TextPosition<'a>) -> Vec<String> {
    let places = std::iter::successors(Some(node.document_start()), |at| (!at.is_document_end()).then(|| step(at)));
    places.collect::<Vec<_>>().windows(2).map(|pair| between(pair[0], pair[1])).collect()
}

/// The places are counted in `char`s, as AT-SPI counts them.
fn select(reader: &mut Reader<'_>, role: Role, anchor: usize, caret: usize) {
    let at = |index| reader.first(role).text_position_from_global_usv_index(index).unwrap().to_raw();
    let selection = TextSelection { anchor: at(anchor), focus: at(caret) };
    reader.request(role, Action::SetTextSelection, Some(ActionData::SetTextSelection(selection)));
}

/// A view that knows its text, but not its layout.
struct Plain(Role, String, Box<dyn Fn(AccessibilityAction)>);

impl Behavior for Plain {
    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = Description::new(self.0);
        description.set_editable_text(self.1.clone(), 1, usize::MAX);
        description.add_action(Action::SetTextSelection);
        Some(description)
    }

    fn handle_event(&self, _: &View, event: &Event) -> Response {
        if let Event::Accessibility(action) = event {
            self.2(action.clone());
        }
        Response::Handled
    }
}

fn plain(role: Role, text: &str, requests: &Log<AccessibilityAction>) -> View {
    View::with_behavior(Rc::new(Plain(role, text.into(), Box::new(requests.writer()))))
}

#[test]
fn text_without_a_layout_has_characters_words_and_lines() {
    let (harness, requests, role) = (Harness::new(), Log::new(), Role::MultilineTextInput);
    let window = harness.show(plain(role, "e\u{301}h 👩‍👩‍👧\r\nb\u{2028}c\n", &requests), SIZE);
    let mut reader = Reader::connect(&harness, &window);
    let node = reader.first(role);
    let characters = ["e\u{301}", "h", " ", "👩‍👩‍👧", "\r\n", "b", "\n", "c", "\n"];
    assert_eq!(walk(node, TextPosition::forward_to_character_start), characters);
    assert_eq!(walk(node, TextPosition::forward_to_word_start), ["e\u{301}h ", "👩‍👩‍👧\r\n", "b\n", "c\n"]);
    assert_eq!(node.text_selection_focus().unwrap().to_line_index(), 3);
    select(&mut reader, role, 13, 4);
    assert_eq!(requests.take(), [AccessibilityAction::SelectText { anchor: 29, caret: 5 }]);
}

#[test]
fn words_and_characters_survive_the_limits_of_a_run() {
    let (harness, role) = (Harness::new(), Role::TextInput);
    let words =
        [vec!["word ".to_owned(); 200], vec!["x".repeat(700) + " ", "a".to_owned() + &"\u{301}".repeat(400)]].concat();
    let window = harness.show(plain(role, &words.concat(), &Log::new()), SIZE);
    let reader = Reader::connect(&harness, &window);
    assert_eq!(walk(reader.first(role), TextPosition::forward_to_word_start), words);
    assert_eq!(walk(reader.first(role), TextPosition::forward_to_line_start), [words.concat()]);
}

#[test]
fn an_anchor_outside_the_excerpt_stays_while_the_reader_extends_the_selection() {
    let (harness, requests, role) = (Harness::new(), Log::new(), Role::TextInput);
    let window = harness.show(plain(role, &"word ".repeat(100_000), &requests), SIZE);
    let mut reader = Reader::connect(&harness, &window);
    let described = reader.first(role).document_range().text().len();
    assert!((4096..=8192).contains(&described), "{described}");
    select(&mut reader, role, 0, described - 5);
    assert_eq!(requests.take(), [AccessibilityAction::SelectText { anchor: 1, caret: 499_995 }]);
}

#[test]
fn a_users_password_view_sends_only_bullets() {
    let harness = Harness::new();
    let window = harness.show(plain(Role::PasswordInput, "hunter 2", &Log::new()), SIZE);
    window.connect_screen_reader();
    harness.settle();
    let sent = format!("{:?}", window.take_accessibility_updates());
    assert!(sent.contains("••••••••") && !sent.contains("hunter"), "{sent}");
}

#[test]
fn a_word_of_the_other_direction_has_its_own_box_and_can_be_selected() {
    let (harness, field) = (Harness::new(), TextField::new());
    field.set_text("Hi שלום 👍🏽 Bob");
    let window = harness.show(Stack::column().with(&field), SIZE);
    let mut reader = Reader::connect(&harness, &window);
    select(&mut reader, Role::TextInput, 3, 7);
    assert_eq!(field.selected_text().unwrap(), "שלום");
    let [word] = reader.first(Role::TextInput).text_selection().unwrap().bounding_boxes().try_into().unwrap();
    select(&mut reader, Role::TextInput, 3, 4);
    let [letter] = reader.first(Role::TextInput).text_selection().unwrap().bounding_boxes().try_into().unwrap();
    assert!((letter.x1 - word.x1).abs() < 0.01 && letter.x0 > word.x0 + 10.0, "{letter:?} {word:?}");
    let node = reader.first(Role::TextInput);
    let under = node.text_position_at_point((letter.x0 + 1.0, letter.y0 + 1.0).into());
    assert_eq!(under.to_global_usv_index(), 3);
    select(&mut reader, Role::TextInput, 10, 8);
    assert_eq!(field.selected_text().unwrap(), "👍🏽");
}

#[test]
fn a_selectable_label_and_a_password_map_selections_back() {
    let (harness, label, field) = (Harness::new(), Label::new("né ici").selectable(), TextField::new());
    field.set_secure(true);
    field.set_text("é👍🏽z");
    let window = harness.show(Stack::column().with(&label).with(&field), SIZE);
    let mut reader = Reader::connect(&harness, &window);
    assert_eq!(walk(reader.first(Role::Label), TextPosition::forward_to_word_start), ["né ", "ici"]);
    select(&mut reader, Role::Label, 3, 6);
    select(&mut reader, Role::PasswordInput, 1, 2);
    assert_eq!((label.selection(), field.selection()), (4..7, 2..10));
}

fn show_text(harness: &Harness, text: impl Into<Text>, size: Size) -> (TextView, TestWindow) {
    let view = TextView::new();
    view.set_text(text);
    view.set_selection(0..0);
    let window = harness.show(&view, size);
    view.focus();
    (view, window)
}

const AREA: Role = Role::MultilineTextInput;

#[test]
fn the_readers_characters_words_and_lines_are_those_of_the_keys() {
    let (harness, text) = (Harness::new(), "It's a café\u{301}, 👩‍👩‍👧 🇩🇪 and a line that wraps.\r\n\r\nnext\tone\n");
    let (view, window) = show_text(&harness, text, Size::new(160.0, 300.0));
    let mut reader = Reader::connect(&harness, &window);
    let characters = walk(reader.first(AREA), TextPosition::forward_to_character_start);
    let lines = walk(reader.first(AREA), TextPosition::forward_to_line_start);
    assert_eq!([characters.concat(), lines.concat()], [text; 2]);
    assert!(lines.len() > 4 && lines.ends_with(&["\r\n".into(), "next\tone\n".into()]), "{lines:?}");
    for (key, steps) in [(Key::Right, characters), (Key::Down, lines)] {
        view.set_selection(0..0);
        let mut passed = String::new();
        for step in steps {
            passed += &step;
            window.key(key);
            reader.listen();
            let node = reader.first(AREA);
            assert_eq!(view.selection(), passed.len()..passed.len());
            assert_eq!(between(node.document_start(), node.text_selection_focus().unwrap()), passed);
        }
    }
    let words = walk(reader.first(AREA), TextPosition::forward_to_word_start);
    assert!(words.starts_with(&["It's ".into(), "a ".into()]) && words.contains(&"line ".into()), "{words:?}");
}

#[test]
fn a_magnifier_finds_the_caret_in_both_directions_at_any_scale_and_offset() {
    let harness = Harness::new();
    let text = format!("{}left\nשלום לך\n", "line\n".repeat(100));
    let (view, window) = show_text(&harness, &*text, SIZE);
    window.resize(SIZE, 2.0);
    harness.settle();
    let mut reader = Reader::connect(&harness, &window);
    for byte in (500..=text.len()).filter(|&byte| text.is_char_boundary(byte)) {
        view.set_selection(byte..byte);
        view.scroll_to_range(byte..byte);
        reader.listen();
        let [found] = reader.first(AREA).text_selection().unwrap().bounding_boxes().try_into().unwrap();
        let caret = window.text_input_area().unwrap();
        let apart = (found.x0 - 2.0 * caret.x).abs().max((found.y0 - 2.0 * caret.y).abs());
        assert!(apart <= 2.0 && found.y1 <= 601.0, "at {byte}: {found:?}, {caret:?}");
    }
}

#[test]
fn a_key_in_ten_megabytes_changes_a_few_nodes_and_one_character() {
    for separator in ["\n", " "] {
        let harness = Harness::new();
        let text: String =
            (0..250_000).map(|line| format!("This is sentence {line:06} of a long text.{separator}")).collect();
        let (view, window) = show_text(&harness, &*text, SIZE);
        view.set_selection(5_000_000..5_000_000);
        view.scroll_to_range(5_000_000..5_000_000);
        harness.settle();
        let mut reader = Reader::connect(&harness, &window);
        let before = reader.first(AREA).document_range().text();
        assert!(before.contains("125000") && before.len() < 20_000, "{}", before.len());
        window.type_text("#");
        let changed = reader.listen();
        assert!(separator == " " || changed <= 3, "{changed}");
        assert!(
            reader.first(AREA).document_range().text()
                == before.replace("This is sentence 125000", "#This is sentence 125000")
        );

        view.scroll_to_range(0..0);
        reader.listen();
        let both = reader.first(AREA).document_range().text();
        assert!(both.starts_with("This is sentence 000000") && both.contains('#') && both.len() < 30_000);
        select(&mut reader, AREA, 5, both.find('#').unwrap());
        assert_eq!(view.selection(), 5..5_000_000);
    }
}

#[test]
fn what_an_ellipsis_hides_is_read_and_pictures_and_links_have_names() {
    let harness = Harness::new();
    let picture = Arc::new(harness.show(View::new(), Size::new(4.0, 4.0)).screenshot());
    let text = Text::from("A ").image(InlineImage::new(picture, Size::new(12.0, 12.0), "Star"));
    let text = text.span(" and more".repeat(30), <_>::default()).link("the end", "end");
    let label = Label::new(text.clone()).selectable();
    let window = harness.show(&label, SIZE);
    let reader = Reader::connect(&harness, &window);
    assert_eq!(walk(reader.first(Role::Label), TextPosition::forward_to_line_start), [text.as_str()]);
    assert_eq!([Role::Image, Role::Link].map(|role| reader.first(role).label().unwrap()), ["Star", "the end"]);
    assert_eq!(reader.first(Role::Image).bounding_box().unwrap().width().round(), 12.0);
}

#[test]
fn a_reader_scrolls_to_a_link_and_leaves_the_caret() {
    let harness = Harness::new();
    let (view, window) = show_text(&harness, Text::from("line\n".repeat(200)).link("last", "last"), SIZE);
    harness.settle();
    let mut reader = Reader::connect(&harness, &window);
    assert!(reader.first(Role::Link).bounding_box().unwrap().y0 > 2000.0);
    reader.request(Role::Link, Action::ScrollIntoView, None);
    assert!((250.0..=300.0).contains(&reader.first(Role::Link).bounding_box().unwrap().y1));
    assert_eq!((view.selection(), view.visible_range().end), (0..0, 1004));
}
