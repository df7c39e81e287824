//! The magnifying glass and the clear button of a search field.

use std::rc::Rc;

use accesskit::{Action, Role};

use crate::accessibility::Description;
use crate::color::Color;
use crate::cursor::Cursor;
use crate::event::{Event, Response};
use crate::geometry::{Rect, Size};
use crate::icon::Icon;
use crate::paint::Canvas;
use crate::tree::{Behavior, View};
use crate::views::controls::look::{ControlLook, PressState};
use crate::views::controls::press::PressTracker;

pub(super) struct SearchParts {
    glass: Icon,
    clear_button: View,
}

impl SearchParts {
    pub(super) fn add_to(field: &View, clear: impl Fn() + 'static) -> Self {
        let button = ClearButton { cross: Icon::close(), press: PressTracker::new(), clear: Box::new(clear) };
        let clear_button = View::with_behavior(Rc::new(button));
        clear_button.set_cursor(Some(Cursor::Arrow));
        clear_button.set_hidden(true);
        field.add_subview(&clear_button);
        Self { glass: Icon::search(), clear_button }
    }

    /// The room that the glass takes at one end of `field`, and the button at the other.
    pub(super) fn width(field: &View) -> f64 {
        (field.theme().icon_size() + 1.5 * ControlLook::of(field).text_inset()).round()
    }

    pub(super) fn show_clear_button(&self, shows: bool) {
        self.clear_button.set_hidden(!shows);
    }

    pub(super) fn layout(&self, field: &View) {
        let bounds = field.bounds();
        self.clear_button.set_frame(bounds.split_left(bounds.width - Self::width(field)).1);
    }

    pub(super) fn draw(&self, field: &View, canvas: &mut Canvas<'_>) {
        let (side, x) = (field.theme().icon_size(), ControlLook::of(field).text_inset());
        let frame = Rect { x, width: side, ..canvas.bounds() }.centered(Size::new(side, side));
        self.glass.draw(canvas, frame, Color::SECONDARY_LABEL);
    }
}

/// It is no Tab stop, since Escape does the same.
struct ClearButton {
    cross: Icon,
    press: PressTracker,
    clear: Box<dyn Fn()>,
}

impl Behavior for ClearButton {
    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let side = view.theme().icon_size();
        let disc = canvas.bounds().centered(Size::new(side, side));
        let color = if self.press.state(view) == PressState::Idle { Color::SECONDARY_LABEL } else { Color::LABEL };
        ControlLook::of(view).draw(canvas, |canvas| {
            canvas.fill_rounded_rect(disc, side, color);
            self.cross.draw(canvas, disc.inset(side / 8.0, side / 8.0), Color::FIELD_BACKGROUND);
        });
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        self.press.handle_event(view, event, &[], &self.clear)
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = Description::new(Role::Button);
        description.set_label("Clear");
        description.add_action(Action::Click);
        Some(description)
    }

    fn type_name(&self) -> &'static str {
        "ClearButton"
    }
}
