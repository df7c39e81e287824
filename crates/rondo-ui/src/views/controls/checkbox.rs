//! A box to tick.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use accesskit::{Action, Role};

use super::look::ControlLook;
use super::press::PressTracker;
use crate::accessibility::Description;
use crate::callback::Slot;
use crate::color::Color;
use crate::event::{Event, Key, Response};
use crate::geometry::{Point, Size};
use crate::paint::Canvas;
use crate::path::Path;
use crate::text::{Text, TextLayout, TextStyle};
use crate::tree::{Behavior, FocusPolicy, View};
use crate::view_handle::view_handle;
use crate::views::label::replace_text;

const BOX: f64 = 18.0;
const BOX_RADIUS: f64 = 4.0;
const BOX_ROOM: f64 = BOX + 2.0 * ControlLook::RING_ROOM;
const TITLE_LEFT: f64 = BOX_ROOM + 5.0;

/// A box with a title, which is on or off. A click on either, or Space, switches it.
#[derive(Clone)]
pub struct Checkbox {
    view: View,
    state: Rc<State>,
}

view_handle!(Checkbox, view: View, state);

struct State {
    title: RefCell<TextLayout>,
    checked: Cell<bool>,
    /// What the program last set.
    given: Cell<bool>,
    press: PressTracker,
    on_change: Slot<dyn Fn(bool)>,
}

impl Checkbox {
    /// A checkbox that is off.
    pub fn new(title: impl Into<Text>) -> Self {
        let title = RefCell::new(TextLayout::new(title, TextStyle::new()));
        let (checked, given, press, on_change) = Default::default();
        let state = Rc::new(State { title, checked, given, press, on_change });
        Self { view: View::with_behavior(state.clone()), state }
    }

    /// The title.
    pub fn title(&self) -> Text {
        self.state.title.borrow().text().clone()
    }

    /// Replaces the title.
    pub fn set_title(&self, title: impl Into<Text>) {
        replace_text(self, &self.state.title, title.into());
    }

    /// Whether it is on.
    pub fn is_checked(&self) -> bool {
        self.state.checked.get()
    }

    /// Switches it, without calling the handler.
    pub fn set_checked(&self, checked: bool) {
        self.state.given.set(checked);
        if self.state.checked.replace(checked) != checked {
            self.set_needs_display();
        }
    }

    /// Calls `handler` with the new state when the user switches the box, as [`Button::on_click`](crate::Button::on_click)
    /// calls its own.
    pub fn on_change(&self, handler: impl Fn(bool) + 'static) {
        self.state.on_change.set(Rc::new(handler));
    }
}

impl Behavior for State {
    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        let title = view.measure_text(&self.title.borrow(), None);
        // One more pixel, so that snapping at a fractional scale never cuts the title.
        let width = if title.width > 0.0 { TITLE_LEFT + title.width + 1.0 } else { BOX_ROOM };
        Size::new(width.min(max_width.unwrap_or(width)), BOX_ROOM.max(title.height))
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        ControlLook::of(view).draw(canvas, |canvas| {
            let square = canvas.bounds().split_left(BOX_ROOM).0.centered(Size::new(BOX, BOX));
            canvas.fill_rounded_rect(
                square,
                BOX_RADIUS,
                if self.checked.get() { Color::ACCENT } else { Color::CONTROL },
            );
            canvas.fill_rounded_rect(square, BOX_RADIUS, self.press.state(view).tint());
            if self.checked.get() {
                let at = |x, y| square.origin() + Point::new(x, y);
                let tick = Path::new().move_to(at(4.5, 9.5)).line_to(at(7.5, 12.5)).line_to(at(13.5, 5.5));
                canvas.stroke_path(&tick, 2.0, Color::ON_ACCENT);
            } else {
                canvas.stroke_rounded_rect(square, BOX_RADIUS, 1.0, Color::SECONDARY_LABEL);
            }
            ControlLook::of(view).draw_focus_ring(canvas, square, BOX_RADIUS);
            // The title stays beside the box, also when it is right-to-left.
            let (title, room) = (self.title.borrow(), canvas.bounds().split_left(TITLE_LEFT).1);
            canvas.draw_text(&title, room.split_left(view.measure_text(&title, None).width + 1.0).0);
        });
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        self.press.handle_event(view, event, &[Key::Character(' ')], || {
            self.checked.set(!self.checked.get());
            view.set_needs_display();
            if let Some(handler) = self.on_change.get() {
                handler(self.checked.get());
            }
        })
    }

    fn prepare_for_reuse(&self, view: &View) {
        if self.checked.replace(self.given.get()) != self.given.get() {
            view.set_needs_display();
        }
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = Description::new(Role::CheckBox);
        description.set_label(self.title.borrow().text().as_str());
        description.set_toggled(self.checked.get().into());
        description.add_action(Action::Click);
        Some(description)
    }

    fn focus_policy(&self) -> FocusPolicy {
        FocusPolicy::OnRequest
    }

    fn type_name(&self) -> &'static str {
        "Checkbox"
    }
}
