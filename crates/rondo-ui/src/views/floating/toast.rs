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
/// When a window has more toasts than this, the oldest closes.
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
/// Tab reaches a toast's buttons. The toast stays open while the pointer or the focus is on it, and while a dialog, a
/// menu or a popover keeps the user from it. Its time then starts again. A window shows up to four toasts, and closes
/// the oldest to make room.
#[must_use = "a toast shows only once it is shown"]
pub struct Toast {
    message: Text,
    buttons: Vec<Button>,
    duration: Option<Duration>,
}

impl Toast {
    /// Makes a toast that will show for 5 seconds, or for 10 if you add a button.
    pub fn new(message: impl Into<Text>) -> Self {
        Self { message: message.into(), buttons: Vec::new(), duration: None }
    }

    /// Adds a button that closes the toast and then calls `handler`. It runs as a [button's handler](Button::on_click)
    /// does.
    pub fn button(mut self, title: impl Into<Text>, handler: impl Fn() + 'static) -> Self {
        self.buttons.push(closing(Button::new(title), handler));
        self
    }

    /// Sets how long the toast shows. With `Duration::MAX` it stays until it is closed.
    pub fn duration(self, duration: Duration) -> Self {
        Self { duration: Some(duration), ..self }
    }

    /// Shows the toast in `window`. Use the returned layer to [close](Layer::close) it early, or to [find out when it
    /// closes](Layer::on_close).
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
        let state = Rc::new(ToastContent { content: padded.clone(), duration, timer: Cell::default() });
        let content = View::with_behavior(state.clone());
        content.place(padded, |bounds| bounds);
        content.add_interaction(state);
        let layer = Layer::new(content, LayerPolicy::PassThrough);
        layer.set_description(description);
        layer.open(Anchor::window(window).edge(Edge::Bottom).gap(1.5 * spacing));
        let toasts =
            window.layers().into_iter().rev().filter(|layer| layer.content().interaction::<ToastContent>().is_some());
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

/// Holds a toast's views, and closes the toast when its time is up. It is also an interaction, to learn of focus
/// changes.
struct ToastContent {
    content: View,
    duration: Duration,
    timer: Cell<Option<Timer>>,
}

impl ToastContent {
    /// The time runs only while the user could use the toast and does not. It starts again after each pause.
    fn restart_timer(&self, view: &View) {
        let runs = view.is_in_reach() && view.pointer_position().is_none() && !view.contains_focus();
        let start = || Timer::after(self.duration).label("toast").start_once(crate::bind!(view, |view| close(view)));
        self.timer.set((runs && self.duration != Duration::MAX).then(start));
    }
}

impl Behavior for ToastContent {
    fn size_that_fits(&self, _: &View, max_width: Option<f64>) -> Size {
        self.content.size_that_fits(max_width)
    }

    fn height_that_fits(&self, _: &View, width: f64) -> f64 {
        self.content.height_that_fits(width)
    }

    fn visibility_changed(&self, view: &View, _: Visibility) {
        self.restart_timer(view);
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

impl Interaction for ToastContent {
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        match event {
            Event::PointerEntered | Event::PointerExited => self.restart_timer(view),
            Event::KeyDown(key) if key.key == Key::Escape => close(view),
            _ => return Response::Ignored,
        }
        Response::Handled
    }

    fn focus_changed(&self, view: &View) {
        self.restart_timer(view);
    }

    fn reach_changed(&self, view: &View) {
        self.restart_timer(view);
    }
}
