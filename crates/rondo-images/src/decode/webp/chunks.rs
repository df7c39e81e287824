//! The chunks of a WebP file, and its decoder's errors.

use std::io::{self, Read};

use image_webp::DecodingError;

use crate::error::ImageErrorKind;

/// Where the chunks begin that the outermost one holds.
pub(super) const FIRST_CHUNK: u64 = 12;

/// A chunk's name and length. The whole file is one, which holds the others.
pub(super) fn read_chunk_header(input: &mut impl Read) -> io::Result<([u8; 4], u64)> {
    let mut header = [[0; 4]; 2];
    input.read_exact(header.as_flattened_mut())?;
    Ok((header[0], u32::from_le_bytes(header[1]).into()))
}

pub(super) fn cause(error: DecodingError) -> ImageErrorKind {
    match error {
        DecodingError::IoError(error) => error.into(),
        _ => ImageErrorKind::damaged(error),
    }
}
