//! How a screen reader walks through text, finds it on the screen, and selects it.

use std::rc::Rc;

use accesskit_consumer::{NodeRef, TextPosition};
use rondo_ui::accesskit::{Action, ActionData, Role, TextSelection};
use rondo_ui::testing::Harness;
use rondo_ui::{AccessibilityAction, Behavior, Description, Event, Response, View};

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
