//! Where rows have gone: what an edit or a reload does to indices.

use std::ops::Range;

/// Rows that stay side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) len: usize,
}

impl Run {
    pub(crate) fn new(from: Range<usize>, to: usize) -> Self {
        Self { from: from.start, to, len: from.len() }
    }

    pub(crate) fn destination(self) -> Range<usize> {
        self.to..self.to + self.len
    }
}

/// From old indices to new ones. A row that it leaves out is gone.
#[derive(Clone, Debug)]
pub(crate) struct RowMap(Vec<Run>);

impl RowMap {
    pub(crate) fn new(runs: impl IntoIterator<Item = Run>) -> Self {
        let mut runs: Vec<_> = runs.into_iter().filter(|run| run.len > 0).collect();
        runs.sort_unstable_by_key(|run| run.from);
        runs.dedup_by(|next, kept| {
            let joins = (next.from, next.to) == (kept.from + kept.len, kept.to + kept.len);
            kept.len += if joins { next.len } else { 0 };
            joins
        });
        Self(runs)
    }

    pub(crate) fn get(&self, row: usize) -> Option<usize> {
        self.within(row..row + 1).next().map(|run| run.to)
    }

    /// The parts of `rows` that are left, in their old order.
    pub(crate) fn within(&self, rows: Range<usize>) -> impl Iterator<Item = Run> {
        let first = self.0.partition_point(|run| run.from + run.len <= rows.start);
        self.0[first..].iter().map_while(move |run| {
            let part = run.from.max(rows.start)..(run.from + run.len).min(rows.end);
            (!part.is_empty()).then(|| Run::new(part.clone(), run.to + (part.start - run.from)))
        })
    }

    /// The least range that holds what is left of `rows`.
    pub(crate) fn hull(&self, rows: Range<usize>) -> Option<Range<usize>> {
        self.within(rows).map(Run::destination).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    }

    /// Where the gap before `row` is afterwards: beside the nearest row that is left.
    pub(crate) fn gap(&self, row: usize) -> Option<usize> {
        let before = self.0[..self.0.partition_point(|run| run.from < row)].last().map(|run| {
            let end = (run.from + run.len).min(row);
            (row - end, run.to + (end - run.from))
        });
        let after = self.within(row..usize::MAX).next().map(|run| (run.from - row, run.to));
        before.into_iter().chain(after).min_by_key(|&(distance, _)| distance).map(|(_, gap)| gap)
    }

    fn then(&self, next: &Self) -> Self {
        Self::new(self.0.iter().flat_map(|run| {
            next.within(run.destination()).map(|part| Run { from: run.from + (part.from - run.to), ..part })
        }))
    }
}

/// Maps to be applied in turn. Those of like size are merged as they come, so that `n` edits cost about `n log n`.
#[derive(Default)]
pub(super) struct MapChain(Vec<RowMap>);

impl MapChain {
    pub(crate) fn push(&mut self, mut map: RowMap) {
        while let Some(last) = self.0.pop_if(|last| last.0.len() <= 2 * map.0.len()) {
            map = last.then(&map);
        }
        self.0.push(map);
    }

    pub(crate) fn take(&mut self) -> Option<RowMap> {
        self.0.drain(..).rev().reduce(|later, earlier| earlier.then(&later))
    }
}
