//! Telling a RAW file, and which kind. Most are TIFFs to look at, and a plain TIFF must not be taken for one.

use std::collections::VecDeque;

use crate::decode::exif::Directory;
use crate::decode::input::ImageInput;

pub(super) const SUBFILE_TYPE: u16 = 254;
pub(super) const COMPRESSION: u16 = 259;
pub(super) const PHOTOMETRIC_INTERPRETATION: u16 = 262;
pub(super) const JPEG_OFFSET: u16 = 513;
const IMAGE_WIDTH: u16 = 256;
const MAKE: u16 = 271;
const SUB_DIRECTORIES: u16 = 330;
const DNG_VERSION: u16 = 50706;

/// Directories may point to each other in a circle.
const MOST_DIRECTORIES: usize = 32;

#[derive(Clone, Copy)]
pub(super) enum Container {
    /// NEF, ARW, CR2, DNG, PEF, ORF, RW2 and most others.
    Directories,
    /// Canon's CR3, which is made of boxes as an MP4 is.
    Boxes,
    /// Fujifilm's RAF.
    Raf,
}

impl Container {
    pub(super) fn of(input: &mut ImageInput) -> Option<Self> {
        let start = input.start();
        let has = |at: usize, text: &[u8]| start.get(at..).is_some_and(|rest| rest.starts_with(text));
        let is_tiff = has(0, b"II*\0") || has(0, b"MM\0*");
        if has(4, b"ftypcrx ") {
            Some(Self::Boxes)
        } else if has(0, b"FUJIFILMCCD-RAW") {
            Some(Self::Raf)
        } else {
            // Olympus and Panasonic put their own number in the place of TIFF's, and a CR2 has a mark after it.
            let is_marked = [b"IIRO", b"IIRS", b"MMOR", b"IIU\0"].iter().any(|mark| has(0, *mark));
            (is_marked || is_tiff && (has(8, b"CR\x02\0") || is_raw_tiff(input))).then_some(Self::Directories)
        }
    }
}

fn is_raw_tiff(input: &mut ImageInput) -> bool {
    let Some(first) = Directory::first(input, 0) else { return false };
    // An editor copies a camera's tags to the TIFF that it exports, so a picture at full size decides the matter.
    let is_reduced = first.number(SUBFILE_TYPE).is_some_and(|kind| kind & 1 == 1);
    if !is_reduced && first.has(IMAGE_WIDTH) && !holds_sensor_data(&first) {
        return false;
    }
    // Sony's first directory only points to a JPEG, and the sensor's may lie past the end of a partial file.
    let is_only_a_pointer = first.has(MAKE) && first.has(JPEG_OFFSET) && !first.has(IMAGE_WIDTH);
    is_only_a_pointer || first.has(DNG_VERSION) || pictures(input, first).iter().any(holds_sensor_data)
}

pub(super) fn holds_sensor_data(directory: &Directory) -> bool {
    const COLOR_FILTER_ARRAY: u64 = 32803;
    const LINEAR_RAW: u64 = 34892;
    /// Those of Kodak, Sony, Epson, Samsung, Nikon and Pentax.
    const MAKERS_COMPRESSIONS: [u64; 8] = [262, 65000, 32767, 32769, 32770, 32772, 34713, 65535];
    matches!(directory.number(PHOTOMETRIC_INTERPRETATION), Some(COLOR_FILTER_ARRAY | LINEAR_RAW))
        || directory.number(COMPRESSION).is_some_and(|compression| MAKERS_COMPRESSIONS.contains(&compression))
}

/// `first`, the directories that follow it, and those below any of them.
pub(super) fn pictures(input: &mut ImageInput, first: Directory) -> Vec<Directory> {
    let (mut found, mut waiting) = (Vec::new(), VecDeque::from([first]));
    while found.len() < MOST_DIRECTORIES
        && let Some(directory) = waiting.pop_front()
    {
        waiting.extend(directory.children(input, SUB_DIRECTORIES));
        waiting.extend(directory.next(input));
        found.push(directory);
    }
    found
}
