//! The selected rows, the keyboard's cursor and the pressed row. Each follows its item through edits. Nothing here
//! calls user code.

use std::ops::Range;

use super::keys::{KeyHash, KeyedRow};
use super::row_map::{MapChain, RowMap, Run};
use super::row_set::RowSet;
use super::selection::Selection;
use crate::geometry::Rect;

/// Where the arrow keys move from.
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
    rows: RowSet,
    /// The keys of `rows` by their [numbers](RowSet::numbered), if they have been read.
    keys: Option<Vec<KeyHash>>,
    /// The edits that `rows` have yet to follow. Following many at once is cheaper than following each.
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

    pub(crate) fn rows(&mut self) -> Selection {
        self.catch_up();
        Selection::from_set(self.rows.clone())
    }

    pub(crate) fn contains(&mut self, row: usize) -> bool {
        self.catch_up();
        self.rows.contains(row)
    }

    /// Returns whether they differ from those before.
    pub(crate) fn set_rows(&mut self, rows: &Selection) -> bool {
        let changed = self.rows() != *rows;
        (self.rows, self.keys) = (RowSet::new(rows.ranges()), None);
        changed
    }

    /// `keys` has one key for each of the [rows](Self::rows), in their order.
    pub(crate) fn set_keys(&mut self, keys: Option<Vec<KeyHash>>) {
        if keys.is_some() {
            self.rows = self.rows.numbered();
        }
        self.keys = keys;
    }

    /// Whether rows are selected that a reload could not find again.
    pub(crate) fn lacks_keys(&self) -> bool {
        self.keys.is_none() && self.may_have_rows()
    }

    pub(crate) fn may_have_rows(&self) -> bool {
        !self.rows.is_empty()
    }

    /// Those of `rows` whose keys are stored: the selected rows, the pivot and the rows around the cursor.
    pub(crate) fn keyed_rows(&mut self, rows: Range<usize>) -> Vec<KeyedRow> {
        self.catch_up();
        let mut known = self.nearby_keys.clone();
        known.retain(|(_, row)| rows.contains(row));
        if let Some(keys) = &self.keys {
            known.extend(self.rows.numbers_in(rows).filter_map(|(number, row)| Some((*keys.get(number)?, row))));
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

    fn catch_up(&mut self) {
        if let Some(map) = self.pending.take() {
            let before = self.rows.len();
            self.rows.follow(&map);
            self.is_unreported |= self.rows.len() < before;
        }
    }
}
