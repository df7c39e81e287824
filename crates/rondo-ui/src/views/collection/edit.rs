//! Changes to the rows, as maps from old indices to new ones.

use std::ops::Range;

/// The most rows that a list or grid can have.
pub const MAX_ROWS: usize = 2_000_000_000;

/// Why rows cannot be changed or shown. Nothing has changed then.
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

pub(super) fn check(rows: &Range<usize>, count: usize) -> Result<(), RowError> {
    if rows.start <= rows.end && rows.end <= count {
        Ok(())
    } else {
        Err(RowError::OutOfRange { rows: rows.clone(), count })
    }
}

#[derive(Clone, Debug)]
pub(super) enum Edit {
    Insert(Range<usize>),
    Remove(Range<usize>),
    /// `to` is the index of the first moved row afterwards.
    Move {
        rows: Range<usize>,
        to: usize,
    },
}

impl Edit {
    pub(super) fn check(&self, count: usize) -> Result<(), RowError> {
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
    pub(super) fn steps(&self) -> (Range<usize>, Range<usize>) {
        match self.clone() {
            Self::Insert(rows) => (0..0, rows),
            Self::Remove(rows) => (rows, 0..0),
            Self::Move { rows, to } => (rows.clone(), to..to + rows.len()),
        }
    }

    /// Where a row is afterwards, unless it was removed.
    pub(super) fn map(&self, row: usize) -> Option<usize> {
        let (removed, inserted) = self.steps();
        if removed.contains(&row) {
            return (!inserted.is_empty()).then(|| inserted.start + (row - removed.start));
        }
        let row = if row >= removed.end { row - removed.len() } else { row };
        Some(if row >= inserted.start { row + inserted.len() } else { row })
    }

    /// Where a run of rows is afterwards, in pieces and in no order.
    pub(super) fn map_range(&self, rows: Range<usize>) -> Vec<Range<usize>> {
        let (removed, inserted) = self.steps();
        let mut cuts =
            [rows.start, rows.end, removed.start, removed.end, inserted.start, inserted.start + removed.len()]
                .map(|cut| cut.clamp(rows.start, rows.end));
        cuts.sort_unstable();
        let pieces = cuts.windows(2).filter(|cut| cut[0] < cut[1]);
        pieces.filter_map(|cut| self.map(cut[0]).map(|start| start..start + (cut[1] - cut[0]))).collect()
    }
}
