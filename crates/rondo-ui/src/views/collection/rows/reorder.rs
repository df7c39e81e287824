//! Gathering rows at one place.

use std::ops::Range;

use super::selection::Selection;

/// Describes how the user has reordered a list: some rows have been moved together to one place, keeping their order.
/// See [`on_reorder`](crate::AnyCollectionView::on_reorder).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reorder {
    /// The indices that the rows had.
    pub rows: Selection,
    /// The index that the first of them has now.
    pub to: usize,
    /// The section that they are in now.
    pub section: usize,
}

impl Reorder {
    /// Gathers `rows` before the row that has the index `gap` beforehand.
    pub(in crate::views::collection) fn new(rows: Selection, gap: usize, section: usize) -> Self {
        Self { to: gap - count_before(&rows, gap), rows, section }
    }

    /// Reorders `items`, which has one element for each row, in the same way. Rows past the end of `items` are ignored.
    pub fn apply<T>(&self, items: &mut Vec<T>) {
        let mut indices = 0..;
        let is_moved = |_: &mut T| indices.next().is_some_and(|index| self.rows.contains(index));
        let moved: Vec<_> = items.extract_if(.., is_moved).collect();
        let to = self.to.min(items.len());
        items.splice(to..to, moved);
    }

    /// Returns the change as single steps, for data that is not in a `Vec`. Make the steps in order. Each is a range of
    /// rows and the index that its first row has afterwards, as for [`move_rows`](crate::AnyCollectionView::move_rows).
    pub fn moves(&self) -> Vec<(Range<usize>, usize)> {
        let (mut early, mut late, mut placed) = (Vec::new(), Vec::new(), 0);
        for rows in self.rows.ranges() {
            let to = self.to + placed;
            if to != rows.start {
                (if to > rows.start { &mut early } else { &mut late }).push((rows.clone(), to));
            }
            placed += rows.len();
        }
        // Those nearest to their place go first, so that no step shifts a run that has yet to move.
        early.into_iter().rev().chain(late).collect()
    }

    /// The sizes that sections of these rows have afterwards.
    pub(in crate::views::collection) fn section_sizes(&self, sections: &[Range<usize>]) -> Vec<usize> {
        let mut sizes: Vec<_> = sections.iter().map(Range::len).collect();
        for run in self.rows.ranges() {
            let first = sections.partition_point(|section| section.end <= run.start);
            let touched = sections.iter().enumerate().skip(first).take_while(|(_, section)| section.start < run.end);
            touched
                .for_each(|(index, section)| sizes[index] -= section.end.min(run.end) - section.start.max(run.start));
        }
        if let Some(size) = sizes.get_mut(self.section) {
            *size += self.rows.len();
        }
        sizes
    }
}

fn count_before(rows: &Selection, gap: usize) -> usize {
    rows.ranges().iter().map(|run| run.end.min(gap).saturating_sub(run.start)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_and_apply_agree_for_every_set_and_gap() {
        for (set, gap) in (1..1_usize << 7).flat_map(|set| (0..=7).map(move |gap| (set, gap))) {
            let is_in = |row: &usize| set >> row & 1 == 1;
            let reorder = Reorder::new((0..7).filter(is_in).collect(), gap, 0);
            let others = |rows: Range<usize>| rows.filter(|row| !is_in(row));
            let expected: Vec<_> = others(0..gap).chain((0..7).filter(is_in)).chain(others(gap..7)).collect();

            let (mut applied, mut stepped): (Vec<_>, Vec<_>) = ((0..7).collect(), (0..7).collect());
            reorder.apply(&mut applied);
            for (rows, to) in reorder.moves() {
                let run: Vec<_> = stepped.drain(rows).collect();
                stepped.splice(to..to, run);
            }
            assert_eq!((&applied, &stepped), (&expected, &expected), "{reorder:?}");
        }
    }
}
