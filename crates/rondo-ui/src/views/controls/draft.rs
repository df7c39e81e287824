//! What a text field or a text view must know to keep the user's unsaved text when its cell is filled again.

use crate::tree::Refill;

/// Whether the program hears of the text as it changes, or only when the user is done.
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
    /// The editor's revision at the later of the two.
    saved_revision: u64,
}

impl Draft {
    pub(in crate::views) fn given(&self) -> &str {
        &self.given
    }

    pub(in crate::views) fn give(&mut self, text: &str, revision: u64) {
        text.clone_into(&mut self.given);
        (self.submitted, self.saved_revision) = (None, revision);
    }

    pub(in crate::views) fn submit(&mut self, text: String, revision: u64) {
        (self.submitted, self.saved_revision) = (Some(text), revision);
    }

    /// Whether what is in the editor at `revision` should stay, although a refill offers `text`.
    pub(in crate::views) fn outranks(&self, text: &str, refill: Refill, revision: u64, saving: Saving) -> bool {
        let is_edited = revision != self.saved_revision;
        let is_old = text == self.submitted.as_ref().unwrap_or(&self.given);
        match refill {
            Refill::Moved => is_edited || is_old,
            // A program that has heard of the edit and answers with the old text has refused it.
            Refill::Reloaded => is_old && !(is_edited && saving == Saving::OnEachChange),
        }
    }
}
