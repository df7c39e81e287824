//! A short message at the bottom of a window.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use accesskit::{Live, Role};
use rondo_loop::Timer;

use crate::accessibility::Description;
use crate::event::{Event, Key, Response};
use crate::geometry::Size;
use crate::icon::Icon;
use crate::input::LayerPolicy;
use crate::layers::{Anchor, Edge, Layer, Padded};
use crate::text::Text;
use crate::tree::{Behavior, Interaction, View, Visibility};
use crate::views::controls::{Button, ButtonStyle};
use crate::views::label::Label;
use crate::views::stack::{Sizing, Stack};
use crate::window::Window;

const READING_TIME: Duration = Duration::from_secs(5);
const DECIDING_TIME: Duration = Duration::from_secs(10);
const MESSAGE_LINES: usize = 4;
/// With more than this in a window, the oldest closes.
const MAX_TOASTS: usize = 4;

/// A message that shows at the bottom of a window for a few seconds, while the user goes on working.
///
/// ```
/// # use rondo_ui::{Toast, Window};
/// # fn tell(window: &Window) {
/// Toast::new("3 photos deleted").button("Undo", || println!("Restored")).show(window);
/// # }
/// ```
///
/// Tab reaches its buttons. It stays for as long as the pointer or the focus is on it. Up to four show at once.
#[must_use = "a toast shows only once it is shown"]
pub struct Toast {
    message: Text,
    buttons: Vec<Button>,
    duration: Option<Duration>,
}

impl Toast {
    /// A toast that shows for 5 seconds, or for 10 if it gets a button.
    pub fn new(message: impl Into<Text>) -> Self {
        Self { message: message.into(), buttons: Vec::new(), duration: None }
    }

    /// Adds a button that closes the toast and calls `handler`, which runs in the common modes and may start a nested run.
    pub fn button(mut self, title: impl Into<Text>, handler: impl Fn() + 'static) -> Self {
        self.buttons.push(closing(Button::new(title), handler));
        self
    }

    /// Sets how long it shows. With `Duration::MAX` it stays until it is closed.
    pub fn duration(self, duration: Duration) -> Self {
        Self { duration: Some(duration), ..self }
    }

    /// Shows it in `window`. The layer can close it early, and tell of its closing.
    pub fn show(self, window: &Window) -> Layer {
        let (spacing, mut description) = (window.theme().spacing(), Description::new(Role::Status));
        description.set_label(self.message.as_str());
        description.set_live(Live::Polite);
        let duration = self.duration.unwrap_or(if self.buttons.is_empty() { READING_TIME } else { DECIDING_TIME });
        let message = Label::new(self.message);
        message.set_line_limit(Some(MESSAGE_LINES));
        let close = closing(Button::icon_only(Icon::close(), "Dismiss").with_style(ButtonStyle::Borderless), || {});
        let row = Stack::row().gap(spacing / 2.0).with(Padded::new(message, Size::new(1.0, 0.0)).into_view());
        self.buttons.iter().chain([&close]).for_each(|button| row.push(button, Sizing::Rigid));

        let padded = Padded { max_width: Some(40.0), ..Padded::new(row, Size::new(0.75, 0.75)) }.into_view();
        let expiry = Rc::new(Expiry { content: padded.clone(), duration, timer: Cell::default() });
        let content = View::with_behavior(expiry.clone());
        content.place(padded, |bounds| bounds);
        content.add_interaction(expiry);
        let layer = Layer::new(content, LayerPolicy::PassThrough);
        layer.set_description(description);
        layer.open(Anchor::window(window).edge(Edge::Bottom).gap(1.5 * spacing));
        let toasts =
            window.layers().into_iter().rev().filter(|layer| layer.content().interaction::<Expiry>().is_some());
        toasts.skip(MAX_TOASTS).for_each(|oldest| oldest.close());
        layer
    }
}

impl std::fmt::Debug for Toast {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Toast").field(&self.message.as_str()).finish_non_exhaustive()
    }
}

fn closing(button: Button, handler: impl Fn() + 'static) -> Button {
    button.on_click(crate::bind!(&button, |button| {
        close(button);
        handler();
    }));
    button
}

fn close(view: &View) {
    view.layer().inspect(Layer::close);
}

/// Holds what a toast shows, and closes it in time. It is also an interaction, to hear of the focus inside.
struct Expiry {
    content: View,
    duration: Duration,
    timer: Cell<Option<Timer>>,
}

impl Expiry {
    /// The time starts afresh whenever the user leaves the toast alone.
    fn review(&self, view: &View) {
        let runs =
            view.visibility() != Visibility::Absent && view.pointer_position().is_none() && !view.contains_focus();
        let start = || Timer::after(self.duration).label("toast").start_once(crate::bind!(view, |view| close(view)));
        self.timer.set((runs && self.duration != Duration::MAX).then(start));
    }
}

impl Behavior for Expiry {
    fn size_that_fits(&self, _: &View, max_width: Option<f64>) -> Size {
        self.content.size_that_fits(max_width)
    }

    fn height_that_fits(&self, _: &View, width: f64) -> f64 {
        self.content.height_that_fits(width)
    }

    fn visibility_changed(&self, view: &View, _: Visibility) {
        self.review(view);
    }

    /// The message is announced as the layer's name, and what is inside must not be as well.
    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = Description::new(Role::GenericContainer);
        description.set_live(Live::Off);
        Some(description)
    }

    fn type_name(&self) -> &'static str {
        "Toast"
    }
}

impl Interaction for Expiry {
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        match event {
            Event::PointerEntered | Event::PointerExited => self.review(view),
            Event::KeyDown(key) if key.key == Key::Escape => close(view),
            _ => return Response::Ignored,
        }
        Response::Handled
    }

    fn focus_changed(&self, view: &View) {
        self.review(view);
    }
}
