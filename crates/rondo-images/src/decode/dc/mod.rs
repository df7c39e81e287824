//! A JPEG at an eighth of its size, from its DC coefficients alone.
//!
//! The first coefficient of each 8 x 8 block is the block's average, so this needs no inverse DCT. In a sequential file
//! the other 63 are passed over by their code lengths. A progressive file starts with the DC coefficients, and the rest
//! of it is not even read.
//!
//! This takes Huffman-coded frames of 8 bits a sample, and recovers from nothing: the caller gives a file that is
//! declined to a full decoder. It uses nothing else of this crate, so that `fuzz/` can build it alone. Section numbers are
//! those of ITU-T T.81.

mod frame;
mod huffman;
mod scan;
mod stream;
#[cfg(test)]
mod tests;

use std::io::BufRead;

pub(super) use self::frame::BLOCK;
use self::frame::{Frame, Precision};
use self::huffman::{Skipper, Table};
use self::scan::{Block, Scan};
pub(super) use self::stream::Failure;
use self::stream::Failure::Declined;
use self::stream::Stream;

const BASELINE_FRAME: u8 = 0xC0;
const EXTENDED_FRAME: u8 = 0xC1;
const PROGRESSIVE_FRAME: u8 = 0xC2;
const HUFFMAN_TABLES: u8 = 0xC4;
const START_OF_IMAGE: u8 = 0xD8;
const END_OF_IMAGE: u8 = 0xD9;
const START_OF_SCAN: u8 = 0xDA;
const QUANTIZATION_TABLES: u8 = 0xDB;
const RESTART_INTERVAL: u8 = 0xDD;
const FIRST_APPLICATION: u8 = 0xE0;
const COMMENT: u8 = 0xFE;

/// The block averages of the top `rows_needed` rows of a picture of `size`, as [`Frame::averages`] lays them out.
pub(super) fn decode(input: &mut dyn BufRead, size: (u32, u32), rows_needed: u32) -> Result<Vec<u32>, Failure> {
    let mut stream = Stream::new(input);
    let mut settings = Settings::default();
    let mut frame = None;
    while !frame.as_ref().is_some_and(Frame::is_precise) {
        match (stream.next_marker()?, &mut frame) {
            (START_OF_IMAGE, None) => {}
            (END_OF_IMAGE, _) => break,
            (marker @ (BASELINE_FRAME | EXTENDED_FRAME | PROGRESSIVE_FRAME), None) => {
                settings.progressive = marker == PROGRESSIVE_FRAME;
                frame = Some(Frame::parse(&stream.segment()?, size, rows_needed).ok_or(Declined("frame header"))?);
            }
            (HUFFMAN_TABLES, _) => settings.read_huffman_tables(&stream.segment()?).ok_or(Declined("Huffman table"))?,
            (QUANTIZATION_TABLES, _) => {
                settings.read_steps(&stream.segment()?).ok_or(Declined("quantization table"))?
            }
            (RESTART_INTERVAL, _) => {
                let interval = stream.segment()?.first_chunk().copied().ok_or(Declined("restart interval"))?;
                settings.restart_interval = u16::from_be_bytes(interval).into();
            }
            (START_OF_SCAN, Some(frame)) => read_scan(&mut stream, &settings, frame)?,
            (FIRST_APPLICATION..=COMMENT, _) => drop(stream.segment()?),
            _ => return Err(Declined("marker")),
        }
    }
    frame.and_then(|frame| frame.averages()).ok_or(Declined("set of scans"))
}

/// What the segments so far have laid down for the next scan.
#[derive(Default)]
struct Settings {
    progressive: bool,
    dc_tables: [Option<Table>; 4],
    ac_tables: [Option<Table>; 4],
    /// The first entry of each quantization table.
    steps: [Option<u16>; 4],
    /// MCUs between restart markers, or zero if there are none.
    restart_interval: usize,
}

impl Settings {
    /// B.2.4.2
    fn read_huffman_tables(&mut self, mut segment: &[u8]) -> Option<()> {
        while let Some((&slot, rest)) = segment.split_first() {
            let (counts, rest) = rest.split_first_chunk()?;
            let (symbols, rest) = rest.split_at_checked(counts.iter().copied().map(usize::from).sum())?;
            let tables = if slot >> 4 == 0 { &mut self.dc_tables } else { &mut self.ac_tables };
            *tables.get_mut(usize::from(slot & 15))? = Some(Table::new(counts, symbols)?);
            segment = rest;
        }
        Some(())
    }

    /// B.2.4.1
    fn read_steps(&mut self, mut segment: &[u8]) -> Option<()> {
        while let &[slot, first, second, ..] = segment {
            let (step, length) =
                if slot >> 4 == 0 { (first.into(), 64) } else { (u16::from_be_bytes([first, second]), 128) };
            *self.steps.get_mut(usize::from(slot & 15))? = Some(step);
            segment = segment.get(1 + length..)?;
        }
        Some(())
    }
}

/// Reads a scan's header (B.2.3) and then, if it has any, its DC coefficients.
fn read_scan(stream: &mut Stream<'_>, settings: &Settings, frame: &mut Frame) -> Result<(), Failure> {
    let header = stream.segment()?;
    let &[count @ 1..=4, ref members @ .., first_coefficient, _, approximation] = &header[..] else {
        return Err(Declined("scan header"));
    };
    let members = members.as_chunks::<2>().0.get(..count.into()).ok_or(Declined("scan header"))?;
    let (refines, missing_bits) = match (settings.progressive, first_coefficient) {
        (false, _) => (false, 0),
        (true, 0) => (approximation >> 4 != 0, approximation & 15),
        (true, _) => return Ok(()),
    };

    let skippers =
        settings.ac_tables.each_ref().map(|table| table.as_ref().filter(|_| !settings.progressive).map(Skipper::new));
    let (mut blocks, mut grid) = (Vec::new(), frame.grid(1, 1));
    for &[id, tables] in members {
        let index = frame.components.iter().position(|component| component.id == id).ok_or(Declined("component"))?;
        let component = &mut frame.components[index];
        let step = match component.precision {
            None if !refines => settings.steps.get(component.quantization_table).copied().flatten(),
            Some(known) if refines && known.missing_bits == missing_bits + 1 => Some(known.step),
            _ => None,
        };
        component.precision = Some(Precision { step: step.ok_or(Declined("order of scans"))?, missing_bits });

        // A scan of a single component runs through its blocks row by row, not in MCUs (A.2.2).
        let &frame::Component { mut across, mut down, start, stride, .. } = &*component;
        if members.len() == 1 {
            (grid, across, down) = (frame.grid(across, down), 1, 1);
        }
        blocks.extend((0..across * down).map(|nth| Block {
            component: index,
            start: start + nth / across * stride + nth % across,
            across,
            down: down * stride,
            dc_table: settings.dc_tables.get(usize::from(tables >> 4)).and_then(Option::as_ref),
            skipper: skippers.get(usize::from(tables & 15)).and_then(Option::as_ref),
        }));
    }

    let scan = Scan { blocks, grid, restart_interval: settings.restart_interval, missing_bits };
    let coefficients = &mut frame.coefficients;
    match (settings.progressive, refines) {
        (false, _) => scan.read_sequential(stream, coefficients),
        (true, false) => scan.read_high_bits(stream, coefficients),
        (true, true) => scan.read_next_bit(stream, coefficients),
    }
}
