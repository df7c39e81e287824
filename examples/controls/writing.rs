//! The page of text to read, select and edit.

use std::sync::Arc;

use rondo_ui::{
    Bitmap, Button, ButtonStyle, Color, InlineImage, Label, PixelSize, ScrollView, Size, Sizing, Stack, Text,
    TextField, TextStyle, TextView, Truncation, bind,
};

use super::parts::{BOLD, Status, captioned, page, section};

pub(crate) fn writing(status: &Status) -> ScrollView {
    page([conversation(status), lines(status)])
}

/// A log to read and search, and a composer that adds to it.
fn conversation(status: &Status) -> Stack {
    let (log, search, composer, bold) = (TextView::new(), TextField::new(), TextView::new(), Button::new("Bold"));
    log.set_accessibility_label("Conversation");
    log.set_editable(false);
    log.set_visible_lines(10..=10);
    log.set_text(sample());
    log.on_link(status.tell(|target| format!("Followed {target}")));

    search.set_placeholder("Find");
    search.on_change(bind!(&log, |log, words| {
        let text = log.text();
        let found: Vec<_> = text.match_indices(&words).map(|(at, _)| at..at + words.len()).collect();
        found.first().inspect(|first| log.scroll_to_range(first.start..first.end));
        log.set_highlights(found.into_iter().map(|range| (range, Color::ACCENT.with_alpha(0.3))));
    }));

    composer.set_accessibility_label("Message");
    composer.set_placeholder("Enter sends, and Shift+Enter breaks the line");
    composer.set_visible_lines(1..=4);
    let shown = log.clone();
    composer.on_submit(bind!(&composer, |composer, _| {
        shown.append("\n");
        shown.append(composer.text_in(..));
        shown.scroll_to_range(shown.len()..);
        composer.set_text("");
    }));
    bold.set_style(ButtonStyle::Borderless);
    bold.on_click(bind!(&composer, |composer| {
        composer.focus();
        match composer.selection() {
            range if range.is_empty() => composer.set_typing_style(BOLD),
            range => composer.restyle(range, |text| text.add_style(.., BOLD)),
        }
    }));
    let input = Stack::row().gap(8.0).with_sized(composer, Sizing::Grow(1.0)).with_sized(bold, Sizing::Rigid);
    section("Text views").with(search).with(log).with(input)
}

fn sample() -> Text {
    let plain = TextStyle::new();
    let sky = (0..32).map(|y| 0xFF30_80E0 + 0x0005_0300 * y).collect();
    Text::default()
        .span("Trip to the coast\n", BOLD.relative_size(1.3))
        .span("The plan has ", plain)
        .span("changed", plain.background(Color::SELECTION))
        .span(": we leave at ", plain)
        .span("nine", plain.strikethrough())
        .span(" ten. See ", plain)
        .link("the timetable", "timetable")
        .span(" and the forecast ", plain)
        .image(InlineImage::new(
            Arc::new(Bitmap::new(PixelSize::new(1, 32), sky)),
            Size::new(24.0, 14.0),
            "A clear sky",
        ))
        .span(".\nBring:\tboots\t🥾\n\ttea\t🫖\nStep 1️⃣. Pack. 😀 👍🏽 ❤️ 🇵🇹\nשלום Bob עולם!\n", plain)
        .span("直す ", plain.language("ja"))
        .span("直接", plain.language("zh-Hans"))
}

fn lines(status: &Status) -> Stack {
    let password = TextField::new();
    password.set_secure(true);
    password
        .on_end_editing(status.tell(|text: String| format!("The password has {} characters", text.chars().count())));
    let path = Label::new("Pictures/Holidays/2026/Summer/The coast, by bicycle and by train/Day 3/Harbour at dusk.jpg")
        .selectable();
    path.set_truncation(Truncation::Middle);
    let help = Label::new(Text::from("A label can hold ").link("a link", "link").span(" too.", TextStyle::new()));
    help.on_link(status.tell(|target| format!("Followed {target}")));
    section("Fields and labels").with(captioned("Password", password)).with(captioned("Selectable", path)).with(help)
}
