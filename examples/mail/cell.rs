//! One row of the message list.

use rondo_ui::{Avatar, Color, Label, Sizing, Stack, TextAlignment, TextStyle, cell};

use crate::message::Message;

pub(crate) const CAPTION: TextStyle = TextStyle::new().relative_size(0.9).color(Color::SECONDARY_LABEL);

cell! {
    pub(crate) struct MessageCell { row: Stack, avatar: Avatar, dot: Label, date: Label, lines: [Label; 3] }
}

impl MessageCell {
    pub(crate) fn new() -> Self {
        let (avatar, date, dot) = (Avatar::default(), Label::styled("", CAPTION), Label::new("●"));
        dot.set_style(CAPTION.color(Color::ACCENT));
        dot.set_accessibility_label("Unread");
        let lines = [Label::default(), Label::default(), Label::styled("", CAPTION)];
        // Right-to-left text lines up with the rows around it.
        lines.iter().for_each(|line| line.set_alignment(TextAlignment::Left));
        let heading = Stack::row().gap(6.0).with_sized(&lines[0], Sizing::Grow(1.0)).with(&dot).with(&date);
        let text = Stack::column().gap(1.0).with(heading).with(&lines[1]).with(&lines[2]);
        let row = Stack::row().padding((14.0, 8.0)).gap(12.0).with(&avatar).with_sized(text, Sizing::Grow(1.0));
        Self { row, avatar, dot, date, lines }
    }

    pub(crate) fn show(&self, message: &Message, is_unread: bool) {
        let [name, subject, preview] = &self.lines;
        name.set_text(message.person().0);
        name.set_style(if is_unread { TextStyle::new().bold() } else { TextStyle::new().medium() });
        subject.set_text(&message.subject);
        preview.set_text(message.body.trim_start().lines().next().unwrap_or_default().replace('*', ""));
        self.avatar.set_name(message.person().0);
        self.dot.set_hidden(!is_unread);
        let is_today = message.date.date() == jiff::ZonedDateTime::now().date();
        self.date.set_text(message.date.strftime(if is_today { "%H:%M" } else { "%-d %b %Y" }).to_string());
    }
}
