//! Writing the directories of TIFF, EXIF and RAW files, and damaging files.

use super::support::{bytes, fill, fit};
use crate::{ImageErrorKind, ImageInfo};

#[derive(Clone)]
pub(super) enum Value {
    Short(u16),
    Long(u32),
    Bytes(Vec<u8>),
    Text(&'static str),
    /// The offset of these bytes.
    Data(Vec<u8>),
    /// The offsets of these directories.
    Children(Vec<Tags>),
}

pub(super) type Tags = Vec<(u16, Value)>;

/// `header`, which starts with the order of bytes, then room for the first offset and a chain of directories.
pub(super) fn structure(header: [u8; 4], chain: &[Tags]) -> Vec<u8> {
    let mut writer = Writer { file: [&header[..], &[0; 12]].concat(), is_big_endian: header[0] == b'M' };
    let mut link = 4;
    for tags in chain {
        let start = writer.directory(tags);
        writer.set(link, start);
        link = start + 2 + 12 * tags.len();
    }
    writer.file
}

pub(super) struct Writer {
    pub(super) file: Vec<u8>,
    pub(super) is_big_endian: bool,
}

impl Writer {
    /// Appends a directory and then its data, and returns its offset.
    pub(super) fn directory(&mut self, tags: &Tags) -> usize {
        let mut tags = tags.clone();
        tags.sort_by_key(|&(tag, _)| tag);
        let start = self.append(&[self.number(tags.len(), 2), vec![0; 12 * tags.len() + 4]].concat());
        for (nth, (tag, value)) in tags.into_iter().enumerate() {
            let (kind, unit, mut bytes) = match value {
                Value::Short(number) => (3, 2, self.number(number.into(), 2)),
                Value::Long(number) => (4, 4, self.number(number as usize, 4)),
                Value::Bytes(bytes) => (7, 1, bytes),
                Value::Text(text) => (2, 1, [text.as_bytes(), &[0]].concat()),
                Value::Data(bytes) => {
                    let offset = self.append(&bytes);
                    (4, 4, self.number(offset, 4))
                }
                Value::Children(children) => {
                    let offsets: Vec<_> = children.iter().map(|child| self.directory(child)).collect();
                    (4, 4, offsets.into_iter().flat_map(|offset| self.number(offset, 4)).collect())
                }
            };
            let count = bytes.len() / unit;
            if bytes.len() > 4 {
                let offset = self.append(&bytes);
                bytes = self.number(offset, 4);
            }
            let entry = [self.number(tag.into(), 2), self.number(kind, 2), self.number(count, 4), bytes].concat();
            self.file[start + 2 + 12 * nth..][..entry.len()].copy_from_slice(&entry);
        }
        start
    }

    fn append(&mut self, bytes: &[u8]) -> usize {
        self.file.extend(bytes);
        self.file.len() - bytes.len()
    }

    fn set(&mut self, at: usize, number: usize) {
        let bytes = self.number(number, 4);
        self.file[at..at + 4].copy_from_slice(&bytes);
    }

    fn number(&self, number: usize, length: usize) -> Vec<u8> {
        let bytes = (number as u32).to_le_bytes().into_iter().take(length);
        if self.is_big_endian { bytes.rev().collect() } else { bytes.collect() }
    }
}

pub(super) const TAKEN: &str = "2021-07-24 14:23:06";

/// The tag of an EXIF directory with the date [`TAKEN`], and with `more`.
pub(super) fn dated(more: Tags) -> (u16, Value) {
    (0x8769, Value::Children(vec![[vec![(0x9003, Value::Text("2021:07:24 14:23:06"))], more].concat()]))
}

/// The tags of one strip of one colour.
pub(super) fn plain_rgb(width: u16, height: u16, color: [u8; 3]) -> Tags {
    let pixels = color.repeat(usize::from(width) * usize::from(height));
    let shorts = [(256, width), (257, height), (258, 8), (259, 1), (262, 2), (277, 3), (278, height)];
    let strip = [(279, Value::Long(pixels.len() as u32)), (273, Value::Data(pixels))];
    shorts.map(|(tag, number)| (tag, Value::Short(number))).into_iter().chain(strip).collect()
}

/// Cuts `file` short and changes its bytes. The result may be a picture or an error, but not a panic.
pub(super) fn assert_damage_is_survived(file: &[u8]) {
    let (mut random, mut errors) = (fastrand::Rng::with_seed(file.len() as u64), 0);
    for round in 0..300 {
        let mut file = file.to_vec();
        if round % 4 == 0 {
            file.truncate(random.usize(..file.len()) >> (round % 3 * 2));
        } else {
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..file.len()) >> (round % 3 * 2);
                file[at] = [0, 0xFF, b'9', random.u8(..)][random.usize(..4)];
            }
        }
        let request = if round % 2 == 0 { fit(bytes(&file), 24) } else { fill(bytes(&file), 200, 90) };
        for error in
            [request.decode_blocking().err(), ImageInfo::read_blocking(bytes(&file)).err()].into_iter().flatten()
        {
            assert!(!matches!(error.kind(), ImageErrorKind::Panicked(_)), "round {round}: {error}");
            errors += 1;
        }
    }
    assert!(errors > 0);
}
