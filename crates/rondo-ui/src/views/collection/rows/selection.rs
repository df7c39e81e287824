//! A set of rows.

use std::ops::Range;

/// How many rows the user can select.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SelectionMode {
    /// None. A single click activates a row, and the arrow keys scroll.
    #[default]
    None,
    /// One. A double click or Enter activates it.
    Single,
    /// Any: Shift extends the selection, and the command key toggles a row or, with A, selects all. The mouse
    /// also draws a rubber band.
    Multiple,
}

/// A set of row indices, kept as ranges, so that a run of millions takes no more memory than one row.
///
/// In a list with [keys](crate::CollectionView::set_row_keys), selecting takes the key of each row, up to a million.
/// A larger selection cannot be followed, so a [reload](crate::CollectionView::reload_all) clears it and calls its
/// handler.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection(Vec<Range<usize>>);

impl Selection {
    /// Whether `row` is selected.
    pub fn contains(&self, row: usize) -> bool {
        self.0.get(self.0.partition_point(|range| range.end <= row)).is_some_and(|range| range.contains(&row))
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.0.iter().map(Range::len).sum()
    }

    /// Whether no row is selected.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The lowest row.
    pub fn first(&self) -> Option<usize> {
        self.rows().next()
    }

    /// The rows, ascending.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.0.iter().cloned().flatten()
    }

    /// The runs of adjacent rows, ascending.
    pub fn ranges(&self) -> &[Range<usize>] {
        &self.0
    }

    pub(in crate::views::collection) fn from_ranges(ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        Self(ranges)
    }

    pub(in crate::views::collection) fn union(&self, other: &Self) -> Self {
        Self::from_ranges(self.0.iter().chain(&other.0).cloned())
    }

    /// The rows that are in just one of the two.
    pub(in crate::views::collection) fn toggled(&self, other: &Self) -> Self {
        let mut edges: Vec<_> = self.0.iter().chain(&other.0).flat_map(|rows| [rows.start, rows.end]).collect();
        edges.sort_unstable();
        Self::from_ranges(edges.chunks(2).map(|pair| pair[0]..pair[1]))
    }
}

impl From<Range<usize>> for Selection {
    fn from(rows: Range<usize>) -> Self {
        Self::from_ranges([rows])
    }
}

impl FromIterator<usize> for Selection {
    fn from_iter<I: IntoIterator<Item = usize>>(rows: I) -> Self {
        // A row that large is out of range for any list, which is all that matters about it.
        Self::from_ranges(rows.into_iter().map(|row| row.min(usize::MAX - 1)).map(|row| row..row + 1))
    }
}
