//! Opening a TIFF in such a way that the `tiff` crate yields its samples, even those that it cannot interpret.

use std::io::{self, Read, Seek, SeekFrom};

use tiff::decoder::{Decoder, Limits};
use tiff::tags::{PhotometricInterpretation, Tag};
use tiff::{TiffError, TiffResult};

use crate::decode::input::Input;
use crate::decode::plan::MAX_DECODE_BYTES;
use crate::error::ImageErrorKind;

const PALETTE: u8 = 3;
const BLACK_IS_ZERO: u8 = 1;

pub(super) type Tiff = Decoder<Adapted>;

/// The file as the `tiff` crate is to see it.
pub(super) struct Adapted {
    input: Input,
    /// The crate refuses palettes, but reads their indices if they are declared as grey at this position.
    palette_at: Option<u64>,
    /// The crate ignores the tag for the order of bits.
    reverses_bits: bool,
}

impl Read for Adapted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let patch = match self.palette_at {
            Some(at) => at.checked_sub(self.input.stream_position()?),
            None => None,
        };
        let count = self.input.read(buffer)?;
        if let Some(offset) = patch.filter(|&offset| offset < count as u64) {
            buffer[offset as usize] = BLACK_IS_ZERO;
        }
        if self.reverses_bits {
            buffer[..count].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        }
        Ok(count)
    }
}

impl Seek for Adapted {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.input.seek(to)
    }
}

pub(super) fn open(mut input: Input) -> Result<Tiff, ImageErrorKind> {
    let mut original = Decoder::new(&mut input).map_err(cause)?;
    let palette = Some(PhotometricInterpretation::RGBPalette.to_u16());
    let has_palette = original.find_tag_unsigned(Tag::PhotometricInterpretation).map_err(cause)? == palette;
    let palette_at = if has_palette { find_interpretation(&mut original).map_err(cause)? } else { None };
    input.rewind()?;
    let tiff = Decoder::new(Adapted { input, palette_at, reverses_bits: false }).map_err(cause)?;
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = MAX_DECODE_BYTES as usize;
    Ok(tiff.with_limits(limits))
}

/// Whether the grey samples are really indices into a palette. Ask before [`start_on_pixels`].
pub(super) fn has_palette(tiff: &mut Tiff) -> bool {
    tiff.inner().palette_at.is_some()
}

/// After this, no more tags can be read.
pub(super) fn start_on_pixels(tiff: &mut Tiff) {
    const LOWEST_BIT_FIRST: u16 = 2;
    tiff.inner().reverses_bits = number(tiff, Tag::FillOrder) == Some(LOWEST_BIT_FIRST);
    tiff.inner().palette_at = None;
}

/// The position of the byte by which the first directory declares a palette.
fn find_interpretation(tiff: &mut Decoder<&mut Input>) -> TiffResult<Option<u64>> {
    const BIG_TIFF: u16 = 43;
    let Some(directory) = tiff.ifd_pointer() else { return Ok(None) };
    tiff.goto_offset(2)?;
    let is_big = tiff.read_short()? == BIG_TIFF;
    tiff.goto_offset_u64(directory.0)?;
    let (entries, word) = if is_big { (tiff.read_long8()?, 8) } else { (tiff.read_short()?.into(), 4) };
    // After its tag, an entry has two bytes for the type, a word for the count and a word for the value.
    let mut rest = vec![0; 2 + 2 * word];
    for _ in 0..entries {
        let tag = tiff.read_short()?;
        tiff.inner().read_exact(&mut rest)?;
        if tag == Tag::PhotometricInterpretation.to_u16() {
            let start = tiff.inner().stream_position()? - word as u64;
            return Ok(rest[2 + word..].iter().position(|&byte| byte == PALETTE).map(|nth| start + nth as u64));
        }
    }
    Ok(None)
}

/// The first value of a tag.
pub(super) fn number(tiff: &mut Tiff, tag: Tag) -> Option<u16> {
    tiff.find_tag_unsigned_vec(tag).ok()??.first().copied()
}

pub(super) fn cause(error: TiffError) -> ImageErrorKind {
    match error {
        TiffError::IoError(error) => error.into(),
        TiffError::UnsupportedError(_) | TiffError::LimitsExceeded => ImageErrorKind::Unsupported(error.to_string()),
        _ => ImageErrorKind::damaged(error),
    }
}
