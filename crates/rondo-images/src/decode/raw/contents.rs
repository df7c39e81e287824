//! Finding the previews of a RAW file, and which way is up.

use std::ops::Range;

use super::container::{self, COMPRESSION, Container, JPEG_OFFSET, PHOTOMETRIC_INTERPRETATION, SUBFILE_TYPE};
use super::jpeg_header::JpegHeader;
use super::maker_note;
use crate::decode::exif::{Directory, bytes_at};
use crate::decode::input::ImageInput;
use crate::decode::orientation::Orientation;
use crate::decode::plan::area;
use crate::error::ImageErrorKind;
use crate::pixel_size::PixelSize;

const ORIENTATION: u16 = 274;
const JPEG_LENGTH: u16 = 514;
/// The tags of the offsets and the lengths.
const STRIPS: (u16, u16) = (273, 279);
const TILES: (u16, u16) = (324, 325);

pub(super) struct Preview {
    /// As it is stored.
    pub(super) size: PixelSize,
    pub(super) data: Data,
}

pub(super) enum Data {
    Jpeg(Range<u64>),
    /// Strips or tiles, which the directory at this position describes.
    Tiff(u64),
}

#[derive(Default)]
pub(super) struct Contents {
    /// Those that are whole.
    pub(super) previews: Vec<Preview>,
    pub(super) orientation: Orientation,
    /// The positions of the headers of directories that may hold the date.
    pub(super) metadata: Vec<u64>,
    length: u64,
    /// Whether something lies past the end of the file.
    pub(super) is_cut_short: bool,
}

impl Contents {
    pub(super) fn read(input: &mut ImageInput) -> Result<Self, ImageErrorKind> {
        let mut this = Self { length: input.length()?, ..Self::default() };
        match Container::of(input).ok_or(ImageErrorKind::UnknownFormat)? {
            Container::Directories => this.read_directories(input),
            Container::Boxes => this.read_boxes(input, 0..this.length, 0),
            Container::Raf => this.read_raf(input),
        }
        this.previews.retain(|preview| area(preview.size) > 0);
        Ok(this)
    }

    fn read_directories(&mut self, input: &mut ImageInput) {
        /// Panasonic's JPEGs are the values of these tags.
        const WHOLE_JPEGS: [u16; 2] = [0x002E, 0x0127];
        let Some(first) = self.read_metadata(input, 0) else { return self.is_cut_short = true };
        for place in WHOLE_JPEGS.into_iter().filter_map(|tag| first.place(tag)) {
            if let Some(exif) = self.add_jpeg(input, place).and_then(|jpeg| jpeg.exif) {
                self.metadata.push(exif);
                self.add_thumbnail(input, exif);
            }
        }
        maker_note::jpegs(input, &first).into_iter().for_each(|place| _ = self.add_jpeg(input, place));
        for directory in container::pictures(input, first) {
            if let Some(place) = directory.span(JPEG_OFFSET, JPEG_LENGTH) {
                self.add_jpeg(input, place);
            } else if is_for_viewing(&directory)
                && directory.span(STRIPS.0, STRIPS.1).and_then(|strip| self.add_jpeg(input, strip)).is_none()
            {
                self.add_chunks(input, &directory);
            }
        }
    }

    fn read_raf(&mut self, input: &mut ImageInput) {
        const JPEG_PLACE: u64 = 84;
        let [start, length] = [0, 4].map(|offset| number_at(input, JPEG_PLACE + offset, 4));
        self.is_cut_short = self.length < JPEG_PLACE + 8;
        if let Some(exif) = self.add_jpeg(input, start..start + length).and_then(|jpeg| jpeg.exif) {
            self.read_metadata(input, exif);
            self.add_thumbnail(input, exif);
        }
    }

    /// A CR3 has a thumbnail and a preview in boxes of their own, and a JPEG at full size as its first track.
    fn read_boxes(&mut self, input: &mut ImageInput, within: Range<u64>, depth: usize) {
        const MOST_BOXES: usize = 16;
        const CANON: [u8; 4] = [0x85, 0xC0, 0xB6, 0x87];
        const PREVIEW: [u8; 4] = [0xEA, 0xF4, 0x2B, 0x5E];
        let (mut at, mut sample_length) = (within.start, 0);
        for _ in 0..MOST_BOXES {
            let (length, name) = (number_at(input, at, 4), bytes_at(input, at + 4, 4));
            // The media data, which may have a length of 64 bits, comes after all that is needed.
            if length < 8 || at >= within.end {
                return;
            }
            let (body, end) = (at + 8, at + length);
            self.is_cut_short |= end > self.length;
            match (&name[..], depth) {
                (b"moov", 0) | (b"trak", 1) | (b"mdia", 2) | (b"minf", 3) | (b"stbl", 4) => {
                    self.read_boxes(input, body..end, depth + 1);
                }
                (b"uuid", 0 | 1) => match bytes_at(input, body, 4) {
                    id if id == CANON => self.read_boxes(input, body + 16..end, 2),
                    id if id == PREVIEW => self.read_boxes(input, body + 24..end, 2),
                    _ => {}
                },
                (b"CMT1", _) => _ = self.read_metadata(input, body),
                (b"CMT2", _) => self.metadata.push(body),
                (b"THMB" | b"PRVW", _) => _ = self.add_jpeg(input, body + 16..end),
                // One length for all samples, or else zero and then that of each.
                (b"stsz", _) => {
                    sample_length =
                        [4, 12].map(|at| number_at(input, body + at, 4)).into_iter().find(|&n| n > 0).unwrap_or(0)
                }
                (b"co64", _) => {
                    let start = number_at(input, body + 8, 8);
                    self.add_jpeg(input, start..start.saturating_add(sample_length));
                }
                _ => {}
            }
            at = end;
        }
    }

    /// The way up is the file's. That in a preview's own EXIF data is often left at its default.
    fn read_metadata(&mut self, input: &mut ImageInput, base: u64) -> Option<Directory> {
        let first = Directory::first(input, base)?;
        self.orientation = first.number(ORIENTATION).map(|tag| Orientation::from_tag(tag as u16)).unwrap_or_default();
        self.metadata.push(base);
        Some(first)
    }

    /// The one in the EXIF data of a preview.
    fn add_thumbnail(&mut self, input: &mut ImageInput, exif: u64) {
        let second = Directory::first(input, exif).and_then(|first| first.next(input));
        if let Some(place) = second.and_then(|second| second.span(JPEG_OFFSET, JPEG_LENGTH)) {
            self.add_jpeg(input, place);
        }
    }

    fn add_jpeg(&mut self, input: &mut ImageInput, place: Range<u64>) -> Option<JpegHeader> {
        let is_whole = place.end <= self.length;
        self.is_cut_short |= !is_whole;
        let header = JpegHeader::read(input, &place)?;
        self.previews.extend(is_whole.then_some(Preview { size: header.size, data: Data::Jpeg(place) }));
        Some(header)
    }

    fn add_chunks(&mut self, input: &mut ImageInput, directory: &Directory) {
        const BITS_PER_SAMPLE: u16 = 258;
        const MOST_CHUNKS: usize = 1 << 16;
        let (offsets, lengths) = if directory.has(TILES.0) { TILES } else { STRIPS };
        let [offsets, lengths] = [offsets, lengths].map(|tag| directory.numbers(input, tag, MOST_CHUNKS));
        let Some(end) = offsets.iter().zip(lengths).map(|(offset, length)| offset.saturating_add(length)).max() else {
            return;
        };
        self.is_cut_short |= end > self.length;
        // Deeper samples are linear, and would look dark. The compressions are none, LZW, JPEG, Deflate and PackBits.
        let is_plain = directory.numbers(input, BITS_PER_SAMPLE, 1) == [8]
            && directory.has(PHOTOMETRIC_INTERPRETATION)
            && matches!(directory.number(COMPRESSION), None | Some(1 | 5 | 7 | 8 | 32773));
        let [width, height] = [256, 257].map(|tag| directory.number(tag).unwrap_or(0) as u32);
        let preview = Preview { size: PixelSize::new(width, height), data: Data::Tiff(directory.position) };
        self.previews.extend((is_plain && end <= self.length).then_some(preview));
    }
}

/// Besides the sensor's data, a DNG may hold masks, depth maps and gain maps.
fn is_for_viewing(directory: &Directory) -> bool {
    const GREY: u64 = 1;
    const RGB: u64 = 2;
    const Y_CB_CR: u64 = 6;
    let kind = directory.number(SUBFILE_TYPE).unwrap_or(0) & 0xFFFF;
    let colors = directory.number(PHOTOMETRIC_INTERPRETATION);
    matches!((kind, colors), (0..=2, None | Some(RGB | Y_CB_CR)) | (1, Some(GREY)))
        && !container::holds_sensor_data(directory)
}

/// Big-endian.
fn number_at(input: &mut ImageInput, at: u64, length: u64) -> u64 {
    bytes_at(input, at, length).into_iter().fold(0, |number, byte| number << 8 | u64::from(byte))
}
