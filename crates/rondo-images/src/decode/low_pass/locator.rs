//! Finding where each block of a sequential scan starts, in several parts of the data at once.
//!
//! Restart intervals are such parts. Where there are none, lanes start at arbitrary bits. They misread the data at
//! first, but Huffman codes soon fall into step. What a lane found counts from the first MCU that starts exactly where
//! the one before it is known to end, so the result is that of reading from front to back.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::failure::Failure;
use super::huffman::{Symbol, Table};
use super::skipper::Skipper;
use super::stream::{Cursor, LONGEST_BLOCK, MOST_AT_HAND, Stream, Window};

const LANES: usize = 4;
/// The most blocks that a lane finds in one go.
const LANE_BLOCKS: usize = 4200;
/// The blocks that a lane's part should have: enough that falling into step is a small share.
const PART_BLOCKS: usize = 2000;
const SHORTEST_PART_BLOCKS: usize = 32;
const LONGEST_PART_BITS: usize = 8 * (32 << 10);
/// A batch ends once it has so many blocks.
const BATCH_BLOCKS: usize = LANES * LANE_BLOCKS;
pub(super) const LOCATOR_BYTES: usize = 3 * BATCH_BLOCKS * size_of::<Found>();

/// What passing over a block tells of it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Found {
    pub(super) start: u32,
    pub(super) dc_difference: i16,
    dc_bits: u8,
    /// Whether it has an invalid code.
    pub(super) is_damaged: bool,
}

impl Found {
    /// Given the `word` at its `start`.
    #[inline(always)]
    fn new(start: u32, dc: Symbol, word: u64) -> Self {
        Self { start, dc_difference: dc.value(word), dc_bits: dc.bits, is_damaged: dc.is_invalid() }
    }

    /// Where in the stream's window its AC coefficients are.
    #[inline(always)]
    pub(super) fn ac_start(self) -> u32 {
        self.start + u32::from(self.dc_bits)
    }
}

/// Consecutive blocks, and then the start of the next.
type Lane = [Found; LANE_BLOCKS + 1];
/// The tables for each block of an MCU.
type Tables<'a> = [(&'a Table, &'a Skipper<'a>)];

pub(super) struct Locator<'a> {
    tables: &'a Tables<'a>,
    /// MCUs between restart markers.
    interval: usize,
    /// MCUs to find in all, and those found in earlier batches.
    wanted: usize,
    done: usize,
    /// The MCU at which it set out, before which no restart marker is left to pass.
    first: usize,
    /// The end of the last MCU found.
    position: u32,
    bits_per_block: usize,
    lanes: Box<[Lane; LANES]>,
    batch: Vec<Found>,
}

impl<'a> Locator<'a> {
    /// For these `mcus`, of which the first is at `position`.
    pub(super) fn new(tables: &'a Tables<'a>, interval: usize, mcus: Range<usize>, position: u32) -> Self {
        let lanes = vec![[Found::default(); _]; LANES].try_into().expect("the lengths are equal");
        let batch = Vec::with_capacity(2 * BATCH_BLOCKS);
        let (first, wanted) = (mcus.start, mcus.end);
        Self { tables, interval, wanted, done: first, first, position, bits_per_block: 16, lanes, batch }
    }

    /// The blocks of the next MCUs. There are none after the last.
    pub(super) fn next_batch(&mut self, stream: &mut Stream<'_>) -> Result<&[Found], Failure> {
        self.batch.clear();
        if self.done < self.wanted {
            let starts_interval = self.done.is_multiple_of(self.interval);
            if starts_interval && self.done > self.first {
                self.position = stream.restart(self.position, self.done / self.interval - 1)?;
            }
            if starts_interval && self.interval <= LANE_BLOCKS / self.tables.len() {
                self.find_intervals(stream)?;
            }
            if self.batch.is_empty() {
                self.find_within_interval(stream)?;
            }
            self.done += self.batch.len() / self.tables.len();
        }
        Ok(&self.batch)
    }

    /// Takes whole restart intervals, one to a lane, as far as they are at hand.
    fn find_intervals(&mut self, stream: &mut Stream<'_>) -> Result<(), Failure> {
        let (mut done, blocks) = (self.done, self.interval * self.tables.len());
        self.position = stream.fetch(self.position, MOST_AT_HAND, LANES);
        // After the first group, the marker that ends the last one is still to be passed.
        while done + LANES * self.interval <= self.wanted
            && stream.markers().len() >= LANES + usize::from(done > self.done)
            && self.batch.len() < BATCH_BLOCKS
        {
            if done > self.done {
                self.position = stream.restart(self.position, done / self.interval - 1)?;
            }
            let start = |lane: usize| lane.checked_sub(1).map_or(self.position, |nth| stream.markers()[nth] + 8);
            let starts = std::array::from_fn(start);
            walk(stream.window(), self.tables, starts, [u32::MAX; LANES], self.interval, &mut self.lanes);
            for (nth, lane) in self.lanes.iter().enumerate() {
                if nth > 0 {
                    stream.restart(self.position, done / self.interval - 1)?;
                }
                (self.position, done) = (lane[blocks].start, done + self.interval);
                if self.position > stream.limit() {
                    return Err(stream.shortfall());
                }
                self.batch.extend_from_slice(&lane[..blocks]);
            }
        }
        Ok(())
    }

    /// Takes at least one MCU, and none past the next restart marker.
    fn find_within_interval(&mut self, stream: &mut Stream<'_>) -> Result<(), Failure> {
        let per_mcu = self.tables.len();
        let mcus = (self.wanted - self.done).min(self.interval - self.done % self.interval);
        let blocks = (mcus * per_mcu).min(BATCH_BLOCKS / per_mcu * per_mcu);
        let part = (PART_BLOCKS.min(blocks / LANES) * self.bits_per_block).min(LONGEST_PART_BITS);
        self.position = stream.fetch(self.position, LANES * part / 8 + per_mcu * LONGEST_BLOCK + 1, 1);
        let (window, first, limit) = (stream.window(), self.position, stream.limit());

        let part = part.min((limit - first) as usize / LANES);
        if part >= SHORTEST_PART_BLOCKS * self.bits_per_block {
            let bound = |nth: usize| first + (nth * part) as u32;
            let (starts, ends) = (std::array::from_fn(bound), std::array::from_fn(|lane| bound(lane + 1)));
            let found = walk(window, self.tables, starts, ends, LANE_BLOCKS / per_mcu, &mut self.lanes);
            for lane in 0..LANES {
                self.join(window, lane, found, blocks, limit);
            }
        } else {
            self.step(window, u32::MAX, blocks, limit);
        }
        if self.batch.is_empty() {
            return Err(stream.shortfall());
        }
        self.bits_per_block = ((self.position - first) as usize).div_ceil(self.batch.len());
        Ok(())
    }

    /// Goes on alone until in step with a `lane` that `found` so many MCUs, and takes the rest of those, as far as the
    /// batch has room for `blocks` and the data reaches.
    fn join(&mut self, window: Window<'_>, lane: usize, found: usize, blocks: usize, limit: u32) {
        let per_mcu = self.tables.len();
        let mut mcu = 0;
        while mcu < found && self.batch.len() < blocks {
            let start = self.lanes[lane][mcu * per_mcu].start;
            if start < self.position {
                mcu += 1;
            } else if start == self.position {
                let rest = &self.lanes[lane][mcu * per_mcu..];
                let mut count = ((found - mcu) * per_mcu).min(blocks - self.batch.len());
                while rest[count].start > limit {
                    count -= per_mcu;
                }
                self.position = rest[count].start;
                return self.batch.extend_from_slice(&rest[..count]);
            } else if !self.step(window, start, blocks, limit) {
                return;
            }
        }
    }

    /// Takes MCUs in a single lane, up to a `goal` or until the batch has so many `blocks`. Fails at one that runs past
    /// `limit`.
    #[inline(never)]
    fn step(&mut self, window: Window<'_>, goal: u32, blocks: usize, limit: u32) -> bool {
        let mut cursor = Cursor::at(window, self.position);
        while self.position < goal && self.batch.len() < blocks {
            for (dc_table, skipper) in self.tables {
                let (start, dc) = (cursor.position, dc_table.find(cursor.ahead));
                let mut found = Found::new(start, dc, cursor.skip(window, dc.bits.into()));
                found.is_damaged |= !skipper.skip_alone(window, &mut cursor);
                self.batch.push(found);
            }
            if cursor.position > limit {
                self.batch.truncate(self.batch.len() - self.tables.len());
                return false;
            }
            self.position = cursor.position;
        }
        true
    }
}

/// Fills `lanes` with up to `most` MCUs each, while at least half of them are short of their `ends`. Returns how many.
#[inline(never)]
fn walk(
    window: Window<'_>,
    tables: &Tables<'_>,
    starts: [u32; LANES],
    ends: [u32; LANES],
    most: usize,
    lanes: &mut [Lane; LANES],
) -> usize {
    // Newer processors have better shifts.
    dispatch!(Level::new(), _ => {
        let (mut positions, mut mcus, mut block) = (starts, 0, 0);
        while mcus < most && 2 * (0..LANES).filter(|&lane| positions[lane] < ends[lane]).count() >= LANES {
            for (dc_table, skipper) in tables {
                for lane in 0..LANES {
                    let word = window.word(positions[lane]);
                    let found = Found::new(positions[lane], dc_table.find(word), word);
                    (lanes[lane][block], positions[lane]) = (found, found.ac_start());
                }
                skipper.skip(window, &mut positions, |lane| lanes[lane][block].is_damaged = true);
                block += 1;
            }
            mcus += 1;
        }
        for lane in 0..LANES {
            lanes[lane][block].start = positions[lane];
        }
        mcus
    })
}
