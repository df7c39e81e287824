//! A quick look at a JPEG within a RAW file, which may just as well be the sensor's data.

use std::ops::Range;

use crate::decode::exif::bytes_at;
use crate::decode::input::ImageInput;
use crate::pixel_size::PixelSize;

pub(super) struct JpegHeader {
    pub(super) size: PixelSize,
    /// The position of the header of its EXIF directories.
    pub(super) exif: Option<u64>,
}

impl JpegHeader {
    /// `None` unless it is an ordinary picture of eight bits. Sensor data is lossless JPEG.
    pub(super) fn read(input: &mut ImageInput, place: &Range<u64>) -> Option<Self> {
        const MOST_SEGMENTS: usize = 256;
        if bytes_at(input, place.start, 2) != [0xFF, 0xD8] {
            return None;
        }
        let (mut at, mut exif) = (place.start + 2, None);
        for _ in 0..MOST_SEGMENTS {
            let segment = <[u8; 10]>::try_from(bytes_at(input, at, 10)).ok().filter(|_| at < place.end)?;
            let pair = |at: usize| u16::from_be_bytes([segment[at], segment[at + 1]]);
            match segment {
                [0xFF, 0xFF, ..] => at += 1,
                [0xFF, 0xC0..=0xC2, _, _, 8, ..] => {
                    return Some(Self { size: PixelSize::new(pair(7).into(), pair(5).into()), exif });
                }
                [0xFF, 0xC4 | 0xDB | 0xDD | 0xE0..=0xFE, _, _, name @ ..] => {
                    exif = exif.or((&name == b"Exif\0\0").then_some(at + 10));
                    at += 2 + u64::from(pair(2));
                }
                _ => return None,
            }
        }
        None
    }
}
