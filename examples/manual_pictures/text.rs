//! Labels, fields and text views.

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Color, Completions, FontFamily, Label, Stack, Suggestion, Text, TextField, TextStyle, TextView, Truncation,
};

use crate::scene::{Scene, page};

pub(crate) const SCENES: &[Scene] = &[
    Scene::new("label", 156.0, label),
    Scene::new("text-field", 152.0, text_field),
    Scene::new("text-view", 148.0, text_view),
    Scene::new("search-field", 108.0, search_field),
    Scene::new("completions", 148.0, completions),
];

const PLAIN: TextStyle = TextStyle::new();

fn label(_: &Harness, window: &TestWindow) {
    let styled = Text::from("A label wraps, and can have ")
        .span("bold", PLAIN.bold())
        .span(", ", PLAIN)
        .span("italic", PLAIN.italic())
        .span(" or ", PLAIN)
        .span("monospaced", PLAIN.family(FontFamily::Monospace))
        .span(" spans and ", PLAIN)
        .link("links", "links")
        .span(".", PLAIN);
    let path = "Pictures/Holidays/The coast by bicycle/Day 3/Harbour at dusk.jpg";
    let path = Label::styled(path, PLAIN.color(Color::SECONDARY_LABEL));
    path.set_truncation(Truncation::Middle);
    let heading = Label::styled("A heading", PLAIN.bold().relative_size(1.5));
    window.set_content(page().with(heading).with(Label::new(styled).wrapping()).with(path));
}

fn text_field(harness: &Harness, window: &TestWindow) {
    let [empty, name, password] = [(); 3].map(|()| TextField::new());
    empty.set_placeholder("Placeholder");
    name.set_text("holiday.jpg");
    password.set_secure(true);
    password.set_text("a long secret");
    window.set_content(page().with(empty).with(&name).with(password));
    harness.settle();
    name.set_selection(0..7);
    name.focus();
}

fn text_view(_: &Harness, window: &TestWindow) {
    let view = TextView::new();
    view.set_text(
        Text::default()
            .span("Trip to the coast\n", PLAIN.bold().relative_size(1.3))
            .span("The plan has changed: we leave at ", PLAIN)
            .span("nine", PLAIN.strikethrough())
            .span(" ten. See ", PLAIN)
            .link("the timetable", "timetable")
            .span(" before you pack.\nBring boots and tea.", PLAIN),
    );
    let text = view.text();
    view.set_highlights(text.match_indices("boots").map(|(at, word)| (at..at + word.len(), Color::TEXT_SELECTION)));
    window.set_content(page().with(view));
}

fn search_field(_: &Harness, window: &TestWindow) {
    let filled = TextField::search();
    filled.set_text("harbour");
    window.set_content(page().with(TextField::search()).with(filled));
}

fn completions(harness: &Harness, window: &TestWindow) {
    let teams = [("sales@example.com", "Sales"), ("support@example.com", "Support")];
    let suggest = move |_: &str| teams.map(|(address, name)| Suggestion::new(address).detail(name)).to_vec();
    let field = TextField::new();
    field.set_completions(Completions::new(suggest).highlighting_first());
    window.set_content(Stack::column().padding((20.0, 16.0)).with(&field));
    harness.settle();
    field.focus();
    window.type_text("s");
}
