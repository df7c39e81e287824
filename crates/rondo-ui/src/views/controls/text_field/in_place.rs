//! An edit in place, from its beginning until the focus is back where it was.

use super::state::{Edit, Session, State};
use crate::cursor::Cursor;
use crate::event::Response;
use crate::text::TextEditor;
use crate::tree::{View, WeakView};

impl State {
    /// Whether it passes for a label.
    pub(super) fn is_resting(&self) -> bool {
        self.is_inline.get() && self.session.borrow().is_none()
    }

    pub(super) fn resting_text(&self) -> String {
        let (text, is_masked) = (self.text.editor().text(), self.text.editor().flow().is_masked());
        if is_masked { "•".repeat(text.chars().count()) } else { text }
    }

    pub(super) fn edit_in_place(&self, view: &View) -> Response {
        if !self.is_editable() || !view.is_in_reach() {
            return Response::Ignored;
        }
        let former = view.window().and_then(|window| window.focused_view()).filter(|former| former != view);
        self.open_session(view, former.as_ref().map(View::downgrade).unwrap_or_default());
        self.edit.set(Edit::Open);
        if !self.keeps_selection.get() {
            self.text.edit(view, TextEditor::select_all);
        }
        view.scroll_into_view();
        view.focus();
        Response::Handled
    }

    /// Returns the session before.
    pub(super) fn set_session(&self, view: &View, session: Option<Session>) -> Option<Session> {
        let former = self.session.replace(session);
        self.choose_cursor(view);
        if self.is_inline.get() {
            view.set_needs_display();
        }
        former
    }

    pub(super) fn choose_cursor(&self, view: &View) {
        if self.is_inline.get() {
            view.set_cursor((!self.is_resting()).then_some(Cursor::Text));
        }
    }

    pub(super) fn open_session(&self, view: &View, former_focus: WeakView) {
        if self.session.borrow().is_none() {
            let original = self.text.editor().text();
            self.set_session(view, Some(Session { original, former_focus }));
        }
    }

    /// Unless a handler has moved the focus, or has begun to edit again.
    pub(super) fn give_focus_back(&self, view: &View, former_focus: &WeakView) {
        let mut session = self.session.borrow_mut();
        if let Some(session) = &mut *session {
            return session.former_focus.clone_from(former_focus);
        }
        drop(session);
        if view.has_focus() {
            former_focus.upgrade().inspect(View::focus);
            view.resign_focus();
        }
    }

    pub(super) fn cancel_session(&self, view: &View, Session { original, former_focus }: Session) {
        let was_changed = self.text.editor().text() != original;
        self.edit.set(Edit::Over);
        view.cancel_paste();
        self.text.edit(view, |editor| editor.set_text(&*original));
        self.draft.borrow_mut().give(&original, self.text.editor().revision());
        let cancel = self.handlers.cancel_editing.get();
        self.handlers.change.get().filter(|_| was_changed).inspect(|handler| handler(original));
        cancel.inspect(|handler| handler());
        self.give_focus_back(view, &former_focus);
    }

    pub(super) fn lose_focus(&self, view: &View) {
        let was_in_place = self.set_session(view, None).is_some();
        match self.handlers.submit.get().filter(|_| was_in_place && self.handlers.end_editing.get().is_none()) {
            // Leaving an edit in place saves it, whichever handler the program saves in.
            Some(submit) if self.edit.take() == Edit::Open && self.is_editable() => self.hand_over(&*submit),
            _ => self.end_edit(),
        }
    }
}
