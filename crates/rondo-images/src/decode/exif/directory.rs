//! One directory of tags. Cameras bend the format in ways that the `tiff` crate refuses, so this asks for very little.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

/// No camera writes more, and so a wrong offset costs little.
const MOST_ENTRIES: u64 = 1024;

/// Up to `length` bytes from `start` on. What cannot be read counts as the end of the file.
pub(in crate::decode) fn bytes_at(file: &mut (impl Read + Seek), start: u64, length: u64) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(length.min(1024) as usize);
    _ = file.seek(SeekFrom::Start(start)).and_then(|_| file.take(length).read_to_end(&mut bytes));
    bytes
}

/// How to read a directory's numbers.
#[derive(Clone, Copy)]
struct Convention {
    is_big_endian: bool,
    /// The bytes of an offset: four, or eight in a BigTIFF.
    word: usize,
    /// The position from which offsets count.
    base: u64,
}

impl Convention {
    fn number(self, bytes: &[u8]) -> u64 {
        let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) }
    }

    fn with_order(self, mark: &[u8]) -> Option<Self> {
        matches!(mark, b"II" | b"MM").then(|| Self { is_big_endian: mark == b"MM", ..self })
    }

    fn read(self, file: &mut (impl Read + Seek), position: u64) -> Option<Directory> {
        let count_length = if self.word == 8 { 8 } else { 2 };
        let count = Some(self.number(&bytes_at(file, position, count_length))).filter(|&count| count > 0)?;
        let length = count.min(MOST_ENTRIES) * (4 + 2 * self.word as u64);
        let start = position.checked_add(count_length)?;
        let mut entries = Vec::with_capacity(length as usize + self.word);
        file.take(length + self.word as u64).read_to_end(&mut entries).ok()?;
        let next = self.number(&entries.split_off(entries.len().min(length as usize)));
        Some(Directory { convention: self, position, start, entries, next })
    }
}

pub(in crate::decode) struct Directory {
    convention: Convention,
    #[cfg_attr(not(feature = "raw"), expect(dead_code, reason = "only a RAW file has its picture past the first"))]
    pub(in crate::decode) position: u64,
    /// The position of the first entry.
    start: u64,
    entries: Vec<u8>,
    next: u64,
}

/// A tag's values.
struct Entry<'a> {
    /// The bytes of each.
    unit: usize,
    place: Range<u64>,
    /// If they are so short that the directory holds them.
    inline: Option<&'a [u8]>,
}

impl Directory {
    /// The tag that points to the directory of a photo's settings.
    pub(in crate::decode) const EXIF: u16 = 0x8769;

    /// The first directory of the structure whose header is at `base`.
    pub(in crate::decode) fn first(file: &mut (impl Read + Seek), base: u64) -> Option<Self> {
        const BIG_TIFF: u64 = 43;
        let header = bytes_at(file, base, 16);
        let convention = Convention { is_big_endian: false, word: 4, base }.with_order(header.get(..2)?)?;
        let word = if convention.number(header.get(2..4)?) == BIG_TIFF { 8 } else { 4 };
        let offset = convention.number(header.get(word..2 * word)?);
        Convention { word, ..convention }.read(file, base.checked_add(offset)?)
    }

    /// The directory that follows in the chain.
    pub(in crate::decode) fn next(&self, file: &mut (impl Read + Seek)) -> Option<Self> {
        self.at_offset(file, self.next)
    }

    /// The directories that a tag points to, or the one that it holds as plain bytes.
    pub(in crate::decode) fn children(&self, file: &mut (impl Read + Seek), tag: u16) -> Vec<Self> {
        const MOST_CHILDREN: usize = 16;
        match self.entry(tag) {
            Some(Entry { unit: 1, place, .. }) => Vec::from_iter(self.convention.read(file, place.start)),
            _ => self.numbers(file, tag, MOST_CHILDREN).into_iter().filter_map(|at| self.at_offset(file, at)).collect(),
        }
    }

    /// A directory with no header of the usual kind, as in a maker's note. `mark` may state its order of bytes, and
    /// `base` where its offsets count from; otherwise they are as in this one.
    #[cfg(feature = "raw")]
    pub(in crate::decode) fn bare(
        &self,
        file: &mut (impl Read + Seek),
        position: u64,
        mark: &[u8],
        base: Option<u64>,
    ) -> Option<Self> {
        let convention = Convention { base: base.unwrap_or(self.convention.base), ..self.convention };
        convention.with_order(mark).unwrap_or(convention).read(file, position)
    }

    pub(in crate::decode) fn has(&self, tag: u16) -> bool {
        self.entry(tag).is_some()
    }

    /// A tag's one whole number.
    pub(in crate::decode) fn number(&self, tag: u16) -> Option<u64> {
        let entry = self.entry(tag)?;
        Some(self.convention.number(entry.inline?.get(..entry.unit)?))
    }

    /// The first of a tag's whole numbers.
    pub(in crate::decode) fn numbers(&self, file: &mut (impl Read + Seek), tag: u16, most: usize) -> Vec<u64> {
        let unit = self.entry(tag).map_or(1, |entry| entry.unit);
        self.bytes(file, tag, most * unit).chunks_exact(unit).map(|bytes| self.convention.number(bytes)).collect()
    }

    /// The first bytes of a tag's values, such as a text.
    pub(in crate::decode) fn bytes(&self, file: &mut (impl Read + Seek), tag: u16, most: usize) -> Vec<u8> {
        match self.entry(tag) {
            Some(Entry { inline: Some(bytes), .. }) => bytes[..bytes.len().min(most)].to_vec(),
            Some(Entry { place, .. }) => bytes_at(file, place.start, (place.end - place.start).min(most as u64)),
            None => Vec::new(),
        }
    }

    /// Where in the file a tag's values lie.
    #[cfg(feature = "raw")]
    pub(in crate::decode) fn place(&self, tag: u16) -> Option<Range<u64>> {
        Some(self.entry(tag)?.place)
    }

    /// The part of the file whose offset and length two tags hold.
    #[cfg(feature = "raw")]
    pub(in crate::decode) fn span(&self, offset_tag: u16, length_tag: u16) -> Option<Range<u64>> {
        let start = self.convention.base.checked_add(self.number(offset_tag)?)?;
        Some(start..start.checked_add(self.number(length_tag)?)?)
    }

    fn at_offset(&self, file: &mut (impl Read + Seek), offset: u64) -> Option<Self> {
        self.convention.read(file, self.convention.base.checked_add(offset).filter(|_| offset > 0)?)
    }

    /// An entry is its tag and its type in two bytes each, then a word for the count and one for the value.
    fn entry(&self, tag: u16) -> Option<Entry<'_>> {
        let (Convention { word, base, .. }, number) = (self.convention, |bytes| self.convention.number(bytes));
        let mut entries = self.entries.chunks_exact(4 + 2 * word).enumerate();
        let (nth, entry) = entries.find(|(_, entry)| number(&entry[..2]) == u64::from(tag))?;
        let unit = match number(&entry[2..4]) {
            1 | 2 | 6 | 7 => 1,
            3 | 8 => 2,
            4 | 9 | 11 | 13 => 4,
            5 | 10 | 12 | 16..=18 => 8,
            _ => return None,
        };
        let (length, value) = (number(&entry[4..4 + word]).checked_mul(unit as u64)?, &entry[4 + word..]);
        let inline = usize::try_from(length).ok().and_then(|length| value.get(..length));
        let start = match inline {
            Some(_) => self.start + (nth * entry.len() + 4 + word) as u64,
            None => base.checked_add(number(value))?,
        };
        Some(Entry { unit, place: start..start.checked_add(length)?, inline })
    }
}
