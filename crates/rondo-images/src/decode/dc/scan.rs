//! The walk through a scan's blocks, which yields their DC coefficients (ITU-T T.81, E.2 and G.1.2.1).

use super::huffman::{Skipper, Table};
use super::stream::Failure::Declined;
use super::stream::{Bits, Cursor, Failure, Stream, restart_marker};

/// How many restart intervals are read side by side.
const LANES: usize = 4;

/// One of the blocks that each MCU of a scan holds.
pub(super) struct Block<'a> {
    pub(super) component: usize,
    /// Its place in the frame's coefficients for the first MCU, and how far that moves with each MCU across and down.
    pub(super) start: usize,
    pub(super) across: usize,
    pub(super) down: usize,
    pub(super) dc_table: Option<&'a Table>,
    pub(super) skipper: Option<&'a Skipper<'a>>,
}

impl Block<'_> {
    fn place(&self, (column, row): (usize, usize)) -> usize {
        self.start + row * self.down + column * self.across
    }
}

pub(super) struct Scan<'a> {
    pub(super) blocks: Vec<Block<'a>>,
    /// Columns and rows of MCUs.
    pub(super) grid: (usize, usize),
    /// MCUs between restart markers, or zero if there are none.
    pub(super) restart_interval: usize,
    pub(super) missing_bits: u8,
}

impl Scan<'_> {
    pub(super) fn read_sequential(&self, stream: &mut Stream<'_>, coefficients: &mut [i16]) -> Result<(), Failure> {
        let intervals = self.read_side_by_side(stream, coefficients)?;
        self.read(stream, coefficients, intervals, |bits, block, last| {
            *last = last.wrapping_add(block.dc_table?.read_difference(bits)?);
            block.skipper?.skip_block(bits)
        })
    }

    /// The first DC scan of a progressive file.
    pub(super) fn read_high_bits(&self, stream: &mut Stream<'_>, coefficients: &mut [i16]) -> Result<(), Failure> {
        self.read(stream, coefficients, 0, |bits, block, last| {
            *last = last.wrapping_add(block.dc_table?.read_difference(bits)?);
            Some(())
        })
    }

    /// A later one.
    pub(super) fn read_next_bit(&self, stream: &mut Stream<'_>, coefficients: &mut [i16]) -> Result<(), Failure> {
        self.read(stream, coefficients, 0, |bits, _, last| {
            bits.refill();
            *last = bits.take(1) as i32;
            Some(())
        })
    }

    /// Calls `read_block` for each block after so many restart `intervals`, to replace the last value of its component
    /// with the block's own.
    #[inline(never)]
    fn read(
        &self,
        stream: &mut Stream<'_>,
        coefficients: &mut [i16],
        mut intervals: usize,
        read_block: impl Fn(&mut Bits<'_, '_>, &Block<'_>, &mut i32) -> Option<()>,
    ) -> Result<(), Failure> {
        let mut bits = Bits::new(stream);
        let mut last = [0; 4];
        let interval = if self.restart_interval == 0 { usize::MAX } else { self.restart_interval };
        let (mut until_restart, (columns, rows)) = (interval, self.grid);
        let (mut first_column, first_row) = self.start_of(intervals);
        for row in first_row..rows {
            for column in std::mem::take(&mut first_column)..columns {
                if until_restart == 0 {
                    if bits.take_aligned_byte() != restart_marker(intervals) {
                        return bits.check().and(Err(Declined("restart marker")));
                    }
                    (last, until_restart, intervals) = ([0; 4], interval, intervals + 1);
                }
                until_restart -= 1;
                for block in &self.blocks {
                    let value = &mut last[block.component];
                    if read_block(&mut bits, block, value).is_none() {
                        return bits.check().and(Err(Declined("Huffman code")));
                    }
                    coefficients[block.place((column, row))] |= (*value << self.missing_bits) as i16;
                }
            }
            bits.check()?;
        }
        Ok(())
    }

    /// Reads the restart intervals of a sequential scan in groups, as far as that goes, and returns how many it read.
    ///
    /// Within an interval each table look-up waits for the one before. Intervals are independent, so the processor can
    /// overlap theirs.
    fn read_side_by_side(&self, stream: &mut Stream<'_>, coefficients: &mut [i16]) -> Result<usize, Failure> {
        let needed = (self.grid.0 * self.grid.1).checked_div(self.restart_interval).unwrap_or(0);
        let mut done = 0;
        while done + LANES <= needed
            && let Some((data, markers)) = stream.peek_intervals(LANES)
        {
            let groups = &markers.as_chunks::<LANES>().0[..markers.len().min(needed - done) / LANES];
            let mut next = 0;
            for ends in groups {
                let mut cursors = ends.map(|end| Cursor::at(std::mem::replace(&mut next, end + 1)));
                self.read_group(data, &mut cursors, done, coefficients).ok_or(Declined("Huffman code"))?;
                for (cursor, &end) in cursors.iter().zip(ends) {
                    if cursor.next_whole_byte() != end || data[end] != restart_marker(done) {
                        return Err(Declined("restart marker"));
                    }
                    done += 1;
                }
            }
            stream.discard(next);
        }
        Ok(done)
    }

    /// Reads one restart interval with each cursor, from the `first`.
    #[inline(never)]
    fn read_group(&self, data: &[u8], cursors: &mut [Cursor; LANES], first: usize, to: &mut [i16]) -> Option<()> {
        let mut mcus: [_; LANES] = std::array::from_fn(|lane| self.start_of(first + lane));
        let (mut lanes, mut last) = (*cursors, [[0i32; LANES]; 4]);
        for _ in 0..self.restart_interval {
            for block in &self.blocks {
                let dc_table = block.dc_table?;
                for ((cursor, last), mcu) in lanes.iter_mut().zip(&mut last[block.component]).zip(&mcus) {
                    *last = last.wrapping_add(dc_table.read_difference_at(data, cursor)?);
                    to[block.place(*mcu)] = *last as i16;
                }
                block.skipper?.skip_blocks(data, &mut lanes)?;
            }
            mcus = mcus.map(|(column, row)| if column + 1 < self.grid.0 { (column + 1, row) } else { (0, row + 1) });
        }
        *cursors = lanes;
        Some(())
    }

    /// The column and row of a restart interval's first MCU.
    fn start_of(&self, interval: usize) -> (usize, usize) {
        let mcu = interval * self.restart_interval;
        (mcu % self.grid.0, mcu / self.grid.0)
    }
}
