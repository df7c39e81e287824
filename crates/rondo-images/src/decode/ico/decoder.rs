//! Choosing an icon's entry, and decoding it.

use super::{ENTRY_BYTES, HEADER_BYTES, masked};
use crate::decode::exif::bytes_at;
use crate::decode::plan::area;
use crate::decode::png::Png;
use crate::decode::preview_choice::smallest_sufficient;
use crate::decode::{DecodedImage, Decoding, ImageDecoder, ImageHeader, ImageInput};
use crate::error::ImageErrorKind;
use crate::format::ImageFormat;
use crate::pixel_size::PixelSize;

pub(in crate::decode) struct Ico;

#[derive(Clone, Copy)]
struct Entry {
    start: u64,
    size: PixelSize,
    coding: Coding,
}

/// In the order of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Coding {
    /// A bitmap of so many bits a pixel, and a mask.
    Masked(u16),
    Png,
}

impl ImageDecoder for Ico {
    fn format(&self) -> ImageFormat {
        ImageFormat::ICO
    }

    fn recognizes(&self, input: &mut ImageInput) -> bool {
        super::recognizes(input)
    }

    fn decode(&self, mut input: ImageInput, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        let (largest, entries) = read_entries(&mut input)?;
        let wanted = decoding.scaled_size(largest.size)?;
        // An entry with fewer colours is there for an old screen.
        let as_deep = entries.into_iter().filter(|entry| entry.coding >= largest.coding.min(Coding::Masked(32)));
        let entry = smallest_sufficient(as_deep, |entry| entry.size, largest.size, wanted).unwrap_or(largest);
        let data = input.section(entry.start..u64::MAX)?;
        let decoded = match entry.coding {
            Coding::Png => Png.decode(data, decoding)?,
            Coding::Masked(depth) => {
                decoding.reserve(entry.size, area(entry.size).saturating_mul(masked::BYTES_PER_PIXEL))?;
                decoding.finish(&masked::decode(data, entry.size, depth)?)?
            }
        };
        Ok(decoded.standing_for(largest.size))
    }

    fn header(&self, mut input: ImageInput) -> Result<ImageHeader, ImageErrorKind> {
        Ok(ImageHeader::new(read_entries(&mut input)?.0.size))
    }
}

/// The largest, and all of them with the deepest first.
fn read_entries(input: &mut ImageInput) -> Result<(Entry, Vec<Entry>), ImageErrorKind> {
    let (count, length) = (input.start().get(4).copied().unwrap_or(0), input.length()?);
    let directory = bytes_at(input, HEADER_BYTES as u64, u64::from(count) * ENTRY_BYTES as u64);
    let starts = directory.as_chunks::<4>().0.chunks_exact(4).map(|entry| u64::from(u32::from_le_bytes(entry[3])));
    let is_cut_short = starts.clone().all(|start| start + Entry::HEAD_BYTES > length);
    let mut entries: Vec<_> = starts.filter_map(|start| Entry::read(input, start)).collect();
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.coding));
    match entries.iter().max_by_key(|entry| (area(entry.size), entry.coding)) {
        Some(&largest) => Ok((largest, entries)),
        None if is_cut_short => Err(ImageErrorKind::Truncated),
        None => Err(ImageErrorKind::damaged("none of its entries is a bitmap or a PNG")),
    }
}

impl Entry {
    const HEAD_BYTES: u64 = 24;

    /// The directory has one byte for each side and is often wrong about the depth, so this asks the data itself.
    fn read(input: &mut ImageInput, start: u64) -> Option<Self> {
        let head = <[[u8; 4]; 6]>::try_from(bytes_at(input, start, Self::HEAD_BYTES).as_chunks().0).ok()?;
        let (size, coding) = match head {
            [[0x89, b'P', b'N', b'G'], .., width, height] => {
                (PixelSize::new(u32::from_be_bytes(width), u32::from_be_bytes(height)), Coding::Png)
            }
            // The height counts the mask too.
            [[40 | 108 | 124, 0, 0, 0], width, height, [_, _, depth @ (1 | 2 | 4 | 8 | 16 | 24 | 32), 0], ..] => (
                PixelSize::new(u32::from_le_bytes(width), u32::from_le_bytes(height) / 2),
                Coding::Masked(depth.into()),
            ),
            _ => return None,
        };
        (area(size) > 0).then_some(Self { start, size, coding })
    }
}
