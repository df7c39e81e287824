//! Reading a sequential scan: once its blocks are found, only the first coefficients of those that are kept.

use fearless_simd::{Level, dispatch};

use super::failure::Failure::{self, Declined};
use super::huffman::{COEFFICIENTS, Table};
use super::locator::{DAMAGED, Locator};
use super::plane::{Offsets, Plane};
use super::predictions::Predictions;
use super::scan::Scan;
use super::skipper::Skipper;
use super::stream::{Stream, Window};

/// So many blocks are read side by side.
const LANES: usize = 4;

/// Calls `on_row` with each row of MCUs that is complete.
pub(super) fn read(
    scan: &Scan<'_>,
    stream: &mut Stream<'_>,
    planes: &mut [Plane],
    on_row: &mut dyn FnMut(usize, &mut [Plane]) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let tables: Option<Vec<_>> = scan.blocks.iter().map(|block| block.dc_table.zip(block.ac_table)).collect();
    let tables = tables.ok_or(Declined("Huffman table"))?;
    // Blocks share a skipper, since all of them have to fit in the processor's first cache.
    let first_user = |table| tables.iter().position(|&(_, other)| std::ptr::eq(table, other));
    let skippers: Vec<_> =
        (0..).zip(&tables).map(|(nth, &(_, ac))| (first_user(ac) == Some(nth)).then(|| Skipper::new(ac))).collect();
    let skipping: Vec<_> =
        tables.iter().filter_map(|&(dc, ac)| Some((dc, skippers[first_user(ac)?].as_ref()?))).collect();
    let predicting: Vec<_> = tables.iter().zip(&scan.blocks).map(|(&(dc, _), block)| (dc, block.component)).collect();

    let (per_mcu, interval) = (scan.blocks.len(), scan.restart_interval);
    let mut locator = Locator::new(&skipping, interval, scan.columns * scan.rows_needed(planes));
    let mut values = vec![0; scan.columns * per_mcu];
    let (mut done, mut last) = (0, Predictions::ZERO);
    loop {
        let mut batch = locator.next_batch(stream)?;
        if batch.is_empty() {
            return Ok(());
        }
        while !batch.is_empty() {
            let (row, column) = (done / scan.columns, done % scan.columns);
            let mcus = (scan.columns - column).min(batch.len() / per_mcu);
            let (starts, values) = (batch.split_off_mut(..mcus * per_mcu).unwrap_or_default(), &mut values[..]);
            let until_restart = (interval - done % interval) % interval;
            if !read_dc(stream.window(), &predicting, (until_restart, interval), &mut last, starts, values) {
                return Err(Declined("Huffman code"));
            }
            scan.store_dc(planes, row, column, &values[..starts.len()]);
            for (nth, (block, &(_, table))) in scan.blocks.iter().zip(&tables).enumerate() {
                let plane = &mut planes[block.component];
                let (offsets, last_kept) = (plane.offsets, plane.selection.last());
                if last_kept > 0
                    && let Some((kept, coefficients)) = block.kept(plane, row, column..column + mcus)
                {
                    let starts = &starts[kept.start * per_mcu + nth..];
                    let run = Run { starts, per_mcu, across: block.across, count: kept.len() };
                    read_ac(stream.window(), table, run, &offsets, last_kept, coefficients);
                }
            }
            done += mcus;
            if column + mcus == scan.columns {
                on_row(row, planes)?;
            }
        }
    }
}

/// Reads the DC `values` of whole MCUs, and moves their `starts` past them. Returns whether all the blocks are sound.
#[inline(never)]
fn read_dc(
    window: Window<'_>,
    blocks: &[(&Table, usize)],
    (until_restart, interval): (usize, usize),
    last: &mut Predictions,
    starts: &mut [u32],
    values: &mut [i16],
) -> bool {
    dispatch!(Level::new(), _ => {
        let (mut is_damaged, mut predictions, mut until_restart) = (false, *last, until_restart);
        for (starts, values) in starts.chunks_exact_mut(blocks.len()).zip(values.chunks_exact_mut(blocks.len())) {
            if until_restart == 0 {
                (predictions, until_restart) = (Predictions::ZERO, interval);
            }
            until_restart -= 1;
            for ((start, value), &(table, component)) in starts.iter_mut().zip(values).zip(blocks) {
                let word = window.word(*start);
                let symbol = table.find(word);
                is_damaged |= (*start >= DAMAGED) | symbol.is_invalid();
                *start += u32::from(symbol.bits);
                *value = predictions.next(component, symbol.value(word));
            }
        }
        *last = predictions;
        !is_damaged
    })
}

/// The same block of `count` consecutive MCUs.
#[derive(Clone, Copy)]
struct Run<'a> {
    starts: &'a [u32],
    /// How far apart the blocks are in `starts`, and in their plane.
    per_mcu: usize,
    across: usize,
    count: usize,
}

/// Reads the AC coefficients up to the `last` that is kept.
#[inline(never)]
fn read_ac(window: Window<'_>, table: &Table, run: Run<'_>, offsets: &Offsets, last: u32, coefficients: &mut [i16]) {
    dispatch!(Level::new(), _ => for first in (0..run.count).step_by(LANES) {
        // Spare lanes repeat the last block. A lane that is done reads on, into the place for what is not kept.
        let (mut positions, mut columns, mut indices) = ([0; LANES], [0; LANES], [0; LANES]);
        for lane in 0..LANES {
            let mcu = (first + lane).min(run.count - 1);
            (positions[lane], columns[lane]) = (run.starts[mcu * run.per_mcu], (mcu * run.across) as u32);
        }
        while indices.iter().fold(false, |any, &index| any | (index < last)) {
            // A load may have to wait until the addresses of all earlier stores are known, so the stores come last.
            let found = [
                read_two(window, table, offsets, columns[0], &mut positions[0], &mut indices[0]),
                read_two(window, table, offsets, columns[1], &mut positions[1], &mut indices[1]),
                read_two(window, table, offsets, columns[2], &mut positions[2], &mut indices[2]),
                read_two(window, table, offsets, columns[3], &mut positions[3], &mut indices[3]),
            ];
            for &(place, value) in found.as_flattened() {
                coefficients[place as usize] = value;
            }
        }
    })
}

/// The places and values of a block's next two coefficients. If they are valid, they have at most 52 bits.
#[inline(always)]
fn read_two(
    window: Window<'_>,
    table: &Table,
    offsets: &Offsets,
    column: u32,
    position: &mut u32,
    index: &mut u32,
) -> [(u32, i16); 2] {
    let (mut word, mut found) = (window.word(*position), [(0, 0); 2]);
    for found in &mut found {
        let symbol = table.find(word);
        *index = COEFFICIENTS.min(*index + u32::from(symbol.advance));
        *found = (offsets[*index as usize] + column, symbol.value(word));
        word = word.wrapping_shl(symbol.bits.into());
        *position += u32::from(symbol.bits);
    }
    found
}
