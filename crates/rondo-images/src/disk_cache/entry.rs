//! The name and the bytes of one entry, in format version 1.
//!
//! | Bytes | Content, little-endian |
//! |---|---|
//! | 8 | `RONDOIMG` |
//! | 4 | The version |
//! | 4 | The CRC-32 of the name's two digests, the head and the body |
//! | 8 | The head's length |
//! | 8 | The body's length |
//!
//! The head and the body follow.

use std::fs::File;
use std::io::{self, Read, Write};

use bytemuck::Pod;

use crate::digest::Digest;

pub(super) const VERSION: u32 = 1;
const MAGIC: [u8; 8] = *b"RONDOIMG";
const HEADER_LENGTH: usize = 32;

/// Where an entry is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Name {
    /// Shared by all that `invalidate` removes together.
    pub(super) source: Digest,
    pub(super) variant: Digest,
}

impl Name {
    pub(super) fn file_name(self) -> String {
        format!("{}-{}", self.source, self.variant)
    }

    pub(super) fn is_file_name(name: &str) -> bool {
        name.split_once('-').is_some_and(|(source, variant)| is_hexadecimal(source, 32) && is_hexadecimal(variant, 32))
    }
}

pub(super) fn is_hexadecimal(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

/// What was read. The body has the type in which it is used, which spares a copy.
pub(crate) struct Entry<T> {
    pub(crate) head: Vec<u8>,
    pub(crate) body: Vec<T>,
}

pub(super) fn length(head: &[u8], body: &[u8]) -> u64 {
    (HEADER_LENGTH + head.len() + body.len()) as u64
}

fn header(name: Name, head: &[u8], body: &[u8]) -> Vec<u8> {
    let mut checksum = crc32fast::Hasher::new();
    for part in [&name.source.to_bytes(), &name.variant.to_bytes(), head, body] {
        checksum.update(part);
    }
    let [head_length, body_length] = [head, body].map(|part| (part.len() as u64).to_le_bytes());
    [&MAGIC[..], &VERSION.to_le_bytes(), &checksum.finalize().to_le_bytes(), &head_length, &body_length].concat()
}

pub(super) fn write(mut file: File, name: Name, head: &[u8], body: &[u8]) -> io::Result<File> {
    file.write_all(&[&header(name, head, body), head].concat())?;
    file.write_all(body)?;
    Ok(file)
}

/// The entry, if it is whole, of this version, and was written under this name.
pub(super) fn read<T: Pod>(mut file: &File, name: Name) -> Option<Entry<T>> {
    let mut stated = [0; HEADER_LENGTH];
    file.read_exact(&mut stated).ok()?;
    let length_at = |at: usize| usize::try_from(u64::from_le_bytes(*stated[at..].first_chunk()?)).ok();
    let (head_length, body_length) = (length_at(16)?, length_at(24)?);
    // Before anything is allocated, since a damaged length can be any number.
    if head_length.checked_add(body_length)?.checked_add(HEADER_LENGTH)? as u64 != file.metadata().ok()?.len() {
        return None;
    }
    let (mut head, mut body) = (vec![0; head_length], vec![T::zeroed(); body_length / size_of::<T>()]);
    file.read_exact(&mut head).ok()?;
    file.read_exact(bytemuck::cast_slice_mut(&mut body)).ok()?;
    (header(name, &head, bytemuck::cast_slice(&body)) == stated).then_some(Entry { head, body })
}

pub(super) fn is_of_another_version(mut file: File) -> bool {
    let mut start = [0; 12];
    file.read_exact(&mut start).is_ok() && start[..8] == MAGIC && start[8..] != VERSION.to_le_bytes()
}
