//! Live regions and announcements.

use accesskit_consumer::{NodeRef, TreeChangeHandler};
use rondo_ui::accesskit::{Live, Role};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Button, Key, Label, Politeness, Stack, Toast};

use crate::reader::Reader;
use crate::support::{SIZE, ms};

/// Hears what AccessKit's adapters announce.
#[derive(Default)]
struct Ear(Vec<(String, Live)>);

fn name(node: &NodeRef<'_>) -> Option<String> {
    if node.label_comes_from_value() { node.value() } else { node.label() }
}

impl TreeChangeHandler for Ear {
    fn node_added(&mut self, node: &NodeRef<'_>) {
        self.0.extend(name(node).filter(|_| node.live() != Live::Off).map(|name| (name, node.live())));
    }

    fn node_updated(&mut self, old: &NodeRef<'_>, new: &NodeRef<'_>) {
        if name(old) != name(new) {
            self.node_added(new);
        }
    }

    fn focus_moved(&mut self, _: Option<&NodeRef<'_>>, _: Option<&NodeRef<'_>>) {}
    fn node_removed(&mut self, _: &NodeRef<'_>) {}
}

#[track_caller]
fn assert_hears(harness: &Harness, window: &TestWindow, reader: &mut Reader<'_>, expected: &[(&str, Live)]) {
    let mut ear = Ear::default();
    harness.settle();
    for update in window.take_accessibility_updates() {
        reader.tree.update_and_process_changes(update, &mut ear);
    }
    assert_eq!(ear.0.iter().map(|(text, live)| (&**text, *live)).collect::<Vec<_>>(), expected);
    assert_eq!(window.take_announcements(), expected.iter().map(|(text, _)| *text).collect::<Vec<_>>());
}

#[test]
fn a_live_region_says_what_changes_in_it_and_nothing_else() {
    let (harness, [status, error, other]) = (Harness::new(), ["Ready", "", "Other"].map(Label::new));
    let bar = Stack::row().with(Label::new("Status:")).with(&status);
    bar.set_live_region(Some(Politeness::Polite));
    error.set_live_region(Some(Politeness::Assertive));
    let window = harness.show(Stack::column().with(&bar).with(&error).with(&other), SIZE);
    let mut reader = Reader::connect(&harness, &window);
    let mut hears = |expected: &[_]| assert_hears(&harness, &window, &mut reader, expected);
    hears(&[]);
    status.set_text("Saved");
    other.set_text("Changed");
    hears(&[("Saved", Live::Polite)]);
    error.set_text("No such file");
    hears(&[("No such file", Live::Assertive)]);
    error.set_text("");
    bar.set_live_region(None);
    status.set_text("Quiet");
    hears(&[]);
}

#[test]
fn a_toast_says_its_message_once() {
    let (harness, label) = (Harness::new(), Label::new("Page"));
    let window = harness.show(&label, SIZE);
    let mut reader = Reader::connect(&harness, &window);
    Toast::new("3 photos deleted").button("Undo", || {}).show(&label.window().unwrap());
    assert_hears(&harness, &window, &mut reader, &[("3 photos deleted", Live::Polite)]);
}

#[test]
fn an_announcement_is_said_each_time_and_leaves_one_node() {
    let (harness, label) = (Harness::new(), Label::new("Page"));
    let window = harness.show(&label, SIZE);
    label.announce("Nobody listens", Politeness::Polite);
    assert!(!label.has_screen_reader());
    let mut reader = Reader::connect(&harness, &window);
    assert_eq!(reader.all(Role::Label).len(), 1);
    for _ in 0..3 {
        label.announce("Copied", Politeness::Assertive);
        assert_hears(&harness, &window, &mut reader, &[("Copied", Live::Assertive)]);
    }
    ["One", " ", "Two"].iter().for_each(|text| label.window().unwrap().announce(text, Politeness::Polite));
    assert_hears(&harness, &window, &mut reader, &[("One\nTwo", Live::Polite)]);
    label.set_text("Another page");
    assert_hears(&harness, &window, &mut reader, &[]);
    assert_eq!(reader.all(Role::Label).len(), 2);
}

#[test]
fn a_reader_that_ignores_announcements_gets_them_as_the_description_of_the_focus() {
    let (harness, [save, open]) = (Harness::new(), ["Save", "Open"].map(Button::new));
    save.set_tooltip("Writes the file");
    let window = harness.show(Stack::row().with(&save).with(&open), SIZE);
    save.focus();
    let mut reader = Reader::connect(&harness, &window);
    let mut description = || {
        reader.listen();
        reader.first(Role::Button).description().unwrap()
    };
    save.announce("Saved", Politeness::Polite);
    assert_eq!(description(), "Writes the file");

    window.set_reader_hears_announcements(false);
    for expected in ["Saved", "Saved ", "Saved"] {
        save.announce("Saved", Politeness::Polite);
        assert_eq!(description(), expected);
    }
    window.key(Key::Tab);
    open.announce("Opened", Politeness::Polite);
    assert_eq!(description(), "Saved");
    assert_eq!(reader.all(Role::Button)[1].description(), None);
    harness.advance(ms(500));
    reader.listen();
    let descriptions: Vec<_> = reader.all(Role::Button).iter().filter_map(NodeRef::description).collect();
    assert_eq!(descriptions, ["Writes the file", "Opened"]);
}
