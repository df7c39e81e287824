//! Undo and redo for a string. A step keeps only the part that it changed.

use std::collections::VecDeque;

const MAX_STEPS: usize = 1000;

/// The bytes at a selection's anchor and at its caret.
pub(super) type Selection = (usize, usize);

/// A run of typing, or one of deleting, is undone as one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EditKind {
    Typing,
    Deleting,
    Single,
}

#[derive(Default)]
pub(super) struct History {
    undo: VecDeque<Step>,
    redo: Vec<Step>,
    /// The run that is going on, with the text and the selection from before it.
    run: Option<(EditKind, String, Selection)>,
}

struct Step {
    start: usize,
    /// What stood there on the other side of the step.
    other: String,
    /// The length of what stands there now.
    length: usize,
    other_selection: Selection,
    selection: Selection,
}

impl History {
    /// Call before each edit.
    pub(super) fn begin(&mut self, kind: EditKind, text: &str, selection: Selection) {
        if kind == EditKind::Single || self.run.as_ref().is_none_or(|(running, ..)| *running != kind) {
            self.end_run(text, selection);
            self.run = Some((kind, text.into(), selection));
        }
    }

    /// Call before the caret moves, and before undoing or redoing.
    pub(super) fn end_run(&mut self, text: &str, selection: Selection) {
        let Some((_, before, other_selection)) = self.run.take().filter(|(_, before, _)| before != text) else {
            return;
        };
        let start = shared_length(before.chars(), text.chars());
        let end = shared_length(before[start..].chars().rev(), text[start..].chars().rev());
        let (other, length) = (before[start..before.len() - end].into(), text.len() - start - end);
        if self.undo.len() == MAX_STEPS {
            self.undo.pop_front();
        }
        self.undo.push_back(Step { start, other, length, other_selection, selection });
        self.redo.clear();
    }

    pub(super) fn undo(&mut self, text: &mut String) -> Option<Selection> {
        self.redo.push(self.undo.pop_back()?.cross(text));
        self.redo.last().map(|step| step.selection)
    }

    pub(super) fn redo(&mut self, text: &mut String) -> Option<Selection> {
        self.undo.push_back(self.redo.pop()?.cross(text));
        self.undo.back().map(|step| step.selection)
    }
}

impl Step {
    /// Takes `text` to the other side, and returns the way back.
    fn cross(self, text: &mut String) -> Self {
        let range = self.start..self.start + self.length;
        let other = text[range.clone()].into();
        text.replace_range(range, &self.other);
        Self {
            other,
            length: self.other.len(),
            other_selection: self.selection,
            selection: self.other_selection,
            ..self
        }
    }
}

fn shared_length(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}
