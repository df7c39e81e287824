//! The coefficients that are kept of one component, and how far the scans so far have brought them.

use std::ops::Range;

use super::failure::Failure::{self, Declined};
use super::passband::{Passband, ZIGZAG, frequencies, set_of};
use super::segments::Steps;

/// A line of coefficients is padded to a multiple of so many blocks.
pub(super) const CHUNK: usize = 32;
/// Encoders leave at most so many bits to later scans.
const MOST_MISSING_BITS: u8 = 3;

/// Where each coefficient's line starts in a row of blocks. Those that are not kept, and a 65th, share a spare line.
pub(super) type Offsets = [u32; 65];

/// Which rows of blocks a plane holds.
#[derive(Clone, Copy)]
pub(super) enum Holding {
    /// Only the latest so many, since they are used as soon as they are read.
    Latest(usize),
    All,
    /// Also what it takes to read refinements, for so many columns of blocks.
    Progressive(usize),
}

pub(super) struct Plane {
    pub(super) passband: Passband,
    pub(super) steps: Steps,
    pub(super) offsets: Offsets,
    /// For each coefficient that has been read, how many of its low bits have not.
    pub(super) missing_bits: [Option<u8>; 64],
    /// The length of a line, which has one coefficient of each block in a row.
    pub(super) line: usize,
    row_length: usize,
    rows_held: usize,
    coefficients: Vec<i16>,
    /// For every block down to the last that is kept, the set of coefficients that are not zero. Without it a
    /// refinement cannot be read.
    history: Vec<u64>,
    history_columns: usize,
}

impl Plane {
    /// It holds nothing until [`allocate`](Self::allocate).
    pub(super) fn new(passband: Passband, steps: Steps, holding: Holding) -> Self {
        let line = passband.columns.len().next_multiple_of(CHUNK);
        let count: usize = passband.depths.iter().sum();
        let mut offsets = [(count * line) as u32; _];
        for (nth, (u, v)) in frequencies(&passband.depths).enumerate() {
            offsets[usize::from(ZIGZAG[u][v])] = (nth * line) as u32;
        }
        let (rows_held, history_columns) = match holding {
            Holding::Latest(rows) => (rows, 0),
            Holding::Progressive(columns) if passband.spare_ac_bits < MOST_MISSING_BITS => {
                (passband.rows.len(), columns)
            }
            _ => (passband.rows.len(), 0),
        };
        Self {
            row_length: (count + usize::from(count > 1)) * line,
            passband,
            steps,
            offsets,
            missing_bits: [None; _],
            line,
            rows_held,
            coefficients: Vec::new(),
            history: Vec::new(),
            history_columns,
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        let (coefficients, history) = (self.rows_held as u64, self.passband.rows.end as u64);
        coefficients * 2 * self.row_length as u64 + history * 8 * self.history_columns as u64
    }

    pub(super) fn allocate(&mut self) {
        self.coefficients = vec![0; self.rows_held * self.row_length];
    }

    /// The lines of a row of blocks, if it is kept.
    pub(super) fn row_mut(&mut self, row: usize) -> Option<&mut [i16]> {
        let place = self.place_of(row)?;
        Some(&mut self.coefficients[place])
    }

    /// The same and the row's history, either of which may be empty.
    pub(super) fn row_with_history(&mut self, row: usize) -> (&mut [i16], &mut [u64]) {
        let (place, columns) = (self.place_of(row).unwrap_or_default(), self.history_columns);
        (&mut self.coefficients[place], self.history.get_mut(row * columns..(row + 1) * columns).unwrap_or_default())
    }

    fn place_of(&self, row: usize) -> Option<Range<usize>> {
        let rows = &self.passband.rows;
        let start = rows.contains(&row).then(|| (row - rows.start) % self.rows_held * self.row_length)?;
        Some(start..start + self.row_length)
    }

    /// The set of kept coefficients that are not yet known well enough.
    pub(super) fn lacking(&self) -> u64 {
        self.kept_where(|missing, spare| missing.is_none_or(|missing| missing > spare))
    }

    /// Whether a scan of this `band` has to be read.
    pub(super) fn needs(&self, band: Range<u32>) -> bool {
        // A refinement can only be read with the history of its whole band, which is not known beforehand.
        let awaits_refinement = self.kept_where(|missing, spare| missing.is_some_and(|missing| missing > spare)) > 1;
        self.lacking() & set_of(band.clone()) != 0 || band.start > 0 && awaits_refinement
    }

    /// Takes note of a scan that is about to be read.
    pub(super) fn expect(&mut self, band: Range<u32>, refines: bool, missing_bits: u8) -> Result<(), Failure> {
        let known = &mut self.missing_bits[band.start as usize..band.end as usize];
        if known.iter().any(|&known| known != refines.then_some(missing_bits + 1)) {
            return Err(Declined("order of scans"));
        }
        known.fill(Some(missing_bits));
        if band.start > 0 && self.history.is_empty() {
            if refines {
                return Err(Declined("order of scans"));
            } else if missing_bits > self.passband.spare_ac_bits {
                self.history = vec![0; self.passband.rows.end * self.history_columns];
            }
        }
        Ok(())
    }

    /// Given each kept coefficient's missing bits and those that it can do without.
    fn kept_where(&self, condition: impl Fn(Option<u8>, u8) -> bool) -> u64 {
        let spare = |index| if index == 0 { self.passband.spare_dc_bits } else { self.passband.spare_ac_bits };
        let member = |index: usize| u64::from(condition(self.missing_bits[index], spare(index))) << index;
        (0..64).map(member).sum::<u64>() & self.passband.kept
    }
}
