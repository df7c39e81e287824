//! The fax codings (ITU-T T.4 and T.6), on the code tables of the `fax` crate.
//!
//! That crate's own decoders take neither two-dimensional Group 3 nor rows without an end-of-line code. A row is held as
//! the positions at which its colour changes, starting from white.

use std::io::Read;

use fax::maps::{Mode, black, mode, white};
use fax::{BitReader, slice_reader};
use tiff::decoder::ChunkType;
use tiff::tags::{CompressionMethod, PhotometricInterpretation, Tag};

use super::file::{Tiff, cause, number};
use crate::error::ImageErrorKind;

const T4_OPTIONS: Tag = Tag::Unknown(292);

#[derive(Clone, Copy)]
enum Coding {
    /// Each row is runs, and starts on a byte.
    Huffman,
    /// Each row is runs, after an end-of-line code.
    Group3,
    /// After each end-of-line code, one bit tells whether the row is runs or differences.
    Group3Mixed,
    /// Each row is its differences from the one above.
    Group4,
}

pub(super) struct Fax {
    coding: Coding,
    /// A byte of what the coding calls white.
    blank: u8,
    offsets: Vec<u64>,
    lengths: Vec<u64>,
}

impl Fax {
    /// Returns `None` for a file that is compressed in another way.
    pub(super) fn new(tiff: &mut Tiff) -> Result<Option<Self>, ImageErrorKind> {
        let coding = match number(tiff, Tag::Compression).map(CompressionMethod::from_u16_exhaustive) {
            Some(CompressionMethod::Huffman) => Coding::Huffman,
            Some(CompressionMethod::Fax3) if number(tiff, T4_OPTIONS).unwrap_or(0) & 1 == 0 => Coding::Group3,
            Some(CompressionMethod::Fax3) => Coding::Group3Mixed,
            Some(CompressionMethod::Fax4) => Coding::Group4,
            _ => return Ok(None),
        };
        if tiff.colortype().map_err(cause)? != tiff::ColorType::Gray(1) {
            return Err(ImageErrorKind::damaged("it is fax-coded, but not black and white"));
        }
        let white_is_zero = Some(PhotometricInterpretation::WhiteIsZero.to_u16());
        let blank = if number(tiff, Tag::PhotometricInterpretation) == white_is_zero { u8::MAX } else { 0 };
        let [offsets, lengths] = match tiff.get_chunk_type() {
            ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
            ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
        }
        .map(|tag| tiff.get_tag_u64_vec(tag).map_err(cause));
        Ok(Some(Self { coding, blank, offsets: offsets?, lengths: lengths? }))
    }

    /// A strip or tile at one bit a pixel, and the bytes in each of its rows.
    pub(super) fn read(&self, tiff: &mut Tiff, index: u32) -> Result<(Vec<u8>, usize), ImageErrorKind> {
        let (width, height) = (tiff.chunk_dimensions().0 as usize, tiff.chunk_data_dimensions(index).1 as usize);
        // No coding takes two bytes a pixel, even with fill bits.
        let length = self.lengths[index as usize].min(2 * (width as u64 + 64) * height as u64);
        let mut coded = Vec::new();
        tiff.goto_offset_u64(self.offsets[index as usize])?;
        if tiff.inner().take(length).read_to_end(&mut coded)? < length as usize {
            return Err(ImageErrorKind::Truncated);
        }
        // The tables look past the end of the last code.
        coded.extend([0; 2]);

        let (mut bits, stride) = (slice_reader(&coded), width.div_ceil(8));
        let (mut bytes, mut changes) = (vec![self.blank; stride * height], Vec::new());
        for row in bytes.chunks_exact_mut(stride) {
            changes = (self.read_row(&mut bits, &changes, width))
                .ok_or_else(|| ImageErrorKind::damaged("it has an invalid fax code"))?;
            for run in changes.chunks(2) {
                (run[0]..run.get(1).map_or(width, |&end| end.min(width))).for_each(|x| row[x / 8] ^= 0x80 >> (x % 8));
            }
        }
        Ok((bytes, stride))
    }

    fn read_row(&self, bits: &mut impl BitReader, above: &[usize], width: usize) -> Option<Vec<usize>> {
        match self.coding {
            Coding::Huffman => bits.consume(bits.bits_to_byte_boundary()).ok()?,
            Coding::Group3 | Coding::Group3Mixed => while !read_bit(bits)? {},
            Coding::Group4 => return read_differences(bits, above, width),
        }
        if matches!(self.coding, Coding::Group3Mixed) && !read_bit(bits)? {
            return read_differences(bits, above, width);
        }
        let (mut changes, mut position) = (Vec::new(), 0);
        while position < width {
            position = read_run(bits, position, &mut changes)?;
        }
        Some(changes)
    }
}

fn read_bit(bits: &mut impl BitReader) -> Option<bool> {
    let bit = bits.peek(1)?;
    bits.consume(1).ok().map(|()| bit == 1)
}

/// Adds the change at the end of the run that starts at `position`, and returns it.
fn read_run(bits: &mut impl BitReader, mut position: usize, changes: &mut Vec<usize>) -> Option<usize> {
    const LEAST_MAKE_UP: u16 = 64;
    loop {
        let length = if changes.len().is_multiple_of(2) { white::decode(bits) } else { black::decode(bits) }?;
        position = position.checked_add(length.into())?;
        if length < LEAST_MAKE_UP {
            changes.push(position);
            return Some(position);
        }
    }
}

/// T.4, 4.2.1.3
fn read_differences(bits: &mut impl BitReader, above: &[usize], width: usize) -> Option<Vec<usize>> {
    // A row starts just before its first pixel, which `None` stands for.
    let (mut changes, mut position) = (Vec::new(), None);
    while position < Some(width) {
        // The next change above that leads away from the present colour, and the one after it.
        let next = above.partition_point(|&change| Some(change) <= position);
        let next = next + (next + changes.len()) % 2;
        let [first, second] = [next, next + 1].map(|index| above.get(index).copied().unwrap_or(width));
        position = Some(match mode::decode(bits)? {
            Mode::Pass => second,
            Mode::Horizontal => {
                let middle = read_run(bits, position.unwrap_or(0), &mut changes)?;
                read_run(bits, middle, &mut changes)?
            }
            Mode::Vertical(shift) => {
                let change = first.checked_add_signed(shift.into()).filter(|&change| Some(change) >= position)?;
                changes.push(change);
                change
            }
            Mode::Extension | Mode::EOF => return None,
        });
    }
    Some(changes)
}
