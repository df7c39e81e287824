//! Reading the scans of a progressive file (ITU-T T.81, G.1.2).

use fearless_simd::{Level, dispatch};

use super::bits::Bits;
use super::failure::Failure::{self, Declined};
use super::failure::Pause;
use super::huffman::{COEFFICIENTS, Table};
use super::passband::set_of;
use super::plane::{Offsets, Plane};
use super::predictions::Predictions;
use super::scan::Scan;
use super::stream::Stream;

pub(super) fn read(
    scan: &Scan<'_>,
    stream: &mut Stream<'_>,
    planes: &mut [Plane],
    pause: Pause<'_>,
) -> Result<(), Failure> {
    let rows = scan.rows_needed(planes);
    let plane = scan.components[0];
    // Newer processors shift and count bits faster.
    dispatch!(Level::new(), _ => match (scan.band.start, scan.refines) {
        (0, _) => read_dc(scan, stream, planes, rows, pause),
        (_, false) => read_ac::<false>(scan, stream, &mut planes[plane], rows, pause),
        (_, true) => read_ac::<true>(scan, stream, &mut planes[plane], rows, pause),
    })
}

#[inline(always)]
fn read_dc(
    scan: &Scan<'_>,
    stream: &mut Stream<'_>,
    planes: &mut [Plane],
    rows: usize,
    pause: Pause<'_>,
) -> Result<(), Failure> {
    if !scan.refines && scan.blocks.iter().any(|block| block.dc_table.is_none()) {
        return Err(Declined("Huffman table"));
    }
    let blocks: Vec<_> =
        scan.blocks.iter().map(|block| (block.dc_table.filter(|_| !scan.refines), block.component)).collect();
    let (mut bits, mut values) = (Bits::new(stream), vec![0; scan.columns * blocks.len()]);
    let (mut last, mut until_restart, mut restarts) = (Predictions::ZERO, scan.restart_interval, 0);
    for row in 0..rows {
        for values in values.chunks_exact_mut(blocks.len()) {
            if until_restart == 0 {
                bits.restart(restarts)?;
                (last, until_restart, restarts) = (Predictions::ZERO, scan.restart_interval, restarts + 1);
            }
            until_restart -= 1;
            // All the DC differences of an MCU are no longer than one whole block.
            bits.prepare()?;
            for (value, &(table, component)) in values.iter_mut().zip(&blocks) {
                let Some(table) = table else {
                    *value = bits.take(1) as i16;
                    continue;
                };
                let (symbol, difference) = bits.read(table);
                if symbol.is_invalid() {
                    return Err(bits.damage());
                }
                *value = last.next(component, difference);
            }
        }
        bits.check()?;
        scan.store_dc(planes, row, 0, &values);
        pause()?;
    }
    Ok(())
}

#[inline(always)]
fn read_ac<const REFINES: bool>(
    scan: &Scan<'_>,
    stream: &mut Stream<'_>,
    plane: &mut Plane,
    rows: usize,
    pause: Pause<'_>,
) -> Result<(), Failure> {
    let (offsets, columns) = (plane.offsets, plane.passband.columns.clone());
    let band = Band {
        table: scan.blocks[0].ac_table.ok_or(Declined("Huffman table"))?,
        start: scan.band.start,
        end: scan.band.end,
        members: set_of(scan.band.clone()),
        missing_bits: scan.missing_bits,
        kept: plane.passband.kept,
        offsets: &offsets,
    };
    let mut bits = Bits::new(stream);
    // `ended` counts the coming blocks that have no new coefficients.
    let (mut ended, mut until_restart, mut restarts) = (0, scan.restart_interval, 0);
    for row in 0..rows {
        let (coefficients, nonzero) = plane.row_with_history(row);
        let mut column = 0;
        while column < scan.columns {
            if until_restart == 0 {
                bits.restart(restarts)?;
                (ended, until_restart, restarts) = (0, scan.restart_interval, restarts + 1);
            }
            if !REFINES && ended > 0 {
                let passed = ended.min(until_restart).min(scan.columns - column);
                (ended, until_restart, column) = (ended - passed, until_restart - passed, column + passed);
                continue;
            }
            bits.prepare()?;
            let first = if columns.contains(&column) { column - columns.start } else { usize::MAX };
            let block = coefficients.get_mut(first..).unwrap_or_default();
            let mut unused = 0;
            let nonzero = nonzero.get_mut(column).unwrap_or(&mut unused);
            let next = match REFINES {
                false => band.read_first(&mut bits, block, nonzero),
                true => band.refine(&mut bits, block, nonzero, ended),
            };
            let Some(next) = next else { return Err(bits.damage()) };
            (ended, until_restart, column) = (next, until_restart - 1, column + 1);
        }
        bits.check()?;
        pause()?;
    }
    Ok(())
}

/// The AC coefficients that one scan has. A `block` is its plane's coefficients from its column on, and is empty if it
/// is not kept. Reading one returns how many of those after it have no new coefficients, or `None` for damage.
struct Band<'a> {
    table: &'a Table,
    start: u32,
    end: u32,
    members: u64,
    missing_bits: u8,
    kept: u64,
    offsets: &'a Offsets,
}

impl Band<'_> {
    /// G.1.2.2
    #[inline(always)]
    fn read_first(&self, bits: &mut Bits<'_, '_>, block: &mut [i16], nonzero: &mut u64) -> Option<usize> {
        let mut index = self.start - 1;
        loop {
            let (symbol, value) = bits.read(self.table);
            index += u32::from(symbol.advance);
            if index >= self.end {
                return Some(read_ended(bits, symbol.advance)? - 1);
            }
            *nonzero |= u64::from(value != 0) << (index % COEFFICIENTS);
            self.store(block, index, value);
            if index + 1 == self.end {
                return Some(0);
            }
        }
    }

    /// G.1.2.3
    #[inline(always)]
    fn refine(&self, bits: &mut Bits<'_, '_>, block: &mut [i16], nonzero: &mut u64, mut ended: usize) -> Option<usize> {
        let mut remaining = self.members;
        while ended == 0 && remaining != 0 {
            let (symbol, value) = bits.read(self.table);
            if u32::from(symbol.advance) >= COEFFICIENTS {
                ended = read_ended(bits, symbol.advance)?;
                break;
            }
            // The run counts only the coefficients that are still zero.
            let mut zeros = remaining & !*nonzero;
            for _ in 1..symbol.advance {
                zeros &= zeros.wrapping_sub(1);
            }
            if zeros == 0 || value.unsigned_abs() > 1 {
                return None;
            }
            let (index, passed) = (zeros.trailing_zeros(), zeros ^ (zeros - 1));
            self.correct(bits, block, *nonzero & remaining & passed);
            *nonzero |= u64::from(value != 0) << index;
            self.store(block, index, value);
            remaining &= !passed;
        }
        self.correct(bits, block, *nonzero & remaining);
        Some(ended.saturating_sub(1))
    }

    /// Reads one more bit for each coefficient of a set.
    #[inline(always)]
    fn correct(&self, bits: &mut Bits<'_, '_>, block: &mut [i16], set: u64) {
        let mut kept = if block.is_empty() { 0 } else { set & self.kept };
        while kept != 0 {
            let index = kept.trailing_zeros();
            let bit = i16::from(bits.peek_at((set & ((1 << index) - 1)).count_ones()));
            let coefficient = &mut block[self.offsets[index as usize] as usize];
            *coefficient = coefficient.wrapping_add((coefficient.signum() * bit) << self.missing_bits);
            kept &= kept - 1;
        }
        bits.skip(set.count_ones());
    }

    #[inline(always)]
    fn store(&self, block: &mut [i16], index: u32, value: i16) {
        if let Some(coefficient) = block.get_mut(self.offsets[(index % COEFFICIENTS) as usize] as usize) {
            *coefficient = value << self.missing_bits;
        }
    }
}

/// How many blocks a symbol ends, this one included, or `None` if it is no end of a block.
#[inline(always)]
fn read_ended(bits: &mut Bits<'_, '_>, advance: u8) -> Option<usize> {
    let count = u32::from(advance).checked_sub(COEFFICIENTS).filter(|&count| count < 15)?;
    Some((1 << count) + bits.take(count) as usize)
}
