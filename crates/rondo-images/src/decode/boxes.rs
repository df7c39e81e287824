//! The boxes of which ISO media files are made: HEIF, and the container of JPEG XL.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use super::input::ImageInput;
use crate::error::ImageErrorKind;

/// A box's name, and where its content lies.
type Found = ([u8; 4], Range<u64>);

/// Finds the first box at the top level that has one of these names, from `position` on.
pub(super) fn find(
    input: &mut ImageInput,
    names: &[&[u8; 4]],
    mut position: u64,
) -> Result<Option<Found>, ImageErrorKind> {
    let length = input.length()?;
    while position < length {
        let mut header = [[0; 4]; 2];
        go_to(input, position)?;
        input.read_exact(header.as_flattened_mut())?;
        let (header_bytes, size) = match u32::from_be_bytes(header[0]) {
            0 => (8, length - position),
            1 => {
                let mut size = [0; 8];
                input.read_exact(&mut size)?;
                (16, u64::from_be_bytes(size))
            }
            size => (8, size.into()),
        };
        if size < header_bytes {
            return Err(ImageErrorKind::damaged("a box is shorter than its header"));
        }
        let content = position + header_bytes..position.saturating_add(size);
        if names.contains(&&header[1]) {
            return Ok(Some((header[1], content)));
        }
        position = content.end;
    }
    if position > length { Err(ImageErrorKind::Truncated) } else { Ok(None) }
}

/// Appends these bytes of the file. It allocates no more than the file has.
pub(super) fn read(input: &mut ImageInput, bytes: Range<u64>, data: &mut Vec<u8>) -> Result<(), ImageErrorKind> {
    go_to(input, bytes.start)?;
    let count = bytes.end - bytes.start;
    match input.take(count).read_to_end(data)? as u64 {
        read if read < count => Err(ImageErrorKind::Truncated),
        _ => Ok(()),
    }
}

/// Both formats put the distance to the TIFF header before their EXIF data.
pub(super) fn exif_within(data: &[u8]) -> Option<&[u8]> {
    let (distance, rest) = data.split_first_chunk()?;
    rest.get(u32::from_be_bytes(*distance) as usize..)
}

/// Keeps what is buffered if the position is within it.
fn go_to(input: &mut ImageInput, position: u64) -> Result<(), ImageErrorKind> {
    match position.checked_signed_diff(input.stream_position()?) {
        Some(distance) if distance.unsigned_abs() < 1 << 20 => input.seek_relative(distance)?,
        _ if position > input.length()? => return Err(ImageErrorKind::Truncated),
        _ => _ = input.seek(SeekFrom::Start(position))?,
    }
    Ok(())
}
