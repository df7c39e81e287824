//! How the files of optional formats begin. This is known without their features, so that an error can name those.

use super::input::ImageInput;

pub(super) fn is_avif(input: &mut ImageInput) -> bool {
    brands(input.start()).any(|brand| matches!(brand, b"avif" | b"avis"))
}

/// AVIF has the general brands too, and is asked about first.
pub(super) fn is_heic(input: &mut ImageInput) -> bool {
    brands(input.start())
        .any(|brand| matches!(brand, b"heic" | b"heix" | b"heim" | b"heis" | b"hevc" | b"hevx" | b"mif1" | b"msf1"))
}

pub(super) fn is_gif(input: &mut ImageInput) -> bool {
    matches!(input.start().first_chunk(), Some(b"GIF87a" | b"GIF89a"))
}

pub(super) fn is_webp(input: &mut ImageInput) -> bool {
    input.start().starts_with(b"RIFF") && input.start().get(8..12) == Some(b"WEBP")
}

pub(super) fn is_bmp(input: &mut ImageInput) -> bool {
    input.start().starts_with(b"BM")
}

pub(super) fn is_tiff(input: &mut ImageInput) -> bool {
    matches!(input.start().first_chunk(), Some(b"II*\0" | b"MM\0*" | b"II+\0" | b"MM\0+"))
}

pub(super) fn is_jpeg_xl(input: &mut ImageInput) -> bool {
    matches!(input.start(), [0xFF, 0x0A, ..] | [0, 0, 0, 12, b'J', b'X', b'L', b' ', 0x0D, 0x0A, 0x87, 0x0A, ..])
}

/// The standards that a file of ISO boxes claims to follow. Its minor version is among them, which does no harm.
fn brands(start: &[u8]) -> impl Iterator<Item = &[u8; 4]> {
    let (words, count) = match start.as_chunks().0 {
        [length, [b'f', b't', b'y', b'p'], words @ ..] => (words, u32::from_be_bytes(*length).saturating_sub(8) / 4),
        _ => (&[][..], 0),
    };
    words.iter().take(count as usize)
}
