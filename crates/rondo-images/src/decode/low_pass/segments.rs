//! The segments between scans, and what they lay down (ITU-T T.81, B.2).

use super::failure::Failure::{self, Declined};
use super::frame::Frame;
use super::huffman::Table;
use super::stream::Stream;

pub(super) const BASELINE_FRAME: u8 = 0xC0;
const EXTENDED_FRAME: u8 = 0xC1;
pub(super) const PROGRESSIVE_FRAME: u8 = 0xC2;
pub(super) const HUFFMAN_TABLES: u8 = 0xC4;
pub(super) const START_OF_IMAGE: u8 = 0xD8;
pub(super) const END_OF_IMAGE: u8 = 0xD9;
pub(super) const START_OF_SCAN: u8 = 0xDA;
pub(super) const QUANTIZATION_TABLES: u8 = 0xDB;
const RESTART_INTERVAL: u8 = 0xDD;
const FIRST_APPLICATION: u8 = 0xE0;
const COMMENT: u8 = 0xFE;

/// What one unit of each coefficient is worth, in zigzag order.
pub(super) type Steps = [u16; 64];

/// What the segments so far have laid down for the next scan.
#[derive(Default)]
pub(super) struct Settings {
    pub(super) dc_tables: [Option<Box<Table>>; 4],
    pub(super) ac_tables: [Option<Box<Table>>; 4],
    pub(super) steps: [Option<Steps>; 4],
    /// MCUs between restart markers, or zero if there are none.
    pub(super) restart_interval: usize,
}

impl Settings {
    /// Reads a file up to its first scan, and returns that scan's header too.
    pub(super) fn read_start(stream: &mut Stream<'_>) -> Result<(Self, Frame, Vec<u8>), Failure> {
        let (mut settings, mut frame) = (Self::default(), None);
        loop {
            match stream.next_marker()? {
                START_OF_IMAGE if frame.is_none() => {}
                marker @ (BASELINE_FRAME | EXTENDED_FRAME | PROGRESSIVE_FRAME) if frame.is_none() => {
                    let parsed = Frame::parse(&stream.segment()?, marker == PROGRESSIVE_FRAME);
                    frame = Some(parsed.ok_or(Declined("frame header"))?);
                }
                START_OF_SCAN => return Ok((settings, frame.ok_or(Declined("marker"))?, stream.segment()?)),
                marker => settings.read_segment(marker, stream)?,
            }
        }
    }

    /// Reads on to the next scan and returns its header, or `None` at the end of the picture.
    pub(super) fn read_to_scan(&mut self, stream: &mut Stream<'_>) -> Result<Option<Vec<u8>>, Failure> {
        loop {
            match stream.next_marker()? {
                END_OF_IMAGE => return Ok(None),
                START_OF_SCAN => return Ok(Some(stream.segment()?)),
                marker => self.read_segment(marker, stream)?,
            }
        }
    }

    fn read_segment(&mut self, marker: u8, stream: &mut Stream<'_>) -> Result<(), Failure> {
        match marker {
            HUFFMAN_TABLES => self.read_huffman_tables(&stream.segment()?).ok_or(Declined("Huffman table"))?,
            QUANTIZATION_TABLES => self.read_steps(&stream.segment()?).ok_or(Declined("quantization table"))?,
            RESTART_INTERVAL => {
                let interval = stream.segment()?.first_chunk().copied().ok_or(Declined("restart interval"))?;
                self.restart_interval = u16::from_be_bytes(interval).into();
            }
            FIRST_APPLICATION..=COMMENT => drop(stream.segment()?),
            _ => return Err(Declined("marker")),
        }
        Ok(())
    }

    /// B.2.4.2
    fn read_huffman_tables(&mut self, mut segment: &[u8]) -> Option<()> {
        while let Some((&slot, rest)) = segment.split_first() {
            let (counts, rest) = rest.split_first_chunk()?;
            let (meanings, rest) = rest.split_at_checked(counts.iter().copied().map(usize::from).sum())?;
            let tables = if slot >> 4 == 0 { &mut self.dc_tables } else { &mut self.ac_tables };
            *tables.get_mut(usize::from(slot & 15))? = Some(Table::new(counts, meanings)?);
            segment = rest;
        }
        Some(())
    }

    /// B.2.4.1
    fn read_steps(&mut self, mut segment: &[u8]) -> Option<()> {
        while let Some((&slot, rest)) = segment.split_first() {
            let size = if slot >> 4 == 0 { 1 } else { 2 };
            let (table, rest) = rest.split_at_checked(64 * size)?;
            let step = |nth: usize| table[nth * size..][..size].iter().fold(0, |sum, &byte| sum << 8 | u16::from(byte));
            *self.steps.get_mut(usize::from(slot & 15))? = Some(std::array::from_fn(step));
            segment = rest;
        }
        Some(())
    }
}
