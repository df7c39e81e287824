//! Reading a sequential scan: once its blocks are found, only the first coefficients of those that are kept.

use fearless_simd::{Level, dispatch};

use super::bookmarks::{Bookmark, Route};
use super::failure::Failure::{self, Declined};
use super::huffman::{COEFFICIENTS, Table};
use super::locator::{Found, Locator};
use super::passband::members;
use super::plane::Plane;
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
    mut route: Option<&mut Route<'_>>,
    mut on_row: impl FnMut(usize, &mut [Plane]) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let tables: Option<Vec<_>> = scan.blocks.iter().map(|block| block.dc_table.zip(block.ac_table)).collect();
    let tables = tables.ok_or(Declined("Huffman table"))?;
    // Blocks share a skipper, since all of them have to fit in the processor's first cache.
    let first_user = |table| tables.iter().position(|&(_, other)| std::ptr::eq(table, other));
    let skippers: Vec<_> =
        (0..).zip(&tables).map(|(nth, &(_, ac))| (first_user(ac) == Some(nth)).then(|| Skipper::new(ac))).collect();
    let skipping: Vec<_> =
        tables.iter().filter_map(|&(dc, ac)| Some((dc, skippers[first_user(ac)?].as_ref()?))).collect();
    let components: Vec<_> = scan.blocks.iter().map(|block| block.component).collect();

    let (per_mcu, interval) = (scan.blocks.len(), scan.restart_interval);
    let (mut done, position, mut last) = match route.as_ref().and_then(|route| route.start) {
        Some(start) => (start.row * scan.columns, stream.resume(start.place)?, start.predictions),
        None => (0, 0, Predictions::ZERO),
    };
    let mut locator = Locator::new(&skipping, interval, done..scan.columns * scan.rows_needed(planes), position);
    let (mut values, mut starts) = (vec![0; scan.columns * per_mcu], Vec::new());
    let lines_of = |plane: &Plane| -> Vec<_> {
        members(plane.passband.kept & !1).map(|index| (index, plane.offsets[index as usize])).collect()
    };
    let lines: Vec<_> = planes.iter().map(lines_of).collect();
    loop {
        let mut batch = locator.next_batch(stream)?;
        if batch.is_empty() {
            return Ok(());
        }
        while !batch.is_empty() {
            let (row, column) = (done / scan.columns, done % scan.columns);
            let mcus = (scan.columns - column).min(batch.len() / per_mcu);
            let found;
            (found, batch) = batch.split_at(mcus * per_mcu);
            if column == 0
                && let Some(route) = &mut route
                && let Some(place) = stream.place_of(found[0].start)
            {
                route.bookmarks.offer(Bookmark { row, place, predictions: last });
            }
            let until_restart = (interval - done % interval) % interval;
            if !predict(found, &components, until_restart, interval, &mut last, &mut values) {
                return Err(Declined("Huffman code"));
            }
            scan.store_dc(planes, row, column, &values[..found.len()]);
            for (nth, (block, &(_, table))) in scan.blocks.iter().zip(&tables).enumerate() {
                // The blocks that lie side by side in an MCU are read together.
                let lines = &lines[block.component];
                if block.column == 0
                    && !lines.is_empty()
                    && let Some((kept, coefficients)) =
                        block.kept(&mut planes[block.component], row, column..column + mcus)
                {
                    starts.resize(kept.len() * block.across, 0);
                    for offset in 0..block.across {
                        for (place, mcu) in kept.clone().enumerate() {
                            starts[place * block.across + offset] = found[mcu * per_mcu + nth + offset].ac_start();
                        }
                    }
                    read_ac(stream.window(), table, &starts, lines, coefficients);
                }
            }
            done += mcus;
            if column + mcus == scan.columns {
                on_row(row, planes)?;
            }
        }
    }
}

/// Works out the DC `values` of whole MCUs. Returns whether all their blocks are sound.
#[inline(never)]
fn predict(
    found: &[Found],
    components: &[usize],
    mut until_restart: usize,
    interval: usize,
    last: &mut Predictions,
    values: &mut [i16],
) -> bool {
    let (mut is_damaged, mut nth) = (false, 0);
    for (found, value) in found.iter().zip(values) {
        if until_restart == 0 {
            (*last, until_restart) = (Predictions::ZERO, interval);
        }
        is_damaged |= found.is_damaged;
        *value = last.next(components[nth], found.dc_difference);
        nth += 1;
        if nth == components.len() {
            (nth, until_restart) = (0, until_restart - 1);
        }
    }
    !is_damaged
}

/// Reads the AC coefficients of adjacent blocks. `lines` has the zigzag index of each one that is kept, in rising order,
/// and where its line is.
#[inline(never)]
fn read_ac(window: Window<'_>, table: &Table, starts: &[u32], lines: &[(u32, u32)], coefficients: &mut [i16]) {
    let last = lines.last().map_or(0, |&(index, _)| index);
    let mut values = [[0; LANES]; COEFFICIENTS as usize + 1];
    dispatch!(Level::new(), _ => for (group, starts) in starts.chunks(LANES).enumerate() {
        // Spare lanes repeat the first block. A lane that is done reads on, into places that are not kept.
        let mut positions: [_; LANES] = std::array::from_fn(|lane| *starts.get(lane).unwrap_or(&starts[0]));
        let mut indices = [0; LANES];
        while indices.iter().fold(false, |any, &index| any | (index < last)) {
            for lane in 0..LANES {
                // Two valid symbols have at most 52 bits.
                let mut word = window.word(positions[lane]);
                for _ in 0..2 {
                    let symbol = table.find(word);
                    indices[lane] = COEFFICIENTS.min(indices[lane] + u32::from(symbol.advance));
                    values[indices[lane] as usize][lane] = symbol.value(word);
                    word = word.wrapping_shl(symbol.bits.into());
                    positions[lane] += u32::from(symbol.bits);
                }
            }
        }
        for &(index, line) in lines {
            let values = std::mem::take(&mut values[index as usize]);
            match &mut coefficients[line as usize + group * LANES..][..starts.len()] {
                // A copy of a known length is one instruction.
                to if starts.len() == LANES => to.copy_from_slice(&values),
                to => to.copy_from_slice(&values[..starts.len()]),
            }
        }
    })
}
