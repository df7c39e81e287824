//! The right pane, which shows the selected message.

use rondo_ui::{Align, Avatar, Color, EmptyState, Icon, Label, Sizing, Stack, Text, TextStyle, TextView, Window, bind};

use crate::cell::CAPTION;
use crate::list::count_messages;
use crate::message::Message;

pub(crate) fn page(message: &Message, window: &Window) -> Stack {
    let subject = Label::styled(&message.subject, TextStyle::new().relative_size(1.5).bold()).wrapping().selectable();
    let people = if message.is_outgoing { format!("To: {}", message.people) } else { message.people.clone() };
    let people = Label::styled(people, TextStyle::new().medium()).selectable();
    let date = Label::styled(message.date.strftime("%A, %-d %B %Y at %H:%M").to_string(), CAPTION);
    let details = Stack::column().align(Align::Start).with(people).with(date);
    let sender = Stack::row().gap(12.0).with(Avatar::new(message.person().0)).with(details);

    let body = TextView::new();
    body.set_text(rich_text(message));
    body.set_accessibility_label("Message text");
    body.set_editable(false);
    body.set_bordered(false);
    body.set_insets((28.0, 4.0));
    body.on_link(bind!(window, |window, url: String| drop(window.open_url(&url))));
    let heading = Stack::column().padding((28.0, 20.0)).gap(14.0).with(subject).with(sender);
    Stack::column().with(heading).with_sized(body, Sizing::Grow(1.0))
}

pub(crate) fn placeholder(selected_count: usize) -> EmptyState {
    let title = match selected_count {
        0 => "No Message Selected".into(),
        count => count_messages(count) + " selected",
    };
    EmptyState::new(Icon::mail(), title)
}

/// Styles `*bold*` words, `> ` quotations and web links, and puts the picture after the first line.
fn rich_text(message: &Message) -> Text {
    let mut text = Text::default();
    for (index, line) in message.body.split_inclusive('\n').enumerate() {
        let plain = TextStyle::new().color(if line.starts_with('>') { Color::SECONDARY_LABEL } else { Color::LABEL });
        let parts = if line.matches('*').count() % 2 == 0 { line.split('*').collect() } else { vec![line] };
        for (part, style) in parts.into_iter().zip([plain, plain.bold()].into_iter().cycle()) {
            // Only web links are followed. Other kinds, such as `file:`, could start a program.
            text = part.split_inclusive(' ').fold(text, |text, word| match word.split_at(word.trim_end().len()) {
                (link, space) if link.starts_with("https://") => text.link(link, link).span(space, style),
                _ => text.span(word, style),
            });
        }
        if let (0, Some(picture)) = (index, &message.picture) {
            text = text.span("\n", plain).image(picture.clone()).span("\n", plain);
        }
    }
    text
}
