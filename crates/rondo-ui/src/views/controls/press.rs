//! What counts as a click on a control.

use std::cell::Cell;

use super::look::PressState;
use crate::accessibility::AccessibilityAction;
use crate::event::{Event, Key, Modifiers, PointerButton, Response};
use crate::tree::View;

/// Turns the events of a custom view into clicks, as a [`Button`](crate::Button) does.
///
/// It also redraws the view when the view's [state](Self::state) or focus changes.
///
/// ```
/// # use rondo_ui::{Behavior, Canvas, Event, Key, PressTracker, Response, View};
/// struct Swatch(PressTracker);
///
/// impl Behavior for Swatch {
///     fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
///         canvas.fill_rect(canvas.bounds(), self.0.state(view).tint());
///     }
///
///     fn handle_event(&self, view: &View, event: &Event) -> Response {
///         self.0.handle_event(view, event, &[Key::Enter], || println!("Clicked"))
///     }
/// }
/// ```
#[derive(Debug, Default)]
pub struct PressTracker {
    hovered: Cell<bool>,
    held: Cell<bool>,
}

impl PressTracker {
    /// Makes a tracker in the [idle](PressState::Idle) state.
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the state to draw `view` in. A disabled view is idle, and so is one whose press has been dragged outside
    /// it.
    pub fn state(&self, view: &View) -> PressState {
        match (self.hovered.get() && view.is_enabled(), self.held.get()) {
            (true, true) => PressState::Pressed,
            (true, false) => PressState::Hovered,
            (false, _) => PressState::Idle,
        }
    }

    /// Handles `event`, and calls `click` before returning if the event completes a click.
    ///
    /// A click is a press that is released inside the view, one of `keys` going down, or a screen reader's click. A
    /// key's repeats do not click. Drags are ignored, so that an enclosing scroll view can take the press over.
    pub fn handle_event(&self, view: &View, event: &Event, keys: &[Key], click: impl FnOnce()) -> Response {
        let before = self.state(view);
        let (mut handled, mut clicked) = (true, false);
        match event {
            Event::PointerDown(pointer) if pointer.button == PointerButton::Primary => self.held.set(true),
            Event::PointerUp(pointer) if self.held.take() => clicked = view.bounds().contains(pointer.position),
            Event::KeyDown(key) if key.modifiers == Modifiers::NONE && keys.contains(&key.key) => {
                clicked = !key.is_repeat
            }
            Event::Accessibility(AccessibilityAction::Click) => clicked = true,
            Event::PointerEntered => self.hovered.set(true),
            Event::PointerExited => self.hovered.set(false),
            Event::Cancelled => self.held.set(false),
            Event::FocusGained | Event::FocusLost => view.set_needs_display(),
            _ => handled = false,
        }
        if self.state(view) != before {
            view.set_needs_display();
        }
        if clicked {
            click();
        }
        Response::handled_if(handled)
    }
}
