//! What a text field knows, and how it hands its text to the program.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use super::completing::Completer;
use super::search::SearchParts;
use crate::callback::Slot;
use crate::error::Error;
use crate::text::{Motion, TextLayout};
use crate::tree::{View, WeakView};
use crate::views::controls::draft::{Draft, Saving};
use crate::views::editing::{FieldAction, TextAccess, TextInteraction};

pub(super) struct State {
    pub(super) text: Rc<TextInteraction>,
    pub(super) placeholder: RefCell<TextLayout>,
    pub(super) draft: RefCell<Draft>,
    /// Whether the user may have left a selection or an undo step in the editor.
    pub(super) needs_reset: Cell<bool>,
    /// Whether the program has chosen what is selected when the focus next comes.
    pub(super) keeps_selection: Cell<bool>,
    pub(super) handlers: Handlers,
    pub(super) is_inline: Cell<bool>,
    pub(super) in_place_edit: RefCell<Option<InPlaceEdit>>,
    pub(super) hovered: Cell<bool>,
    pub(super) edit: Cell<EditState>,
    pub(super) search: OnceCell<SearchParts>,
    pub(super) completer: Slot<Completer>,
}

#[derive(Default)]
pub(super) struct Handlers {
    pub(super) change: Slot<dyn Fn(String)>,
    pub(super) submit: Slot<dyn Fn(String)>,
    pub(super) end_editing: Slot<dyn Fn(String)>,
    pub(super) cancel_editing: Slot<dyn Fn()>,
    pub(super) paste_error: Slot<dyn Fn(Error)>,
}

/// An edit in place, which Enter and Escape end.
pub(super) struct InPlaceEdit {
    /// What Escape brings back.
    pub(super) original: String,
    pub(super) former_focus: WeakView,
}

/// An edit becomes active when the field gets the focus or the user changes its text.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum EditState {
    #[default]
    Ended,
    Active,
    /// Escape was passed on to the enclosing views. If that takes the focus away, the edit counts as cancelled.
    Escaping,
}

impl State {
    pub(super) fn keeps_draft(&self, view: &View, text: &str) -> bool {
        let Handlers { change, submit, end_editing, .. } = &self.handlers;
        let only_changes = change.get().is_some() && submit.get().is_none() && end_editing.get().is_none();
        let saving = if only_changes { Saving::OnEachChange } else { Saving::WhenDone };
        self.draft.borrow().keeps_edit(view, text, self.text.editor().revision(), saving)
    }

    pub(super) fn is_editable(&self) -> bool {
        self.text.access() == TextAccess::Editable
    }

    /// Gives `handler` the text, which counts as saved from then on.
    pub(super) fn save_with(&self, handler: &dyn Fn(String)) {
        let (text, revision) = (self.text.editor().text(), self.text.editor().revision());
        self.draft.borrow_mut().submit(text.clone(), revision);
        handler(text);
    }

    /// Makes an edit as if the user had typed it, so that the handlers hear of it and it can be undone.
    pub(super) fn replace_for_user(&self, view: &View, range: Range<usize>, text: &str) {
        self.text.edit(view, |editor| {
            editor.compose("", None);
            editor.select(range.start, range.end);
        });
        let action = if text.is_empty() { FieldAction::Delete(Motion::Left) } else { FieldAction::Type(text) };
        self.text.perform(view, action);
    }

    pub(super) fn clear(&self, view: &View) {
        view.cancel_paste();
        self.replace_for_user(view, 0..usize::MAX, "");
    }

    pub(super) fn can_clear(&self) -> bool {
        self.search.get().is_some() && self.is_editable() && !self.text.editor().is_empty()
    }

    pub(super) fn show_completions(&self, view: &View) {
        let Some(completer) = self.completer.get() else { return };
        if view.has_focus() && self.is_editable() && !self.text.editor().flow().is_masked() {
            let (text, caret) = self.text_and_caret();
            completer.show(view, &text, caret);
        }
    }

    pub(super) fn close_completions(&self) {
        self.completer.get().inspect(|completer| completer.close());
    }

    pub(super) fn text_and_caret(&self) -> (String, usize) {
        let editor = self.text.editor();
        // The text leaves out what is being composed, and so must the caret.
        (editor.text(), editor.composition().unwrap_or(editor.selected_range()).start)
    }

    pub(super) fn end_edit(&self) {
        if self.edit.take() == EditState::Active && self.is_editable() {
            self.handlers.end_editing.get().inspect(|handler| self.save_with(&**handler));
        }
    }
}
