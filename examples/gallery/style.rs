//! The looks that several parts of the window share.

use rondo_ui::{Color, Insets, Label, Sizing, Stack, TextStyle, Truncation};

pub(crate) const HEADING: TextStyle = TextStyle::new().relative_size(1.15).semibold();
pub(crate) const CAPTION: TextStyle = TextStyle::new().relative_size(0.87).color(Color::SECONDARY_LABEL);

/// A toolbar, with the title and the subtitle that it starts with.
pub(crate) fn titled_bar() -> (Stack, Label, Label) {
    let (title, subtitle) = (Label::styled("", HEADING), Label::styled("", CAPTION));
    title.set_truncation(Truncation::Middle);
    let bar = Stack::row().gap(8.0).padding(Insets { left: 8.0, top: 2.0, right: 8.0, bottom: 8.0 });
    bar.set_background(Color::SECONDARY_BACKGROUND);
    (bar.with_sized(Stack::column().with(&title).with(&subtitle), Sizing::Grow(1.0)), title, subtitle)
}
