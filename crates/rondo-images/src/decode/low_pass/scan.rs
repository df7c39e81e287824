//! What a scan holds, and in what order (ITU-T T.81, A.2 and B.2.3).

use std::ops::Range;

use super::frame::Frame;
use super::huffman::Table;
use super::plane::Plane;
use super::segments::Settings;

/// One of the blocks that each MCU of a scan holds.
pub(super) struct Block<'a> {
    pub(super) component: usize,
    /// Its column and row in the first MCU, and how far those move with each MCU.
    pub(super) column: usize,
    row: usize,
    pub(super) across: usize,
    down: usize,
    pub(super) dc_table: Option<&'a Table>,
    pub(super) ac_table: Option<&'a Table>,
}

impl Block<'_> {
    /// Of some `mcus` in one `row`, those in which the plane keeps this block, counted from the first. With them come
    /// the plane's coefficients from the first such block on.
    pub(super) fn kept<'p>(
        &self,
        plane: &'p mut Plane,
        row: usize,
        mcus: Range<usize>,
    ) -> Option<(Range<usize>, &'p mut [i16])> {
        let columns = plane.passband.columns.clone();
        let (start, end) = (mcus.start.max(columns.start / self.across), mcus.end.min(columns.end / self.across));
        let coefficients = plane.row_mut(row * self.down + self.row).filter(|_| start < end)?;
        let first = start * self.across + self.column - columns.start;
        Some((start - mcus.start..end - mcus.start, &mut coefficients[first..]))
    }
}

pub(super) struct Scan<'a> {
    pub(super) blocks: Vec<Block<'a>>,
    /// Each at most once.
    pub(super) components: Vec<usize>,
    /// MCUs in a row.
    pub(super) columns: usize,
    /// MCUs between restart markers.
    pub(super) restart_interval: usize,
    /// The coefficients that it has, in zigzag order.
    pub(super) band: Range<u32>,
    /// Whether it adds one bit to what earlier scans had.
    pub(super) refines: bool,
    /// How many low bits of each coefficient are left to later scans.
    pub(super) missing_bits: u8,
}

impl<'a> Scan<'a> {
    pub(super) fn parse(header: &[u8], frame: &Frame, settings: &'a Settings) -> Option<Self> {
        let &[count @ 1..=4, ref members @ .., first, last, approximation] = header else { return None };
        let (band, refines, missing_bits) = match (frame.is_progressive, first, last, count) {
            (false, ..) => (0..64, false, 0),
            (true, 0, 0, _) | (true, 1.., ..64, 1) if first <= last => {
                (first.into()..u32::from(last) + 1, approximation >> 4 != 0, approximation & 15)
            }
            _ => return None,
        };
        let (mut blocks, mut components, mut columns) = (Vec::new(), Vec::new(), frame.grid(1, 1).0);
        for &[id, tables] in members.as_chunks().0.get(..count.into())? {
            let component = frame.components.iter().position(|component| component.id == id)?;
            if components.contains(&component) {
                return None;
            }
            components.push(component);
            // A scan of a single component runs through its blocks row by row, not in MCUs (A.2.2).
            let (mut across, mut down) = (frame.components[component].across, frame.components[component].down);
            if count == 1 {
                (columns, across, down) = (frame.grid(across, down).0, 1, 1);
            }
            let table = |tables: &'a [Option<Box<Table>>], slot: u8| tables.get(usize::from(slot))?.as_deref();
            blocks.extend((0..across * down).map(|nth| Block {
                component,
                column: nth % across,
                row: nth / across,
                across,
                down,
                dc_table: table(&settings.dc_tables, tables >> 4),
                ac_table: table(&settings.ac_tables, tables & 15),
            }));
        }
        let restart_interval = if settings.restart_interval == 0 { usize::MAX } else { settings.restart_interval };
        Some(Self { blocks, components, columns, restart_interval, band, refines, missing_bits })
    }

    /// How many rows of MCUs, from the top, have blocks that are kept.
    pub(super) fn rows_needed(&self, planes: &[Plane]) -> usize {
        let rows = |block: &Block<'_>| planes[block.component].passband.rows.end.div_ceil(block.down);
        self.blocks.iter().map(rows).max().unwrap_or(0)
    }

    /// Adds the DC `values` of consecutive MCUs, from a `column` of a `row` on, to the planes.
    pub(super) fn store_dc(&self, planes: &mut [Plane], row: usize, column: usize, values: &[i16]) {
        let per_mcu = self.blocks.len();
        for (nth, block) in self.blocks.iter().enumerate() {
            let mcus = column..column + values.len() / per_mcu;
            if let Some((mcus, coefficients)) = block.kept(&mut planes[block.component], row, mcus) {
                let values = &values[mcus.start * per_mcu + nth..];
                for mcu in 0..mcus.len() {
                    coefficients[mcu * block.across] |= values[mcu * per_mcu] << self.missing_bits;
                }
            }
        }
    }
}
