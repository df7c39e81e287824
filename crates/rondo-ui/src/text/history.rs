//! Undo and redo for a string. A step keeps only the part that it changed.

use std::collections::VecDeque;
use std::ops::Range;

const MAX_STEPS: usize = 1000;

/// The bytes at a selection's anchor and at its caret.
pub(super) type Carets = (usize, usize);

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
    /// The run that is going on.
    run: Option<(EditKind, Step)>,
}

struct Step {
    start: usize,
    /// What stood there on the other side of the step.
    other: String,
    /// The length of what stands there now.
    length: usize,
    other_selection: Carets,
    selection: Carets,
}

impl History {
    /// Call before `range` of `text` is replaced with `length` bytes.
    pub(super) fn record(&mut self, kind: EditKind, text: &str, range: Range<usize>, length: usize, selection: Carets) {
        let goes_on = self.run.as_ref().is_some_and(|(running, step)| {
            *running == kind && kind != EditKind::Single && range.start <= step.range().end && step.start <= range.end
        });
        if !goes_on {
            self.end_run(text, selection);
        }
        let empty = Step { start: range.start, other: String::new(), length: 0, other_selection: selection, selection };
        let (_, step) = self.run.get_or_insert((kind, empty));
        let (start, end) = (step.start.min(range.start), step.range().end.max(range.end));
        step.other.push_str(&text[step.range().end..end]);
        step.other.insert_str(0, &text[start..step.start]);
        (step.start, step.length) = (start, end - start - range.len() + length);
    }

    /// Call before the caret moves, and before undoing or redoing.
    pub(super) fn end_run(&mut self, text: &str, selection: Carets) {
        let Some((_, step)) = self.run.take().filter(|(_, step)| text[step.range()] != step.other) else { return };
        if self.undo.len() == MAX_STEPS {
            self.undo.pop_front();
        }
        self.undo.push_back(Step { selection, ..step });
        self.redo.clear();
    }

    pub(super) fn can_undo(&self) -> bool {
        self.run.is_some() || !self.undo.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        self.run.is_none() && !self.redo.is_empty()
    }

    /// Returns the first byte that changed, and the selection to go back to.
    pub(super) fn undo(&mut self, text: &mut String) -> Option<(usize, Carets)> {
        self.redo.push(self.undo.pop_back()?.cross(text));
        self.redo.last().map(|step| (step.start, step.selection))
    }

    pub(super) fn redo(&mut self, text: &mut String) -> Option<(usize, Carets)> {
        self.undo.push_back(self.redo.pop()?.cross(text));
        self.undo.back().map(|step| (step.start, step.selection))
    }
}

impl Step {
    fn range(&self) -> Range<usize> {
        self.start..self.start + self.length
    }

    /// Takes `text` to the other side, and returns the way back.
    fn cross(self, text: &mut String) -> Self {
        let other = text[self.range()].into();
        text.replace_range(self.range(), &self.other);
        Self {
            other,
            length: self.other.len(),
            other_selection: self.selection,
            selection: self.other_selection,
            ..self
        }
    }
}
