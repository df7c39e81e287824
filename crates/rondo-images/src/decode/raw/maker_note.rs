//! The previews that makers keep in their own part of the EXIF data.

use std::ops::Range;

use crate::decode::exif::{Directory, bytes_at};
use crate::decode::input::ImageInput;

const MAKER_NOTE: u16 = 0x927C;
/// Where a DNG from a Pentax or Samsung has the same.
const DNG_PRIVATE_DATA: u16 = 0xC634;

/// The parts of the file that the note of `first` says are JPEGs.
pub(super) fn jpegs(input: &mut ImageInput, first: &Directory) -> Vec<Range<u64>> {
    let in_exif = first.children(input, Directory::EXIF).into_iter().filter_map(|exif| exif.place(MAKER_NOTE));
    let notes: Vec<_> = in_exif.chain(first.place(DNG_PRIVATE_DATA)).collect();
    notes.into_iter().filter_map(|note| read(input, first, note.start)).flatten().flatten().collect()
}

/// A note starts with its maker's name. Its offsets count from the start of the file or from its own.
fn read(input: &mut ImageInput, outer: &Directory, start: u64) -> Option<Vec<Option<Range<u64>>>> {
    const NIKON_PREVIEW: u16 = 0x0011;
    let head = <[u8; 16]>::try_from(bytes_at(input, start, 16)).ok()?;
    let is = |name: &[u8]| head.starts_with(name);
    let mut directory = |offset: u64, mark: &[u8], base| outer.bare(input, start + offset, mark, base);
    Some(if is(b"Nikon\0\x02") {
        let previews = Directory::first(input, start + 10)?.children(input, NIKON_PREVIEW);
        previews.iter().map(|preview| preview.span(0x0201, 0x0202)).collect()
    } else if is(b"OLYMPUS\0") {
        olympus(&directory(12, &head[8..10], Some(start))?, input)
    } else if is(b"OM SYSTEM\0") {
        olympus(&directory(16, &head[12..14], Some(start))?, input)
    } else if is(b"OLYMP\0") || is(b"EPSON\0") {
        olympus(&directory(8, &[], None)?, input)
    } else if is(b"AOC\0") {
        pentax(&directory(6, &head[4..6], None)?)
    } else if is(b"PENTAX \0") || is(b"SAMSUNG\0") {
        pentax(&directory(10, &head[8..10], Some(start))?)
    } else if is(b"RICOH\0") {
        pentax(&directory(8, &head[6..8], Some(start))?)
    } else {
        return None;
    })
}

fn olympus(note: &Directory, input: &mut ImageInput) -> Vec<Option<Range<u64>>> {
    const THUMBNAIL: u16 = 0x0100;
    const PREVIEW: u16 = 0x0280;
    const CAMERA_SETTINGS: u16 = 0x2020;
    let in_settings = note.children(input, CAMERA_SETTINGS).first().and_then(|settings| settings.span(0x0101, 0x0102));
    vec![in_settings, note.place(THUMBNAIL), note.place(PREVIEW), note.span(0x0088, 0x0089), note.span(0x1036, 0x1037)]
}

fn pentax(note: &Directory) -> Vec<Option<Range<u64>>> {
    vec![note.span(0x0004, 0x0003)]
}
