//! What a text field knows, and how it hands its text to the program.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::callback::Slot;
use crate::error::Error;
use crate::text::TextLayout;
use crate::tree::{Refill, View, WeakView};
use crate::views::controls::draft::{Draft, Saving};
use crate::views::editing::{TextAccess, TextInteraction};

pub(super) struct State {
    pub(super) text: Rc<TextInteraction>,
    pub(super) placeholder: RefCell<TextLayout>,
    pub(super) draft: RefCell<Draft>,
    /// Whether the user may have left a selection or an undo step in the editor.
    pub(super) touched: Cell<bool>,
    /// Whether the program has chosen what is selected when the focus next comes.
    pub(super) keeps_selection: Cell<bool>,
    pub(super) handlers: Handlers,
    pub(super) is_inline: Cell<bool>,
    pub(super) session: RefCell<Option<Session>>,
    pub(super) hovered: Cell<bool>,
    pub(super) edit: Cell<Edit>,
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
pub(super) struct Session {
    /// What Escape brings back.
    pub(super) original: String,
    pub(super) former_focus: WeakView,
}

/// An edit opens when the field gets the focus or the user changes its text.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Edit {
    #[default]
    Over,
    Open,
    /// Escape has gone on to the views around. If that takes the focus away, it has cancelled the edit.
    Escaping,
}

impl State {
    pub(super) fn keeps_draft(&self, view: &View, text: &str) -> bool {
        let Some(refill) = view.refill().filter(|refill| *refill == Refill::Moved || view.is_in_use()) else {
            return false;
        };
        let Handlers { change, submit, end_editing, .. } = &self.handlers;
        let only_changes = change.get().is_some() && submit.get().is_none() && end_editing.get().is_none();
        let saving = if only_changes { Saving::OnEachChange } else { Saving::WhenDone };
        self.draft.borrow().outranks(text, refill, self.text.editor().revision(), saving)
    }

    pub(super) fn is_editable(&self) -> bool {
        self.text.access() == TextAccess::Editable
    }

    /// Gives `handler` the text, which counts as saved from then on.
    pub(super) fn hand_over(&self, handler: &dyn Fn(String)) {
        let (text, revision) = (self.text.editor().text(), self.text.editor().revision());
        self.draft.borrow_mut().submit(text.clone(), revision);
        handler(text);
    }

    pub(super) fn end_edit(&self) {
        if self.edit.take() == Edit::Open && self.is_editable() {
            self.handlers.end_editing.get().inspect(|handler| self.hand_over(&**handler));
        }
    }
}
