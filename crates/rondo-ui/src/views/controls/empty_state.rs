//! What a pane shows when it has no content.

use std::rc::Rc;

use super::icon_view::IconView;
use crate::color::Color;
use crate::icon::Icon;
use crate::text::{Text, TextAlignment, TextStyle};
use crate::tree::Interaction;
use crate::view_handle::view_handle;
use crate::views::label::Label;
use crate::views::stack::{Align, Justify, Stack};

const ICON_SIZE: f64 = 56.0;
const TITLE: TextStyle = TextStyle::new().relative_size(1.3).semibold().color(Color::SECONDARY_LABEL);
const MESSAGE: TextStyle = TextStyle::new().color(Color::SECONDARY_LABEL);

/// A large icon, a title and a message in the middle of a pane, which say why the pane is empty.
///
/// ```
/// # use rondo_ui::{Button, EmptyState, Icon, Sizing};
/// let empty = EmptyState::new(Icon::search(), "No Results");
/// empty.set_message("Try fewer words.");
/// empty.push(Button::new("Search Everywhere"), Sizing::Fit);
/// ```
///
/// It dereferences to the [`Stack`] that holds those three, so you can add a button below them.
#[derive(Clone)]
pub struct EmptyState {
    stack: Stack,
    parts: Rc<Parts>,
}

view_handle!(EmptyState, stack: Stack, parts);

struct Parts {
    icon: IconView,
    title: Label,
    message: Label,
}

/// The stack keeps the parts alive, so that a weak handle lasts as long as the view.
impl Interaction for Parts {}

impl EmptyState {
    /// An empty state with no message.
    pub fn new(icon: Icon, title: impl Into<Text>) -> Self {
        let icon = IconView::new(icon);
        icon.set_icon_size(Some(ICON_SIZE));
        icon.set_color(Color::LABEL.with_alpha(0.25));
        let (title, message) = (Label::styled(title, TITLE).wrapping(), Label::styled("", MESSAGE).wrapping());
        title.set_alignment(TextAlignment::Center);
        message.set_alignment(TextAlignment::Center);
        message.set_hidden(true);
        let stack = Stack::column().padding(24.0).gap(10.0).align(Align::Center).justify(Justify::Center);
        let stack = stack.with(&icon).with(&title).with(&message);
        let parts = Rc::new(Parts { icon, title, message });
        stack.add_interaction(parts.clone());
        Self { stack, parts }
    }

    /// Replaces the icon.
    pub fn set_icon(&self, icon: Icon) {
        self.parts.icon.set_icon(Some(icon));
    }

    /// Replaces the title.
    pub fn set_title(&self, title: impl Into<Text>) {
        self.parts.title.set_text(title);
    }

    /// Sets the sentence under the title. Empty text takes no room.
    pub fn set_message(&self, message: impl Into<Text>) {
        let message = message.into();
        self.parts.message.set_hidden(message.as_str().is_empty());
        self.parts.message.set_text(message);
    }
}
