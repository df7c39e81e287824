//! A set of rows.

use std::ops::Range;
use std::sync::OnceLock;

use super::row_set::RowSet;

/// How many rows the user can select.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SelectionMode {
    /// No rows. A single click activates a row, and the arrow keys scroll.
    #[default]
    None,
    /// One row. A double click or Enter activates it.
    Single,
    /// Any number of rows. Shift extends the selection, and a click with the command key toggles a row. The command key
    /// with A selects all rows, and dragging the mouse selects the rows in a rectangle.
    Multiple,
}

/// A set of row indices. It is stored as ranges, so a run of millions of rows takes no more memory than one row.
///
/// ```
/// # use rondo_ui::Selection;
/// let rows = Selection::from_iter([7, 2, 3]);
/// assert_eq!(rows.ranges(), [2..4, 7..8]);
/// assert!(rows.contains(3) && rows.len() == 3);
/// ```
///
/// A list with [keys](crate::AnyCollectionView::set_row_keys) stores the key of each selected row, for up to a million
/// rows. It cannot follow a larger selection through [`reload_all`](crate::AnyCollectionView::reload_all). That call then
/// clears the selection, and the list calls its selection handler.
#[derive(Clone, Default)]
pub struct Selection {
    /// Set from the start, or else made from `set` when it is first needed.
    ranges: OnceLock<Vec<Range<usize>>>,
    /// The rows, in a list's own selection. Listing their ranges after each of many edits would take quadratic time.
    set: RowSet,
}

impl Selection {
    /// Returns whether `row` is in the set.
    pub fn contains(&self, row: usize) -> bool {
        let Some(ranges) = self.ranges.get() else { return self.set.contains(row) };
        ranges.get(ranges.partition_point(|range| range.end <= row)).is_some_and(|range| range.contains(&row))
    }

    /// Returns the number of rows.
    pub fn len(&self) -> usize {
        self.ranges.get().map_or_else(|| self.set.len(), |ranges| ranges.iter().map(Range::len).sum())
    }

    /// Returns whether the set has no rows.
    pub fn is_empty(&self) -> bool {
        self.first().is_none()
    }

    /// Returns the lowest row.
    pub fn first(&self) -> Option<usize> {
        self.rows().next()
    }

    /// Returns the rows in ascending order.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = usize> {
        let listed = self.ranges.get().filter(|_| self.set.is_empty()).map_or(&[][..], Vec::as_slice);
        listed.iter().cloned().chain(self.set.runs()).flatten()
    }

    /// Returns the runs of adjacent rows in ascending order.
    pub fn ranges(&self) -> &[Range<usize>] {
        self.ranges.get_or_init(|| merged(self.set.runs()))
    }

    pub(in crate::views::collection) fn from_ranges(ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        Self { ranges: merged(ranges).into(), set: RowSet::default() }
    }

    pub(super) fn from_set(set: RowSet) -> Self {
        Self { ranges: OnceLock::new(), set }
    }

    pub(in crate::views::collection) fn union(&self, other: &Self) -> Self {
        Self::from_ranges(self.ranges().iter().chain(other.ranges()).cloned())
    }

    /// The rows that are in just one of the two.
    pub(in crate::views::collection) fn toggled(&self, other: &Self) -> Self {
        let mut edges: Vec<_> =
            self.ranges().iter().chain(other.ranges()).flat_map(|rows| [rows.start, rows.end]).collect();
        edges.sort_unstable();
        Self::from_ranges(edges.chunks(2).map(|pair| pair[0]..pair[1]))
    }
}

fn merged(ranges: impl IntoIterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}

impl PartialEq for Selection {
    fn eq(&self, other: &Self) -> bool {
        self.ranges() == other.ranges()
    }
}

impl Eq for Selection {}

impl std::fmt::Debug for Selection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Selection").field(&self.ranges()).finish()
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
