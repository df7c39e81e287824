//! Routes the events of a view with text.

use super::interaction::{CaretScroll, TextAccess, TextInteraction};
use crate::accessibility::AccessibilityAction;
use crate::event::{EditAction, Event, ImeEvent, Response};
use crate::text::TextEditor;
use crate::tree::View;
use crate::views::menu::{Command, Menu};

impl TextInteraction {
    /// Handles a pointer, key, input-method or screen-reader event. Call it from
    /// [`Behavior::handle_event`](crate::Behavior::handle_event).
    pub fn handle_event(&self, view: &View, event: &Event) -> Response {
        let (is_editable, is_selectable) = (self.is_editable(), self.access() != TextAccess::Links);
        match event {
            Event::PointerDown(pointer) => return self.pointer_down(view, pointer),
            Event::PointerDragged(pointer) => return self.pointer_dragged(view, pointer),
            Event::PointerUp(pointer) => return self.pointer_up(view, pointer),
            Event::PointerMoved(pointer) => {
                self.choose_cursor(view, pointer);
                return Response::Ignored;
            }
            Event::Cancelled => _ = self.end_press(),
            Event::KeyDown(key) => return self.key_down(view, key),
            Event::Edit(action) => return self.perform(view, (*action).into()),
            Event::ContextMenu(request) if is_selectable => {
                let Some(window) = view.window() else { return Response::Ignored };
                view.focus();
                let reading = [EditAction::Copy, EditAction::SelectAll].map(|action| Command::edit(action, &window));
                let menu = if is_editable { Menu::editing(&window) } else { Menu::new().items(reading) };
                return menu.open_as_context_menu(view, request.position);
            }
            Event::Ime(ImeEvent::Compose { text, cursor }) if is_editable => {
                let scroll = if text.is_empty() { CaretScroll::Stay } else { CaretScroll::Reveal };
                self.edit_for_user(view, scroll, |editor| editor.compose(text, *cursor));
            }
            Event::Ime(ImeEvent::Commit(text)) if is_editable && !text.is_empty() => {
                self.edit_for_user(view, CaretScroll::Reveal, |editor| editor.insert(text));
            }
            // Only when it waited for a paste, and a dialog has opened since.
            Event::Ime(ImeEvent::Interrupted) => {
                self.edit_for_user(view, CaretScroll::Stay, TextEditor::finish_composing)
            }
            Event::Accessibility(AccessibilityAction::SetText(text)) if is_editable => {
                self.edit_for_user(view, CaretScroll::Reveal, |editor| {
                    editor.select_all();
                    editor.paste(text);
                });
            }
            Event::Accessibility(AccessibilityAction::SelectText { anchor, caret }) if is_selectable => {
                self.edit_for_user(view, CaretScroll::Reveal, |editor| editor.select(*anchor, *caret));
            }
            Event::Accessibility(AccessibilityAction::ShowText(byte)) => {
                self.show(view, (*byte).into());
                self.notify_delegate(|delegate| delegate.redraw(view));
            }
            Event::Accessibility(AccessibilityAction::OpenLink(target)) => {
                self.notify_delegate(|delegate| delegate.open_link(view, target));
            }
            Event::FocusGained if !is_selectable => _ = self.focus_next_link(view),
            Event::FocusLost => {
                self.focused_link.take();
                self.edit_for_user(view, CaretScroll::Stay, TextEditor::finish_composing);
            }
            Event::FocusGained | Event::WindowActivated | Event::WindowDeactivated => self.restart_caret(view),
            _ => return Response::Ignored,
        }
        Response::Handled
    }
}
