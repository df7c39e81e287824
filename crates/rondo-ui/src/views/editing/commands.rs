//! Editing commands from keys and menus.

use std::time::Duration;

use rondo_loop::RunLoop;

use super::interaction::{CaretScroll, TextAccess, TextInteraction};
use super::keys::FieldAction;
use crate::error::Error;
use crate::event::{EditAction, Key, KeyEvent, Modifiers, Response};
use crate::text::TextEditor;
use crate::tree::View;

/// In text of several lines, a pause this long between keys starts a new undo step.
const UNDO_PAUSE: Duration = Duration::from_secs(2);

impl TextInteraction {
    /// Whether an Edit menu's `action` would do anything now. Call it from
    /// [`Behavior::can_perform`](crate::Behavior::can_perform).
    pub fn can_perform(&self, action: EditAction) -> bool {
        let editor = self.editor();
        self.allows(action.into())
            && !editor.is_composing()
            && match action {
                EditAction::Undo => editor.can_undo(),
                EditAction::Redo => editor.can_redo(),
                EditAction::Cut | EditAction::Copy => !editor.selected_range().is_empty() && !editor.flow().is_masked(),
                // Only the program that copied knows whether there is text, and it may be slow to say.
                EditAction::Paste => true,
                EditAction::SelectAll => !editor.is_empty(),
            }
    }

    /// Performs `action` as if the user had pressed its key. Returns `Ignored` if the [access](Self::access) forbids
    /// the action.
    pub fn perform(&self, view: &View, action: FieldAction<'_>) -> Response {
        if !self.allows(action) {
            return Response::Ignored;
        }
        let input = |change: &dyn Fn(&mut TextEditor)| self.edit_for_user(view, CaretScroll::Reveal, change);
        let is_composing = self.editor().is_composing();
        match action {
            // The input method has the keys.
            _ if is_composing => {}
            FieldAction::Type(text) => input(&|editor| editor.insert(text)),
            FieldAction::Move(motion) => input(&|editor| editor.move_caret(motion)),
            FieldAction::Extend(motion) => input(&|editor| editor.extend_selection(motion)),
            FieldAction::Delete(motion) => input(&|editor| editor.delete(motion)),
            FieldAction::Undo => input(&TextEditor::undo),
            FieldAction::Redo => input(&TextEditor::redo),
            FieldAction::SelectAll => {
                self.edit_for_user(view, CaretScroll::Stay, TextEditor::select_all);
                self.offer_selection(view);
            }
            FieldAction::Copy => _ = self.copy(view),
            FieldAction::Cut if self.copy(view) => input(&|editor| editor.paste("")),
            FieldAction::Cut => {}
            FieldAction::Paste => view.paste(self.paste_handler()),
            FieldAction::Submit => return Response::Ignored,
        }
        Response::Handled
    }

    pub(super) fn key_down(&self, view: &View, key: &KeyEvent) -> Response {
        let (is_single_line, is_composing) = (self.editor().is_single_line(), self.editor().is_composing());
        if !is_composing && self.link_key(view, key) == Response::Handled {
            return Response::Handled;
        }
        let now = RunLoop::current().now();
        if self.last_key.replace(Some(now)).is_some_and(|last| now - last >= UNDO_PAUSE) && !is_single_line {
            self.editor.borrow_mut().end_undo_step();
        }
        if key.key == Key::Enter && self.is_editable() {
            let submit = || self.delegate.upgrade().map_or(Response::Ignored, |delegate| delegate.submit(view, key));
            if is_composing || submit() == Response::Handled {
                return Response::Handled;
            }
            let breaks = !is_single_line && (key.modifiers - Modifiers::SHIFT).is_empty();
            return if breaks { self.perform(view, FieldAction::Type("\n")) } else { Response::Ignored };
        }
        let action = if is_single_line { FieldAction::for_key(key) } else { FieldAction::for_multiline_key(key) };
        match action {
            // With no typing left, these keys go on to the app's own history.
            Some(FieldAction::Undo) if !is_composing && !self.editor().can_undo() => Response::Ignored,
            Some(FieldAction::Redo) if !is_composing && !self.editor().can_redo() => Response::Ignored,
            Some(action) => self.perform(view, action),
            None => Response::Ignored,
        }
    }

    /// Returns the callback that inserts a paste's text when it arrives.
    pub(super) fn paste_handler(&self) -> impl FnOnce(&View, Result<String, Error>) + use<> {
        let this = self.this.clone();
        move |view, text| match (this.upgrade(), text) {
            (Some(this), Ok(text)) if !text.is_empty() => {
                this.edit_for_user(view, CaretScroll::Reveal, |editor| editor.paste(&text))
            }
            (Some(this), Err(error)) => this.notify_delegate(|delegate| delegate.paste_failed(view, error)),
            _ => {}
        }
    }

    fn allows(&self, action: FieldAction<'_>) -> bool {
        match self.access() {
            TextAccess::Links => false,
            TextAccess::Editable => true,
            TextAccess::Selectable => match action {
                FieldAction::Extend(_) | FieldAction::SelectAll | FieldAction::Copy => true,
                // No caret shows, so among several lines these keys are left to scroll.
                FieldAction::Move(_) => self.editor().is_single_line(),
                _ => false,
            },
        }
    }

    /// Returns whether the selection is now on the clipboard.
    fn copy(&self, view: &View) -> bool {
        let Some((text, clipboard)) = self.editor().selected_text().zip(view.clipboard()) else { return false };
        clipboard.set_text(&text).inspect_err(|error| log::warn!("{error}")).is_ok()
    }
}
