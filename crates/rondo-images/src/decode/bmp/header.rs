//! What the `image` crate does not tell of a BMP's header.

use std::io::{self, Read, Seek, SeekFrom};

use crate::decode::input::ImageInput;
use crate::decode::plan::MAX_PROFILE_BYTES;

/// The header's fields, as far as those of version 5. An earlier version has only the first [`Self::LENGTH`] bytes.
pub(super) struct Header {
    pub(super) pixels_start: u32,
    fields: [u32; 31],
}

impl Header {
    const START: usize = 14;
    // Indices of fields.
    const LENGTH: usize = 0;
    const HEIGHT: usize = 2;
    const DEPTH: usize = 3;
    const COMPRESSION: usize = 4;
    const RED_MASK: usize = 10;
    const ALPHA_MASK: usize = 13;
    const COLOR_SPACE: usize = 14;
    const PROFILE_OFFSET: usize = 28;
    const PROFILE_LENGTH: usize = 29;

    pub(super) fn read(input: &mut ImageInput) -> io::Result<Self> {
        let mut bytes = Vec::new();
        input.take((Self::START + size_of::<[u32; 31]>()) as u64).read_to_end(&mut bytes)?;
        let word =
            |at: usize| bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |&word| u32::from_le_bytes(word));
        Ok(Self { pixels_start: word(Self::START - 4), fields: std::array::from_fn(|nth| word(Self::START + 4 * nth)) })
    }

    fn field(&self, index: usize) -> Option<u32> {
        (4 * index < self.fields[Self::LENGTH] as usize).then(|| self.fields[index])
    }

    /// `None` for the short header of OS/2, whose fields lie elsewhere.
    pub(super) fn bits_per_pixel(&self) -> Option<u32> {
        self.field(Self::DEPTH).map(|planes_and_bits| planes_and_bits >> 16)
    }

    pub(super) fn is_top_down(&self) -> bool {
        self.fields[Self::HEIGHT].cast_signed() < 0
    }

    /// Of red, green, blue and alpha. Bits that no mask declares are unused, even if the writer put alpha there.
    pub(super) fn masks(&self) -> [u32; 4] {
        const BIT_FIELDS: u32 = 3;
        let is_short = self.bits_per_pixel() == Some(16);
        let [red, green, blue] = match self.fields[Self::COMPRESSION] {
            // After a header that is too short for them, the masks follow in the same place.
            BIT_FIELDS => [0, 1, 2].map(|nth| self.fields[Self::RED_MASK + nth]),
            _ if is_short => [0x7C00, 0x03E0, 0x001F],
            _ => [0xFF_0000, 0xFF00, 0xFF],
        };
        [red, green, blue, self.field(Self::ALPHA_MASK).unwrap_or(0) & !(red | green | blue)]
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
