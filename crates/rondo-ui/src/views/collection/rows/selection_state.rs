//! The items that the user has picked: the selection, the cursor and a press. They follow their items through edits,
//! and call no user code.

use std::ops::Range;

use super::keys::{KeyHash, KeyedRow};
use super::row_map::{MapChain, RowMap, Run};
use super::selection::Selection;
use crate::geometry::Rect;

/// Where the keys move from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cursor {
    On(usize),
    /// Its row has gone from just before this one, which may be one past the last.
    Before(usize),
}

impl Cursor {
    pub(crate) fn row(self) -> usize {
        let (Self::On(row) | Self::Before(row)) = self;
        row
    }
}

/// A row that the pointer holds, and where it was when that began.
#[derive(Clone, Copy)]
pub(crate) struct Press {
    pub(crate) row: usize,
    pub(crate) frame: Rect,
}

#[derive(Default)]
pub(crate) struct SelectionState {
    rows: Selection,
    /// The key of each of `rows`, if they have been taken.
    keys: Option<Vec<KeyHash>>,
    /// What `rows` and `keys` have yet to follow. Following each edit at once would make many of them quadratic.
    pending: MapChain,
    /// Whether the user has changed the selection or selected items have gone, and the program has not been told.
    pub(crate) is_unreported: bool,
    pub(crate) cursor: Option<Cursor>,
    /// The row that Shift extends from.
    pub(crate) pivot: Option<usize>,
    pub(crate) press: Option<Press>,
    /// What was selected when the pointer went down, which a rubber band adds to.
    pub(crate) before_press: Selection,
    /// The row in which the program has asked to begin editing.
    pub(crate) row_to_edit: Option<usize>,
    /// The keys of the pivot and of the rows around the cursor, by which both are found after a reload.
    pub(crate) nearby_keys: Vec<KeyedRow>,
}

impl SelectionState {
    pub(crate) fn current_row(&self) -> Option<usize> {
        if let Some(Cursor::On(row)) = self.cursor { Some(row) } else { None }
    }

    pub(crate) fn rows(&mut self) -> &Selection {
        if let Some(map) = self.pending.take() {
            self.catch_up(&map);
        }
        &self.rows
    }

    /// Returns whether they differ from those before.
    pub(crate) fn set_rows(&mut self, rows: Selection) -> bool {
        let changed = *self.rows() != rows;
        (self.rows, self.keys) = (rows, None);
        changed
    }

    pub(crate) fn set_keys(&mut self, keys: Option<Vec<KeyHash>>) {
        self.keys = keys;
    }

    /// Whether rows are selected that a reload could not find again.
    pub(crate) fn lacks_keys(&self) -> bool {
        self.keys.is_none() && self.may_have_rows()
    }

    pub(crate) fn may_have_rows(&self) -> bool {
        !self.rows.is_empty()
    }

    /// The selected rows and the landmarks among `rows`, as far as their keys are known.
    pub(crate) fn keyed_rows(&mut self, rows: Range<usize>) -> Vec<KeyedRow> {
        self.rows();
        let (mut known, mut keys) = (self.nearby_keys.clone(), self.keys.as_deref().unwrap_or_default());
        known.retain(|(_, row)| rows.contains(row));
        for range in self.rows.ranges() {
            let Some(own) = keys.split_off(..range.len()) else { break };
            let part = range.start.max(rows.start)..range.end.min(rows.end);
            known.extend(part.map(|row| (own[row - range.start], row)));
        }
        known
    }

    /// Follows the items to where `map` says they are, among `count` rows.
    pub(crate) fn follow(&mut self, map: RowMap, count: usize) {
        self.cursor = self.cursor.map(|cursor| match (cursor, map.get(cursor.row())) {
            (Cursor::On(_), Some(row)) => Cursor::On(row),
            _ => Cursor::Before(map.gap(cursor.row()).unwrap_or(cursor.row()).min(count)),
        });
        self.pivot = self.pivot.and_then(|row| map.get(row));
        self.press = self.press.and_then(|press| Some(Press { row: map.get(press.row)?, ..press }));
        self.row_to_edit = self.row_to_edit.and_then(|row| map.get(row));
        let runs = self.before_press.ranges().iter().flat_map(|rows| map.within(rows.clone()));
        self.before_press = Selection::from_ranges(runs.map(Run::destination));
        self.nearby_keys.retain_mut(|(_, row)| map.get(*row).map(|new| *row = new).is_some());
        if self.may_have_rows() {
            self.pending.push(map);
        }
    }

    fn catch_up(&mut self, map: &RowMap) {
        // Each part that is left, and where its keys start.
        let (mut parts, mut passed) = (Vec::new(), 0);
        for range in self.rows.ranges() {
            parts.extend(map.within(range.clone()).map(|run| (run.destination(), passed + (run.from - range.start))));
            passed += range.len();
        }
        parts.sort_unstable_by_key(|(rows, _)| rows.start);
        if let Some(keys) = &mut self.keys {
            *keys = parts.iter().map(|(rows, first)| &keys[*first..][..rows.len()]).collect::<Vec<_>>().concat();
        }
        self.rows = Selection::from_ranges(parts.into_iter().map(|(rows, _)| rows));
        self.is_unreported |= self.rows.len() < passed;
    }
}
