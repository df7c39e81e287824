//! A BMP's header and palette.

use std::io::{self, Read, Seek, SeekFrom};

use crate::decode::input::ImageInput;
use crate::decode::plan::MAX_PROFILE_BYTES;
use crate::error::ImageErrorKind;
use crate::pixel_size::PixelSize;

/// The red, green and blue of each index. Those that the file leaves out are black.
pub(super) type Palette = [[u8; 3]; 256];

/// The header's fields, as far as those of version 5. An earlier version has only the first [`Self::LENGTH`] bytes.
pub(super) struct Header {
    pub(super) pixels_start: u32,
    fields: [u32; 31],
}

impl Header {
    const START: usize = 14;
    /// The length of the oldest header, which has 16 bits for each side.
    const CORE_LENGTH: u32 = 12;
    // Indices of fields.
    const LENGTH: usize = 0;
    const WIDTH: usize = 1;
    const HEIGHT: usize = 2;
    const DEPTH: usize = 3;
    const COMPRESSION: usize = 4;
    const COLORS_USED: usize = 8;
    const RED_MASK: usize = 10;
    const ALPHA_MASK: usize = 13;
    const COLOR_SPACE: usize = 14;
    const PROFILE_OFFSET: usize = 28;
    const PROFILE_LENGTH: usize = 29;
    // Kinds of compression.
    const PLAIN: u32 = 0;
    const RUNS_OF_BYTES: u32 = 1;
    const RUNS_OF_NIBBLES: u32 = 2;
    const BIT_FIELDS: u32 = 3;

    pub(super) fn read(input: &ImageInput) -> Result<Self, ImageErrorKind> {
        let bytes = input.start();
        let word =
            |at: usize| bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |&word| u32::from_le_bytes(word));
        let mut fields: [u32; 31] = std::array::from_fn(|nth| word(Self::START + 4 * nth));
        match fields[Self::LENGTH] {
            _ if bytes.len() < Self::START + Self::CORE_LENGTH as usize => return Err(ImageErrorKind::Truncated),
            Self::CORE_LENGTH => {
                let [length, sides, depth, ..] = fields;
                fields = [0; _];
                fields[..=Self::DEPTH].copy_from_slice(&[length, sides & 0xFFFF, sides >> 16, depth]);
            }
            length @ (40 | 52 | 56 | 108 | 124) => {
                let has_masks = fields[Self::COMPRESSION] == Self::BIT_FIELDS;
                let masks_end = if has_masks { 4 * Self::ALPHA_MASK } else { 0 };
                if bytes.len() < Self::START + masks_end.max(length as usize) {
                    return Err(ImageErrorKind::Truncated);
                }
            }
            ..Self::CORE_LENGTH => return Err(ImageErrorKind::damaged("its header is too short")),
            length => return Err(ImageErrorKind::Unsupported(format!("a BMP with a header of {length} bytes"))),
        }
        let header = Self { pixels_start: word(Self::START - 4), fields };
        header.check().map(|()| header)
    }

    fn check(&self) -> Result<(), ImageErrorKind> {
        let unsupported = |kind: &str| Err(ImageErrorKind::Unsupported(format!("a BMP with {kind}")));
        let is_one_plane = self.fields[Self::DEPTH] & 0xFFFF == 1;
        if !is_one_plane || self.fields[Self::WIDTH].cast_signed() < 0 || self.size().area() == 0 {
            return Err(ImageErrorKind::damaged("its header describes no picture"));
        }
        let is_mask = |&mask: &u32| {
            let is_one_run = mask.count_ones() + mask.leading_zeros() + mask.trailing_zeros() == u32::BITS;
            is_one_run && u32::BITS - mask.leading_zeros() <= self.bits_per_pixel()
        };
        match (self.fields[Self::COMPRESSION], self.bits_per_pixel()) {
            (Self::PLAIN, 1 | 2 | 4 | 8 | 16 | 24 | 32) | (Self::RUNS_OF_BYTES, 8) | (Self::RUNS_OF_NIBBLES, 4) => {
                Ok(())
            }
            (Self::BIT_FIELDS, 16 | 32) if self.masks()[..3].iter().all(is_mask) => Ok(()),
            (Self::BIT_FIELDS, 16 | 32) => Err(ImageErrorKind::damaged("its colour masks are not runs of bits")),
            (4 | 5, _) => unsupported("a JPEG or a PNG inside it"),
            (11..=13, _) => unsupported("CMYK colour"),
            (kind, bits) => Err(ImageErrorKind::damaged(format!("it has compression {kind} with {bits} bits a pixel"))),
        }
    }

    fn field(&self, index: usize) -> Option<u32> {
        (4 * index < self.fields[Self::LENGTH] as usize).then(|| self.fields[index])
    }

    pub(super) fn size(&self) -> PixelSize {
        PixelSize::new(self.fields[Self::WIDTH], self.fields[Self::HEIGHT].cast_signed().unsigned_abs())
    }

    pub(super) fn bits_per_pixel(&self) -> u32 {
        self.fields[Self::DEPTH] >> 16
    }

    pub(super) fn has_runs(&self) -> bool {
        matches!(self.fields[Self::COMPRESSION], Self::RUNS_OF_BYTES | Self::RUNS_OF_NIBBLES)
    }

    /// The place in the file of the row that is `y` from the top, or the other way round.
    pub(super) fn place_of_row(&self, y: usize) -> usize {
        if self.fields[Self::HEIGHT].cast_signed() < 0 { y } else { self.size().height as usize - 1 - y }
    }

    /// Of red, green, blue and alpha. Bits that no mask declares are unused, even if the writer put alpha there.
    pub(super) fn masks(&self) -> [u32; 4] {
        let [red, green, blue] = match self.fields[Self::COMPRESSION] {
            // After a header that is too short for them, the masks follow in the same place.
            Self::BIT_FIELDS => [0, 1, 2].map(|nth| self.fields[Self::RED_MASK + nth]),
            _ if self.bits_per_pixel() == 16 => [0x7C00, 0x03E0, 0x001F],
            _ => [0xFF_0000, 0xFF00, 0xFF],
        };
        [red, green, blue, self.field(Self::ALPHA_MASK).unwrap_or(0) & !(red | green | blue)]
    }

    /// For a picture of up to 8 bits a pixel.
    pub(super) fn palette(&self, input: &mut ImageInput) -> io::Result<Palette> {
        let (length, most) = (self.fields[Self::LENGTH], 1 << self.bits_per_pixel());
        let count = Some(self.fields[Self::COLORS_USED] as usize).filter(|count| (1..most).contains(count));
        let entry_bytes = if length == Self::CORE_LENGTH { 3 } else { 4 };
        let mut entries = vec![0; count.unwrap_or(most) * entry_bytes];
        input.seek(SeekFrom::Start(Self::START as u64 + u64::from(length)))?;
        input.read_exact(&mut entries)?;
        let mut colors = entries.chunks_exact(entry_bytes).map(|entry| [entry[2], entry[1], entry[0]]);
        Ok(std::array::from_fn(|_| colors.next().unwrap_or_default()))
    }

    pub(super) fn icc_profile(&self, input: &mut ImageInput) -> Option<Vec<u8>> {
        let length = self.field(Self::PROFILE_LENGTH)? as usize;
        if self.fields[Self::COLOR_SPACE].to_be_bytes() != *b"MBED" || length > MAX_PROFILE_BYTES {
            return None;
        }
        let mut profile = vec![0; length];
        input.seek(SeekFrom::Start(Self::START as u64 + u64::from(self.fields[Self::PROFILE_OFFSET]))).ok()?;
        input.read_exact(&mut profile).ok().map(|()| profile)
    }
}
