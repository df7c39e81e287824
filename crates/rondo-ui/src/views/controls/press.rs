//! What counts as a click on a button or a checkbox.

use std::cell::Cell;

use super::look::Touch;
use crate::accessibility::AccessibilityAction;
use crate::event::{Event, Key, Modifiers, PointerButton, Response};
use crate::tree::View;

#[derive(Default)]
pub(super) struct Press {
    hovered: Cell<bool>,
    held: Cell<bool>,
}

impl Press {
    pub(super) fn touch(&self, view: &View) -> Touch {
        match (self.hovered.get() && view.is_enabled(), self.held.get()) {
            (true, true) => Touch::Pressed,
            (true, false) => Touch::Hovered,
            (false, _) => Touch::None,
        }
    }

    /// Calls `click`, last of all, for a press that ends inside the view, one of `keys`, or a screen reader's click.
    pub(super) fn handle(&self, view: &View, event: &Event, keys: &[Key], click: impl FnOnce()) -> Response {
        let before = self.touch(view);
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
            // Drags too, so that a scroll view around the control can take the press over.
            _ => handled = false,
        }
        if self.touch(view) != before {
            view.set_needs_display();
        }
        if clicked {
            click();
        }
        Response::handled_if(handled)
    }
}
