//! Rows that measure themselves: a name over a wrapped paragraph.

use rondo_ui::{Label, ListView, Stack, TextStyle, View};

use crate::lines::Lines;

const TEXT: TextStyle = TextStyle::new().size(15.0);

rondo_ui::cell! {
    struct Post(Stack, [Label; 2]);
}

impl Post {
    fn new() -> Self {
        let labels = [Label::styled("", TEXT.bold()), Label::styled("", TEXT).wrapping()];
        Self(labels.iter().fold(Stack::column().padding((12.0, 8.0)), Stack::with), labels)
    }
}

pub(crate) fn new(lines: Lines) -> View {
    let list = ListView::new(Post::new);
    list.set_rows(lines.count(), move |Post(_, labels), row| {
        labels.iter().zip(lines.fields(row)).for_each(|(label, field)| label.set_text(field));
    });
    View::clone(&list)
}
