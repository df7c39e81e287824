//! Keeps the user's unsaved text in a field or a text view when a list fills its cell again.

use crate::tree::{Refill, View};

/// When the program is told of the user's text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::views) enum Saving {
    OnEachChange,
    WhenDone,
}

#[derive(Default)]
pub(in crate::views) struct Draft {
    /// The text that the program last set.
    given: String,
    submitted: Option<String>,
    /// The editor's revision when the text was last set or submitted.
    saved_revision: u64,
}

impl Draft {
    pub(in crate::views) fn given(&self) -> &str {
        &self.given
    }

    pub(in crate::views) fn set_given(&mut self, text: &str, revision: u64) {
        text.clone_into(&mut self.given);
        (self.submitted, self.saved_revision) = (None, revision);
    }

    pub(in crate::views) fn submit(&mut self, text: String, revision: u64) {
        (self.submitted, self.saved_revision) = (Some(text), revision);
    }

    /// Whether the editor's text, which is at `revision`, should stay although the program sets `text` on `view`. That can
    /// only be while a list fills the view's cell again.
    pub(in crate::views) fn keeps_edit(&self, view: &View, text: &str, revision: u64, saving: Saving) -> bool {
        let Some(refill) = view.refill().filter(|refill| *refill == Refill::Moved || view.is_in_use()) else {
            return false;
        };
        let is_edited = revision != self.saved_revision;
        let is_old = text == self.submitted.as_ref().unwrap_or(&self.given);
        match refill {
            Refill::Moved => is_edited || is_old,
            // A program that has heard of the edit and answers with the old text has refused it.
            Refill::Reloaded => is_old && !(is_edited && saving == Saving::OnEachChange),
        }
    }
}
