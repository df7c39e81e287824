//! Undo and redo. A step keeps only the part that it changed, with its styles.

use std::collections::VecDeque;
use std::ops::Range;

use crate::text::storage::Storage;
use crate::text::styled::Text;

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

#[derive(Clone, Copy)]
pub(super) enum HistoryDirection {
    Undo,
    Redo,
}

#[derive(Default)]
pub(super) struct History {
    undo: VecDeque<Step>,
    redo: VecDeque<Step>,
    /// The run that is going on.
    run: Option<(EditKind, Step)>,
}

pub(super) struct Step {
    /// The bytes that taking this step replaces.
    pub(super) range: Range<usize>,
    /// The text that it puts there.
    pub(super) other: Text,
    pub(super) other_selection: Carets,
    selection: Carets,
}

impl History {
    /// Call before `range` of `text` is replaced with `length` bytes.
    pub(super) fn record(
        &mut self,
        kind: EditKind,
        text: &Storage,
        range: Range<usize>,
        length: usize,
        selection: Carets,
    ) {
        let goes_on = self.run.as_ref().is_some_and(|(running, step)| {
            *running == kind
                && kind != EditKind::Single
                && range.start <= step.range.end
                && step.range.start <= range.end
        });
        if !goes_on {
            self.end_run(text, selection);
        }
        let empty =
            Step { range: range.start..range.start, other: Text::default(), other_selection: selection, selection };
        let (_, step) = self.run.get_or_insert((kind, empty));
        let (start, end) = (step.range.start.min(range.start), step.range.end.max(range.end));
        step.other.append(text.slice(step.range.end..end));
        step.other.replace_range(..0, text.slice(start..step.range.start));
        step.range = start..end - range.len() + length;
    }

    /// Call before the caret moves, and before undoing or redoing.
    pub(super) fn end_run(&mut self, text: &Storage, selection: Carets) {
        let is_change =
            |step: &Step| step.range.len() != step.other.as_str().len() || text.slice(step.range.clone()) != step.other;
        let Some((_, step)) = self.run.take().filter(|(_, step)| is_change(step)) else { return };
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

    /// Returns the step for the caller to apply, and pushes its inverse on the opposite stack.
    pub(super) fn take_step(&mut self, direction: HistoryDirection, text: &Storage) -> Option<Step> {
        let (from, to) = match direction {
            HistoryDirection::Undo => (&mut self.undo, &mut self.redo),
            HistoryDirection::Redo => (&mut self.redo, &mut self.undo),
        };
        let step = from.pop_back()?;
        to.push_back(Step {
            range: step.range.start..step.range.start + step.other.as_str().len(),
            other: text.slice(step.range.clone()),
            other_selection: step.selection,
            selection: step.other_selection,
        });
        Some(step)
    }
}
