//! What the pages share.

use std::rc::Rc;

use rondo_ui::{Align, Color, Label, Politeness, ScrollAxes, ScrollView, Sizing, Stack, TextStyle, View};

const CAPTION_WIDTH: f64 = 96.0;
pub(crate) const QUIET: TextStyle = TextStyle::new().color(Color::SECONDARY_LABEL);
pub(crate) const BOLD: TextStyle = TextStyle::new().bold();

/// Shows news in the status bar, and prints it.
#[derive(Clone)]
pub(crate) struct Status {
    pub(crate) label: Label,
    print: Rc<dyn Fn(&str)>,
}

impl Status {
    pub(crate) fn new(print: impl Fn(&str) + 'static) -> Self {
        let hint = "Tab moves between the controls, and F10 opens the menus.";
        let label = Label::styled(hint, QUIET.relative_size(0.86));
        label.set_live_region(Some(Politeness::Polite));
        Self { label, print: Rc::new(print) }
    }

    pub(crate) fn report(&self, news: impl AsRef<str>) {
        self.label.set_text(news.as_ref());
        (self.print)(news.as_ref());
    }

    /// A handler that reports `news`.
    pub(crate) fn say(&self, news: impl Into<String>) -> impl Fn() + 'static {
        let (this, news) = (self.clone(), news.into());
        move || this.report(&news)
    }

    /// A handler that reports what `describe` makes of its value.
    pub(crate) fn tell<T: 'static>(&self, describe: impl Fn(T) -> String + 'static) -> impl Fn(T) + 'static {
        let this = self.clone();
        move |value| this.report(describe(value))
    }
}

pub(crate) fn page(sections: impl IntoIterator<Item = Stack>) -> ScrollView {
    let column = sections.into_iter().fold(Stack::column().padding((20.0, 14.0)).gap(14.0), Stack::with);
    ScrollView::new(column, ScrollAxes::Vertical)
}

pub(crate) fn section(title: &str) -> Stack {
    let section = Stack::column().padding(16.0).gap(12.0).with(Label::styled(title, BOLD.relative_size(1.07)));
    section.set_background(Color::SECONDARY_BACKGROUND);
    section.set_corner_radius(10.0);
    section
}

pub(crate) fn captioned(caption: &str, control: impl AsRef<View>) -> Stack {
    control.as_ref().set_accessibility_label(caption);
    let row = Stack::row().align(Align::Center).with_sized(Label::styled(caption, QUIET), Sizing::Fixed(CAPTION_WIDTH));
    row.with_sized(control, Sizing::Grow(1.0))
}
