//! A count in a small pill.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use accesskit::Role;

use super::look::ControlLook;
use crate::accessibility::Description;
use crate::color::Color;
use crate::geometry::Size;
use crate::paint::Canvas;
use crate::text::{TextAlignment, TextLayout, TextStyle};
use crate::tree::{Behavior, View};
use crate::view_handle::view_handle;

const STYLE: TextStyle = TextStyle::new().relative_size(0.85).semibold();
const PILL: Color = Color::LABEL.with_alpha(0.1);

/// A count in a small pill, such as the number of unread messages in a mailbox. With a count of zero it shows nothing.
///
/// ```
/// # use rondo_ui::{Badge, Label, Stack};
/// let unread = Badge::new(12);
/// let row = Stack::row().with(Label::new("Inbox")).with_spacer().with(&unread);
/// unread.set_count(13);
/// ```
#[derive(Clone)]
pub struct Badge {
    view: View,
    state: Rc<State>,
}

view_handle!(Badge, view: View, state);

struct State {
    count: Cell<usize>,
    digits: RefCell<TextLayout>,
    meaning: RefCell<String>,
    pill: Cell<Color>,
}

impl Badge {
    /// A grey badge that shows `count`.
    pub fn new(count: usize) -> Self {
        let mut digits = TextLayout::new(count.to_string(), STYLE);
        digits.set_alignment(TextAlignment::Center);
        let state =
            State { count: count.into(), digits: digits.into(), meaning: RefCell::default(), pill: PILL.into() };
        let state = Rc::new(state);
        Self { view: View::with_behavior(state.clone()), state }
    }

    /// The count.
    pub fn count(&self) -> usize {
        self.state.count.get()
    }

    /// Changes the count.
    pub fn set_count(&self, count: usize) {
        if self.state.count.replace(count) != count {
            self.state.digits.borrow_mut().set_text(count.to_string());
            self.invalidate_size();
            self.set_needs_display();
        }
    }

    /// Sets the words that a screen reader says after the count, such as "unread".
    pub fn set_meaning(&self, meaning: &str) {
        self.state.meaning.replace(meaning.into());
        self.set_needs_display();
    }

    /// Sets the colours of the pill and the digits, such as [`Color::ACCENT`] and [`Color::ON_ACCENT`].
    pub fn set_colors(&self, pill: Color, digits: Color) {
        self.state.pill.set(pill);
        self.state.digits.borrow_mut().set_style(STYLE.color(digits));
        self.set_needs_display();
    }
}

impl Default for Badge {
    /// A badge with a count of zero.
    fn default() -> Self {
        Self::new(0)
    }
}

impl Behavior for State {
    fn size_that_fits(&self, view: &View, _: Option<f64>) -> Size {
        let (look, digits) = (ControlLook::of(view), view.measure_text(&self.digits.borrow(), None));
        let height = look.scaled(20.0);
        let width = (digits.width.ceil() + look.scaled(14.0)).max(height);
        Size::new(if self.count.get() == 0 { 0.0 } else { width }, height)
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        if self.count.get() > 0 {
            let pill = canvas.bounds().centered(view.size_that_fits(None));
            ControlLook::of(view).draw(canvas, |canvas| {
                canvas.fill_rounded_rect(pill, pill.height / 2.0, self.pill.get());
                canvas.draw_text(&self.digits.borrow(), pill);
            });
        }
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let count = Some(self.count.get()).filter(|&count| count > 0)?;
        let mut description = Description::new(Role::Label);
        description.set_value(format!("{count} {}", self.meaning.borrow()).trim_end());
        Some(description)
    }

    fn type_name(&self) -> &'static str {
        "Badge"
    }
}
