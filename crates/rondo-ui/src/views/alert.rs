//! A question with a few buttons.

use std::cell::Cell;
use std::rc::Rc;

use super::controls::{Button, ButtonStyle};
use super::label::Label;
use super::stack::{Justify, Sizing, Stack};
use crate::color::Color;
use crate::event::Key;
use crate::text::{Text, TextStyle};
use crate::window::{Answer, Dialog, Unanswered, Window};

const WIDTH: f64 = 360.0;
const TITLE_LINES: usize = 4;
const MESSAGE_LINES: usize = 24;

/// A ready-made [`Dialog`] with a title, a message and buttons. Each button gives an answer of type `T`.
///
/// ```no_run
/// # use rondo_ui::{Alert, Choice, Window};
/// # fn ask(window: &Window) {
/// let delete = Alert::new("Delete 3 photos?")
///     .message("This cannot be undone.")
///     .choices([Choice::cancel("Keep", false), Choice::destructive("Delete", true)])
///     .run_modal(window);
/// if delete == Ok(true) { /* … */ }
/// # }
/// ```
#[derive(Clone, Debug)]
#[must_use = "an alert shows only once it is run or shown"]
pub struct Alert<T> {
    title: Text,
    message: Option<Text>,
    choices: Vec<Choice<T>>,
}

/// One of an [`Alert`]'s buttons, and the answer that it gives.
#[derive(Clone, Debug)]
pub struct Choice<T> {
    title: Text,
    answer: T,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Plain,
    Primary,
    Cancel,
    Destructive,
}

impl<T> Choice<T> {
    /// An ordinary button.
    pub fn new(title: impl Into<Text>, answer: T) -> Self {
        Self { title: title.into(), answer, kind: Kind::Plain }
    }

    /// The default button. It is highlighted and has the initial focus, so Enter presses it.
    pub fn primary(title: impl Into<Text>, answer: T) -> Self {
        Self { kind: Kind::Primary, ..Self::new(title, answer) }
    }

    /// The button that Escape presses. It has the initial focus if there is no primary button.
    pub fn cancel(title: impl Into<Text>, answer: T) -> Self {
        Self { kind: Kind::Cancel, ..Self::new(title, answer) }
    }

    /// A button that deletes or discards something. It has the initial focus only if all the buttons are destructive.
    pub fn destructive(title: impl Into<Text>, answer: T) -> Self {
        Self { kind: Kind::Destructive, ..Self::new(title, answer) }
    }
}

impl Alert<()> {
    /// Creates an alert with a single OK button.
    pub fn new(title: impl Into<Text>) -> Self {
        Self { title: title.into(), message: None, choices: vec![Choice::primary("OK", ())] }
    }
}

impl<T: 'static> Alert<T> {
    /// Adds smaller text below the title. At most 24 lines of it are shown.
    pub fn message(self, message: impl Into<Text>) -> Self {
        Self { message: Some(message.into()), ..self }
    }

    /// Replaces the buttons with these, from left to right.
    pub fn choices<U>(self, choices: impl IntoIterator<Item = Choice<U>>) -> Alert<U> {
        Alert { title: self.title, message: self.message, choices: choices.into_iter().collect() }
    }

    /// Shows the alert, blocks the whole app, and returns the chosen answer. See [`Dialog::run_modal`].
    ///
    /// # Errors
    /// Fails if the alert ends before a button is pressed. Escape causes that only if there is no [cancel
    /// button](Choice::cancel).
    pub fn run_modal(self, window: &Window) -> Result<T, Unanswered> {
        self.into_dialog().run_modal(window)
    }

    /// Shows the alert over `window`, and returns at once with a future for the chosen answer. See [`Dialog::show`].
    pub fn show(self, window: &Window) -> Answer<T> {
        self.into_dialog().show(window)
    }

    fn into_dialog(self) -> Dialog<T> {
        let (words, buttons) = (Stack::column().gap(8.0), Stack::row().gap(8.0).justify(Justify::End));
        // In a small window the text shrinks, so that the buttons stay visible.
        let content = Stack::column().gap(20.0).with_sized(&words, Sizing::Grow(1.0)).with(&buttons);
        let mut dialog = Dialog::new(content).accessibility_label(self.title.as_str());
        let title = (self.title, TextStyle::new().relative_size(16.0 / 14.0).bold(), TITLE_LINES);
        let message = self.message.map(|text| (text, TextStyle::new().color(Color::SECONDARY_LABEL), MESSAGE_LINES));
        for (text, style, lines) in [title].into_iter().chain(message) {
            let label = Label::styled(text, style);
            label.set_line_limit(Some(lines));
            words.add_subview(label);
        }

        let first = |kind| self.choices.iter().position(|choice| choice.kind == kind);
        let focused = [Kind::Primary, Kind::Cancel, Kind::Plain].into_iter().find_map(first);
        for (index, Choice { title, answer, kind }) in self.choices.into_iter().enumerate() {
            let style = match kind {
                Kind::Plain | Kind::Cancel => ButtonStyle::Plain,
                Kind::Primary => ButtonStyle::Primary,
                Kind::Destructive => ButtonStyle::Destructive,
            };
            let (button, handle, answer) =
                (Button::styled(title, style), dialog.handle(), Rc::new(Cell::new(Some(answer))));
            let choose = move || answer.take().into_iter().for_each(|answer| handle.answer(answer));
            if kind == Kind::Cancel {
                dialog = dialog.on_shortcut(Key::Escape, choose.clone());
            }
            if Some(index) == focused {
                dialog = dialog.focus(&button);
            }
            button.on_click(choose);
            buttons.add_subview(button);
        }
        dialog.width(WIDTH.max(buttons.size_that_fits(None).width))
    }
}
