//! What a program says about the suggestions for a field.

use std::ops::Range;

/// Suggestions for a [`TextField`](crate::TextField), which show in a list under the field while the user types.
///
/// ```
/// # use rondo_ui::{Completions, TextField};
/// const TAGS: [&str; 3] = ["family", "food", "travel"];
///
/// let tags = TextField::new();
/// let suggest = |typed: &str| TAGS.into_iter().filter(|tag| tag.starts_with(typed)).collect();
/// tags.set_completions(Completions::new(suggest).separated_by(','));
/// ```
///
/// The focus stays in the field. Up and Down highlight a suggestion, and Enter, Tab or a click puts it into the field.
/// That counts as the user's edit: it calls [`on_change`](crate::TextField::on_change), and can be undone. Escape closes
/// the list, and Down opens it again.
#[must_use = "completions do nothing until they are given to a field"]
pub struct Completions {
    suggest: Box<Suggest>,
    separator: Option<char>,
    pub(super) first_highlight: Option<usize>,
}

type Suggest = dyn Fn(&str) -> Vec<Suggestion>;

impl Completions {
    /// Completions that come from `suggest`. It is called after each change that the user makes, with the text of the
    /// field, which is trimmed and never empty. If it returns nothing, no list shows.
    pub fn new<S: Into<Suggestion>>(suggest: impl Fn(&str) -> Vec<S> + 'static) -> Self {
        let suggest = Box::new(move |typed: &str| suggest(typed).into_iter().map(S::into).collect());
        Self { suggest, separator: None, first_highlight: None }
    }

    /// Treats the text as several entries with `separator` between them, and completes only the entry at the caret.
    /// Completing the last entry also adds the separator and a space, ready for the next one.
    pub fn separated_by(self, separator: char) -> Self {
        Self { separator: Some(separator), ..self }
    }

    /// Highlights the first suggestion at once, so that Enter or Tab takes it. Without this, those keys keep their usual
    /// meaning until the user has highlighted a suggestion.
    pub fn highlighting_first(self) -> Self {
        Self { first_highlight: Some(0), ..self }
    }

    /// The entry of `text` that the caret is in.
    pub(super) fn entry_at(&self, text: &str, caret: usize) -> Entry {
        let (before, after) = text.split_at(text.floor_char_boundary(caret));
        let is_separator = |character| Some(character) == self.separator;
        let start = before.trim_end_matches(|character| !is_separator(character)).len();
        let end = before.len() + after.find(is_separator).unwrap_or(after.len());
        let typed = text[start..end].trim_start();
        let ending = match self.separator.filter(|_| end == text.len()) {
            Some(' ') => " ".into(),
            Some(separator) => format!("{separator} "),
            None => String::new(),
        };
        Entry { range: end - typed.len()..end, ending }
    }

    pub(super) fn suggestions_for(&self, typed: &str) -> Vec<Suggestion> {
        if typed.trim().is_empty() { Vec::new() } else { (self.suggest)(typed.trim()) }
    }
}

impl std::fmt::Debug for Completions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Completions").field("separator", &self.separator).finish_non_exhaustive()
    }
}

/// The part of a field's text that a suggestion replaces.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Entry {
    pub(super) range: Range<usize>,
    /// What goes after the suggestion.
    pub(super) ending: String,
}

/// One row in the list of a field's [`Completions`]. A plain string converts into one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Suggestion {
    pub(super) text: String,
    pub(super) detail: String,
}

impl Suggestion {
    /// A suggestion that shows `text`, and puts it into the field when it is chosen.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), detail: String::new() }
    }

    /// Adds fainter text at the end of the row, which does not go into the field.
    #[must_use]
    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }
}

impl<T: Into<String>> From<T> for Suggestion {
    fn from(text: T) -> Self {
        Self::new(text)
    }
}
