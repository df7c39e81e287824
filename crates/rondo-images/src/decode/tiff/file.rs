//! Opening a TIFF in such a way that the `tiff` crate yields its samples, even those that it cannot interpret.

use std::io::{self, Read, Seek, SeekFrom};

use tiff::decoder::{Decoder, Limits};
use tiff::tags::{PhotometricInterpretation, Tag};
use tiff::{TiffError, TiffResult};

use crate::decode::input::ImageInput;
use crate::decode::plan::MAX_DECODE_BYTES;
use crate::error::ImageErrorKind;

const PALETTE: u8 = 3;
const BLACK_IS_ZERO: u8 = 1;

pub(super) type Tiff = Decoder<Adapted>;

/// The file as the `tiff` crate is to see it.
pub(super) struct Adapted {
    input: ImageInput,
    /// Bytes that it is to find in place of the file's, by their positions.
    patches: Vec<(u64, u8)>,
    has_palette: bool,
    /// The crate ignores the tag for the order of bits.
    reverses_bits: bool,
}

impl Read for Adapted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = if self.patches.is_empty() { 0 } else { self.input.stream_position()? };
        let count = self.input.read(buffer)?;
        for &(at, byte) in self.patches.iter().filter(|(at, _)| (start..start + count as u64).contains(at)) {
            buffer[(at - start) as usize] = byte;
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

/// Opens the first picture, or that of the directory at a position.
pub(super) fn open(input: ImageInput, directory: Option<u64>) -> Result<Tiff, ImageErrorKind> {
    // The crate only follows the chain of directories from the header, so it is shown a header that starts there.
    let header = directory.map(|at| match input.start() {
        [b'M', ..] => [*b"MM\0*", (at as u32).to_be_bytes()],
        _ => [*b"II*\0", (at as u32).to_le_bytes()],
    });
    let patches = (0..).zip(header.into_iter().flatten().flatten()).collect();
    let mut file = Adapted { input, patches, has_palette: false, reverses_bits: false };
    file.rewind()?;
    let mut original = Decoder::new(&mut file).map_err(cause)?;
    let palette = Some(PhotometricInterpretation::RGBPalette.to_u16());
    // The crate refuses palettes, but reads their indices if they are declared as grey.
    if original.find_tag_unsigned(Tag::PhotometricInterpretation).map_err(cause)? == palette
        && let Some(at) = find_interpretation(&mut original).map_err(cause)?
    {
        file.patches.push((at, BLACK_IS_ZERO));
        file.has_palette = true;
    }
    file.rewind()?;
    let tiff = Decoder::new(file).map_err(cause)?;
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = MAX_DECODE_BYTES as usize;
    Ok(tiff.with_limits(limits))
}

/// Whether the grey samples are really indices into a palette.
pub(super) fn has_palette(tiff: &mut Tiff) -> bool {
    tiff.inner().has_palette
}

/// After this, no more tags can be read.
pub(super) fn start_on_pixels(tiff: &mut Tiff) {
    const LOWEST_BIT_FIRST: u16 = 2;
    tiff.inner().reverses_bits = number(tiff, Tag::FillOrder) == Some(LOWEST_BIT_FIRST);
    tiff.inner().patches.clear();
}

/// The position of the byte by which the first directory declares a palette.
fn find_interpretation(tiff: &mut Decoder<&mut Adapted>) -> TiffResult<Option<u64>> {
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
