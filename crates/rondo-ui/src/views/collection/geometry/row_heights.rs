//! The heights of rows that differ. Only measured rows take memory; the rest count as their mean.

use std::cell::Cell;
use std::ops::{Add, Range, Sub};

/// Heights are whole numbers of these parts of a pixel, so that sums never drift.
const UNITS: f64 = 65536.0;
const MAX_CHUNK_ROWS: usize = 128;
pub(super) const FIRST_ESTIMATE: f64 = 44.0;

#[derive(Clone, Copy, Default)]
struct Totals {
    rows: usize,
    measured_rows: usize,
    measured_units: u64,
}

/// A run of rows that are all measured, or of which none is.
#[derive(Clone)]
struct Chunk {
    totals: Totals,
    heights: Vec<u64>,
}

/// A chunk, and the totals of those before it.
#[derive(Clone, Copy, Default)]
struct Cursor {
    chunk: usize,
    before: Totals,
}

#[derive(Clone, Default)]
pub(super) struct RowHeights {
    chunks: Vec<Chunk>,
    totals: Totals,
    /// Where the last look-up ended. The next is nearly always beside it.
    cursor: Cell<Cursor>,
}

impl RowHeights {
    pub(crate) fn new(rows: usize) -> Self {
        let mut heights = Self::default();
        heights.insert(0..rows);
        heights
    }

    /// The height of all rows before `row`, which may be one past the last.
    pub(super) fn offset_of(&self, row: usize) -> f64 {
        // Every layout asks for both ends, and must not walk there and back.
        if row == 0 || row == self.totals.rows {
            return if row == 0 { 0.0 } else { self.length(self.totals) };
        }
        let Cursor { chunk, before } = self.seek(|totals| totals.rows <= row);
        self.length(self.chunks.get(chunk).map_or(before, |chunk| before + chunk.first(row - before.rows)))
    }

    /// The row that holds `offset`, or the number of rows if none does.
    pub(crate) fn row_at(&self, offset: f64) -> usize {
        let Cursor { chunk, before } = self.seek(|totals| self.length(totals) <= offset);
        let Some(chunk) = self.chunks.get(chunk) else { return before.rows };
        let mut left = offset - self.length(before);
        let passed = if chunk.heights.is_empty() {
            (left / self.estimate()) as usize
        } else {
            let fits = |height: &&u64| {
                left -= **height as f64 / UNITS;
                left >= 0.0
            };
            chunk.heights.iter().take_while(fits).count()
        };
        before.rows + passed.min(chunk.totals.rows - 1)
    }

    pub(crate) fn set(&mut self, row: usize, height: f64) {
        let units = (height * UNITS).round() as u64;
        let Cursor { chunk, before } = self.seek(|totals| totals.rows <= row);
        if self.chunks[chunk].heights.get(row - before.rows) != Some(&units) {
            self.splice(row..row + 1, Chunk::measured(vec![units]));
        }
    }

    pub(crate) fn insert(&mut self, rows: Range<usize>) {
        self.splice(rows.start..rows.start, Chunk::unmeasured(rows.len()));
    }

    pub(crate) fn remove(&mut self, rows: Range<usize>) {
        self.splice(rows, Chunk::unmeasured(0));
    }

    /// Rebuilds the chunks around `rows`, with `new` in their place.
    fn splice(&mut self, rows: Range<usize>, new: Chunk) {
        if rows.is_empty() && new.totals.rows == 0 {
            return;
        }
        let end = (self.seek(|totals| totals.rows <= rows.end).chunk + 1).min(self.chunks.len());
        let start = self.seek(|totals| totals.rows < rows.start);
        let (mut head, mut tail, mut row) = (Vec::new(), Vec::new(), start.before.rows);
        for chunk in &self.chunks[start.chunk..end] {
            let within = |at: usize| at.saturating_sub(row).min(chunk.totals.rows);
            append(&mut head, chunk.part(0..within(rows.start)));
            append(&mut tail, chunk.part(within(rows.end)..chunk.totals.rows));
            row += chunk.totals.rows;
            self.totals = self.totals - chunk.totals;
        }
        [new].into_iter().chain(tail).for_each(|chunk| append(&mut head, chunk));
        self.totals = head.iter().fold(self.totals, |sum, chunk| sum + chunk.totals);
        self.chunks.splice(start.chunk..end, head);
    }

    /// Moves the cursor to the first chunk at whose end `passed` no longer holds.
    fn seek(&self, passed: impl Fn(Totals) -> bool) -> Cursor {
        let Cursor { mut chunk, mut before } = self.cursor.get();
        while chunk > 0 && !passed(before) {
            chunk -= 1;
            before = before - self.chunks[chunk].totals;
        }
        while let Some(next) = self.chunks.get(chunk).filter(|next| passed(before + next.totals)) {
            (chunk, before) = (chunk + 1, before + next.totals);
        }
        self.cursor.set(Cursor { chunk, before });
        self.cursor.get()
    }

    fn length(&self, totals: Totals) -> f64 {
        totals.measured_units as f64 / UNITS + (totals.rows - totals.measured_rows) as f64 * self.estimate()
    }

    /// A whole number, so that offsets are exact too.
    fn estimate(&self) -> f64 {
        match self.totals.measured_rows {
            0 => FIRST_ESTIMATE,
            rows => (self.totals.measured_units as f64 / UNITS / rows as f64).round().max(1.0),
        }
    }
}

fn append(chunks: &mut Vec<Chunk>, chunk: Chunk) {
    let joins = |last: &Chunk| match (last.heights.len(), chunk.heights.len()) {
        (0, 0) => true,
        (0, _) | (_, 0) => false,
        (first, second) => first + second <= MAX_CHUNK_ROWS,
    };
    match chunks.last_mut() {
        _ if chunk.totals.rows == 0 => {}
        Some(last) if joins(last) => {
            last.totals = last.totals + chunk.totals;
            last.heights.extend(chunk.heights);
        }
        _ => chunks.push(chunk),
    }
}

impl Chunk {
    fn measured(heights: Vec<u64>) -> Self {
        Self { totals: Totals::measured(&heights), heights }
    }

    fn unmeasured(rows: usize) -> Self {
        Self { totals: Totals { rows, ..Totals::default() }, heights: Vec::new() }
    }

    fn part(&self, rows: Range<usize>) -> Self {
        if self.heights.is_empty() { Self::unmeasured(rows.len()) } else { Self::measured(self.heights[rows].to_vec()) }
    }

    fn first(&self, rows: usize) -> Totals {
        if self.heights.is_empty() {
            Totals { rows, ..Totals::default() }
        } else {
            Totals::measured(&self.heights[..rows])
        }
    }
}

impl Totals {
    fn measured(heights: &[u64]) -> Self {
        Self { rows: heights.len(), measured_rows: heights.len(), measured_units: heights.iter().sum() }
    }
}

impl Add for Totals {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            rows: self.rows + other.rows,
            measured_rows: self.measured_rows + other.measured_rows,
            measured_units: self.measured_units + other.measured_units,
        }
    }
}

impl Sub for Totals {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self {
            rows: self.rows - other.rows,
            measured_rows: self.measured_rows - other.measured_rows,
            measured_units: self.measured_units - other.measured_units,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_plain_vector_through_random_edits() {
        for seed in 0..40 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (mut heights, mut model) = (RowHeights::new(700), vec![None; 700]);
            for _ in 0..200 {
                let start = random.usize(..=model.len());
                let rows = start..(start + random.usize(..200)).min(model.len());
                match random.u8(..4) {
                    0 => {
                        heights.insert(start..start + 90);
                        model.splice(start..start, [None; 90]);
                    }
                    1 => {
                        heights.remove(rows.clone());
                        model.drain(rows);
                    }
                    _ => rows.for_each(|row| heights.set(row, *model[row].insert(f64::from(random.u8(4..)) / 4.0))),
                }
                let row = random.usize(..=model.len());
                let offset: f64 = model[..row].iter().map(|height| height.unwrap_or(heights.estimate())).sum();
                assert_eq!(heights.offset_of(row), offset, "seed {seed}");
                assert_eq!(heights.row_at(offset + 0.5), row, "seed {seed}");
            }
        }
    }

    #[test]
    fn asking_for_the_ends_walks_past_no_chunks() {
        let mut heights = RowHeights::new(1000);
        (0..1000).step_by(2).for_each(|row| heights.set(row, 20.0));
        heights.offset_of(500);
        for (row, offset) in [(0, 0.0), (1000, 20_000.0)] {
            assert_eq!((heights.offset_of(row), heights.cursor.get().before.rows), (offset, 500));
        }
    }

    #[test]
    fn a_log_that_is_trimmed_as_it_grows_keeps_few_chunks() {
        let mut heights = RowHeights::new(1000);
        for _ in 0..10_000 {
            heights.insert(1000..1010);
            (1000..1010).rev().for_each(|row| heights.set(row, 20.0));
            heights.remove(0..10);
        }
        assert!(heights.chunks.len() < 20, "{} chunks", heights.chunks.len());
    }
}
