//! A button with a title.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use accesskit::{Action, Role};

use super::look::ControlLook;
use super::press::PressTracker;
use crate::accessibility::Description;
use crate::callback::Slot;
use crate::color::Color;
use crate::event::{Event, Key, Response};
use crate::geometry::Size;
use crate::paint::Canvas;
use crate::text::{Text, TextAlignment, TextLayout, TextStyle};
use crate::tree::{Behavior, FocusPolicy, View};
use crate::view_handle::view_handle;
use crate::views::label::replace_text;

/// As a multiple of the theme's spacing.
const PADDING: f64 = 1.75;
/// A button that is short of room gives up most of its padding before any of its title.
const LEAST_PADDING: f64 = 4.0;

/// How much attention a [`Button`] asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ButtonStyle {
    /// One action among others.
    #[default]
    Plain,
    /// The action that the user most likely wants.
    Primary,
    /// An action that loses something.
    Destructive,
}

/// A push button. A click, Space or Enter presses it.
#[derive(Clone)]
pub struct Button {
    view: View,
    state: Rc<State>,
}

view_handle!(Button, view: View, state);

struct State {
    title: RefCell<TextLayout>,
    style: Cell<ButtonStyle>,
    press: PressTracker,
    on_click: Slot<dyn Fn()>,
}

impl Button {
    /// A plain button.
    pub fn new(title: impl Into<Text>) -> Self {
        Self::styled(title, ButtonStyle::Plain)
    }

    /// A button in `style`.
    pub fn styled(title: impl Into<Text>, style: ButtonStyle) -> Self {
        let mut title = TextLayout::new(title, title_style(style));
        title.set_alignment(TextAlignment::Center);
        let (press, on_click) = Default::default();
        let state = Rc::new(State { title: RefCell::new(title), style: Cell::new(style), press, on_click });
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

    /// Changes the style.
    pub fn set_style(&self, style: ButtonStyle) {
        if self.state.style.replace(style) != style {
            self.state.title.borrow_mut().set_style(title_style(style));
            self.set_needs_display();
        }
    }

    /// Calls `handler`, in place of any earlier one, when the user presses the button. It runs in the common modes and
    /// may start a nested run. The button keeps it, so it should hold the button only [weakly](crate::bind()).
    pub fn on_click(&self, handler: impl Fn() + 'static) {
        self.state.on_click.set(Rc::new(handler));
    }
}

fn title_style(style: ButtonStyle) -> TextStyle {
    TextStyle::new().color(match style {
        ButtonStyle::Plain => Color::LABEL,
        ButtonStyle::Primary => Color::ON_ACCENT,
        ButtonStyle::Destructive => Color::ON_DESTRUCTIVE,
    })
}

impl Behavior for State {
    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        let title = view.measure_text(&self.title.borrow(), None);
        let width = title.width + 2.0 * (PADDING * view.theme().spacing()).max(LEAST_PADDING + 1.0);
        Size::new(
            width.min(max_width.unwrap_or(width)),
            view.theme().control_height().max(title.height + view.theme().spacing()),
        )
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let (face, border) = match self.style.get() {
            ButtonStyle::Plain => (Color::CONTROL, Color::CONTROL_BORDER),
            ButtonStyle::Primary => (Color::ACCENT, Color::CLEAR),
            ButtonStyle::Destructive => (Color::DESTRUCTIVE, Color::CLEAR),
        };
        ControlLook::of(view).draw(canvas, |canvas| {
            let (bounds, radius) = (canvas.bounds(), view.theme().corner_radius());
            canvas.fill_rounded_rect(bounds, radius, face);
            canvas.fill_rounded_rect(bounds, radius, self.press.state(view).tint());
            if !view.shows_focus() {
                canvas.stroke_rounded_rect(bounds, radius, 1.0, border);
            } else if self.style.get() == ButtonStyle::Plain {
                canvas.stroke_rounded_rect(bounds, radius, ControlLook::RING_WIDTH, Color::ACCENT);
            } else {
                canvas.stroke_rounded_rect(
                    bounds.inset(ControlLook::RING_WIDTH, ControlLook::RING_WIDTH),
                    radius - ControlLook::RING_WIDTH,
                    1.5,
                    Color::ON_ACCENT,
                );
            }
            canvas.draw_text(&self.title.borrow(), bounds.inset(LEAST_PADDING, 0.0));
        });
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        self.press.handle_event(view, event, &[Key::Character(' '), Key::Enter], || {
            if let Some(handler) = self.on_click.get() {
                handler();
            }
        })
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = Description::new(Role::Button);
        description.set_label(self.title.borrow().text().as_str());
        description.add_action(Action::Click);
        Some(description)
    }

    fn focus_policy(&self) -> FocusPolicy {
        FocusPolicy::OnRequest
    }

    fn type_name(&self) -> &'static str {
        "Button"
    }
}
