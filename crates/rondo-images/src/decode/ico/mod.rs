//! Windows icons and cursors, which hold one picture at several sizes and depths.

#[cfg(feature = "ico")]
mod decoder;
#[cfg(feature = "ico")]
mod masked;

#[cfg(feature = "ico")]
pub(super) use self::decoder::Ico;
use super::input::ImageInput;

const HEADER_BYTES: usize = 6;
const ENTRY_BYTES: usize = 16;

/// Much else starts with a few zeros, so the first entry's data must also lie soon after the directory.
pub(super) fn recognizes(input: &mut ImageInput) -> bool {
    let [0, 0, 1 | 2, 0, count @ 1..=255, 0, ref entry @ ..] = *input.start() else { return false };
    let offset = entry.get(12..).and_then(<[u8]>::first_chunk).map(|&bytes| u32::from_le_bytes(bytes) as usize);
    offset.is_some_and(|offset| (HEADER_BYTES + usize::from(count) * ENTRY_BYTES..1 << 26).contains(&offset))
}
