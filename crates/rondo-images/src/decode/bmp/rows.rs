//! A BMP's uncompressed rows.

use std::io::{self, Read, Seek, SeekFrom};

use super::header::Header;
use crate::decode::input::ImageInput;

/// Rows are read about so many bytes at a time.
const BAND_BYTES: usize = 128 << 10;

/// They are counted from the top, although most files start with the bottom one.
pub(super) struct Rows<'a> {
    input: &'a mut ImageInput,
    header: &'a Header,
    stride: usize,
    height: usize,
    /// Some rows as the file has them, and the place there of the first.
    band: Vec<u8>,
    band_start: Option<usize>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(input: &'a mut ImageInput, header: &'a Header) -> Self {
        let size = header.size();
        let stride = 4 * (u64::from(size.width) * u64::from(header.bits_per_pixel())).div_ceil(32) as usize;
        Self { input, header, stride, height: size.height as usize, band: Vec::new(), band_start: None }
    }

    fn band_rows(&self) -> usize {
        BAND_BYTES.div_ceil(self.stride).min(self.height)
    }

    pub(super) fn band_bytes(&self) -> u64 {
        (self.band_rows() * self.stride) as u64
    }

    pub(super) fn get(&mut self, y: usize) -> io::Result<&[u8]> {
        let place = self.header.place_of_row(y);
        let start = place - place % self.band_rows();
        if self.band_start.replace(start) != Some(start) {
            self.band.resize(self.band_rows().min(self.height - start) * self.stride, 0);
            self.input
                .seek(SeekFrom::Start(u64::from(self.header.pixels_start) + start as u64 * self.stride as u64))?;
            self.input.read_exact(&mut self.band)?;
        }
        Ok(&self.band[(place - start) * self.stride..][..self.stride])
    }

    /// A row of 16 or 32 bits a pixel, as numbers.
    pub(super) fn get_words(&mut self, y: usize, words: &mut [u32]) -> io::Result<()> {
        let (bits, row, words) = (self.header.bits_per_pixel(), self.get(y)?, words.iter_mut());
        match bits {
            16 => words.zip(row.as_chunks().0).for_each(|(word, &bytes)| *word = u16::from_le_bytes(bytes).into()),
            _ => words.zip(row.as_chunks().0).for_each(|(word, &bytes)| *word = u32::from_le_bytes(bytes)),
        }
        Ok(())
    }
}
