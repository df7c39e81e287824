//! Editing in place, as when a list's row is renamed: from the start of the edit until the focus is back where it was.

use super::state::{EditState, InPlaceEdit, State};
use crate::cursor::Cursor;
use crate::event::Response;
use crate::text::TextEditor;
use crate::tree::{View, WeakView};

impl State {
    /// Whether this is an inline field that is not being edited.
    pub(super) fn looks_like_label(&self) -> bool {
        self.is_inline.get() && self.in_place_edit.borrow().is_none()
    }

    pub(super) fn label_text(&self) -> String {
        let (text, is_masked) = (self.text.editor().text(), self.text.editor().flow().is_masked());
        if is_masked { "•".repeat(text.chars().count()) } else { text }
    }

    pub(super) fn edit_in_place(&self, view: &View) -> Response {
        if !self.is_editable() || !view.is_in_reach() {
            return Response::Ignored;
        }
        let former = view.window().and_then(|window| window.focused_view()).filter(|former| former != view);
        self.begin_in_place_edit(view, former.as_ref().map(View::downgrade).unwrap_or_default());
        self.edit.set(EditState::Active);
        if !self.keeps_selection.get() {
            self.text.edit(view, TextEditor::select_all);
        }
        view.scroll_into_view();
        view.focus();
        Response::Handled
    }

    /// Returns the previous edit.
    pub(super) fn set_in_place_edit(&self, view: &View, in_place_edit: Option<InPlaceEdit>) -> Option<InPlaceEdit> {
        let former = self.in_place_edit.replace(in_place_edit);
        self.choose_cursor(view);
        if self.is_inline.get() {
            view.set_needs_display();
        }
        former
    }

    pub(super) fn choose_cursor(&self, view: &View) {
        if self.is_inline.get() {
            view.set_cursor((!self.looks_like_label()).then_some(Cursor::Text));
        }
    }

    pub(super) fn begin_in_place_edit(&self, view: &View, former_focus: WeakView) {
        if self.in_place_edit.borrow().is_none() {
            let original = self.text.editor().text();
            self.set_in_place_edit(view, Some(InPlaceEdit { original, former_focus }));
        }
    }

    /// Does nothing if a handler has moved the focus, or has begun another edit.
    pub(super) fn give_focus_back(&self, view: &View, former_focus: &WeakView) {
        let mut in_place_edit = self.in_place_edit.borrow_mut();
        if let Some(in_place_edit) = &mut *in_place_edit {
            return in_place_edit.former_focus.clone_from(former_focus);
        }
        drop(in_place_edit);
        if view.has_focus() {
            former_focus.upgrade().inspect(View::focus);
            view.resign_focus();
        }
    }

    pub(super) fn cancel_in_place_edit(&self, view: &View, InPlaceEdit { original, former_focus }: InPlaceEdit) {
        let was_changed = self.text.editor().text() != original;
        self.edit.set(EditState::Ended);
        view.cancel_paste();
        self.text.edit(view, |editor| editor.set_text(&*original));
        self.draft.borrow_mut().set_given(&original, self.text.editor().revision());
        let cancel = self.handlers.cancel_editing.get();
        self.handlers.change.get().filter(|_| was_changed).inspect(|handler| handler(original));
        cancel.inspect(|handler| handler());
        self.give_focus_back(view, &former_focus);
    }

    pub(super) fn lose_focus(&self, view: &View) {
        let was_in_place = self.set_in_place_edit(view, None).is_some();
        match self.handlers.submit.get().filter(|_| was_in_place && self.handlers.end_editing.get().is_none()) {
            // Leaving an edit in place saves it, whichever handler the program saves in.
            Some(submit) if self.edit.take() == EditState::Active && self.is_editable() => self.save_with(&*submit),
            _ => self.end_edit(),
        }
    }
}
