//! Changes to the rows, as maps from old indices to new ones.

use std::ops::Range;

use super::row_map::{RowMap, Run};

/// The most rows that a list or grid can have.
pub const MAX_ROWS: usize = 2_000_000_000;

/// The error of a call that names rows. The call has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RowError {
    /// The rows named do not all exist.
    #[error("rows {rows:?} are out of range: there are {count}")]
    OutOfRange {
        /// The rows that were named.
        rows: Range<usize>,
        /// How many rows there are.
        count: usize,
    },
    /// There would be more than [`MAX_ROWS`].
    #[error("a list cannot have more than {MAX_ROWS} rows")]
    TooMany,
}

/// User code changed the rows under whatever called it. That has asked for a layout, so the caller just stops.
pub(crate) struct RowsChanged;

pub(crate) fn check(rows: &Range<usize>, count: usize) -> Result<(), RowError> {
    if rows.start <= rows.end && rows.end <= count {
        Ok(())
    } else {
        Err(RowError::OutOfRange { rows: rows.clone(), count })
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Insert(Range<usize>),
    Remove(Range<usize>),
    /// `to` is the index of the first moved row afterwards.
    Move {
        rows: Range<usize>,
        to: usize,
    },
}

impl Edit {
    pub(crate) fn check(&self, count: usize) -> Result<(), RowError> {
        match self {
            Self::Insert(rows) if rows.start > rows.end.min(count) => {
                Err(RowError::OutOfRange { rows: rows.clone(), count })
            }
            Self::Insert(rows) if rows.len() > MAX_ROWS - count => Err(RowError::TooMany),
            Self::Insert(_) => Ok(()),
            Self::Remove(rows) => check(rows, count),
            Self::Move { rows, to } => check(rows, count).and(check(&(*to..to.saturating_add(rows.len())), count)),
        }
    }

    /// The rows taken out, and then those put in.
    pub(crate) fn steps(&self) -> (Range<usize>, Range<usize>) {
        match self.clone() {
            Self::Insert(rows) => (0..0, rows),
            Self::Remove(rows) => (rows, 0..0),
            Self::Move { rows, to } => (rows.clone(), to..to + rows.len()),
        }
    }

    /// Where the start of a group of rows is afterwards. Rows that are put in at it join that group.
    pub(crate) fn boundary(&self, start: usize) -> usize {
        let (removed, inserted) = self.steps();
        let start = start - (start.clamp(removed.start, removed.end) - removed.start);
        if start > inserted.start { start + inserted.len() } else { start }
    }

    /// Where each of `count` rows is afterwards.
    pub(crate) fn map(&self, count: usize) -> RowMap {
        let (removed, inserted) = self.steps();
        // The old index of the row that those put in push down.
        let pushed = if inserted.start > removed.start { inserted.start + removed.len() } else { inserted.start };
        let mut cuts = [0, removed.start, removed.end, pushed, count];
        cuts.sort_unstable();
        RowMap::new(cuts.windows(2).filter_map(|cut| {
            let to = match cut[0] {
                row if removed.contains(&row) => Some(inserted.start).filter(|_| !inserted.is_empty())?,
                row => {
                    let row = if row >= removed.end { row - removed.len() } else { row };
                    if row >= inserted.start { row + inserted.len() } else { row }
                }
            };
            Some(Run::new(cut[0]..cut[1], to))
        }))
    }
}
