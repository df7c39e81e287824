//! The bytes that decoders read.

use std::any::Any;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use super::hints::DecodeHints;
use crate::cancellation::Cancellation;

const START_BYTES: u64 = 4096;

pub(crate) trait ReadSeek: Read + Seek + Send + Any {}

impl<T: Read + Seek + Send + Any> ReadSeek for T {}

/// The buffered content of the file that an [`ImageDecoder`](crate::ImageDecoder) reads.
///
/// Reading fails once the load has been cancelled, which stops any decoder that reads as it goes.
pub struct ImageInput {
    reader: BufReader<Cancellable>,
    start: Vec<u8>,
    has_moved: bool,
    /// For a file that is likely to be decoded again.
    pub(super) hints: Option<DecodeHints>,
}

pub(super) fn open(reader: Box<dyn ReadSeek>, cancellation: &Cancellation) -> io::Result<ImageInput> {
    let reader = BufReader::with_capacity(32 << 10, Cancellable { reader, cancellation: cancellation.clone() });
    let mut input =
        ImageInput { reader, start: Vec::with_capacity(START_BYTES as usize), has_moved: false, hints: None };
    input.reader.rewind()?;
    input.reader.by_ref().take(START_BYTES).read_to_end(&mut input.start)?;
    input.reader.seek_relative(-(input.start.len() as i64))?;
    Ok(input)
}

impl ImageInput {
    /// Returns the first 4,096 bytes of the file, or all of a shorter file, whatever the read position.
    pub fn start(&self) -> &[u8] {
        &self.start
    }

    /// Returns the length of the file in bytes.
    ///
    /// # Errors
    /// If the source cannot seek.
    pub fn length(&mut self) -> io::Result<u64> {
        let file = self.reader.get_mut();
        let (position, length) = (file.stream_position()?, file.seek(SeekFrom::End(0))?);
        file.seek(SeekFrom::Start(position))?;
        Ok(length)
    }

    /// Returns a range of the file as a file of its own, such as a preview inside a container.
    ///
    /// # Errors
    /// If the source cannot seek or be read.
    pub fn section(mut self, bytes: Range<u64>) -> io::Result<Self> {
        let bytes = bytes.start..bytes.end.min(self.length()?);
        let Cancellable { reader, cancellation } = self.reader.into_inner();
        Ok(Self { hints: self.hints, ..open(Box::new(Section { reader, bytes, position: 0 }), &cancellation)? })
    }

    /// Costs nothing if nobody has read or sought since it was last there.
    pub(super) fn return_to_start(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.has_moved) { self.reader.rewind() } else { Ok(()) }
    }

    #[inline]
    fn moving(&mut self) -> &mut BufReader<Cancellable> {
        self.has_moved = true;
        &mut self.reader
    }

    pub(super) fn cancellation(&self) -> &Cancellation {
        &self.reader.get_ref().cancellation
    }
}

impl Read for ImageInput {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.moving().read(buffer)
    }

    #[inline]
    fn read_exact(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        self.moving().read_exact(buffer)
    }
}

impl BufRead for ImageInput {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.moving().fill_buf()
    }

    #[inline]
    fn consume(&mut self, amount: usize) {
        self.moving().consume(amount);
    }
}

impl Seek for ImageInput {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.moving().seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.reader.stream_position()
    }

    fn seek_relative(&mut self, offset: i64) -> io::Result<()> {
        self.moving().seek_relative(offset)
    }
}

/// Yields to a frame and checks for cancellation. It runs before each read, and during long work without reads.
pub(super) fn pause(cancellation: &Cancellation) -> io::Result<()> {
    cancellation.yield_to_frame();
    cancellation.check().map_err(io::Error::other)
}

struct Cancellable {
    reader: Box<dyn ReadSeek>,
    cancellation: Cancellation,
}

impl Read for Cancellable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        pause(&self.cancellation)?;
        self.reader.read(buffer)
    }
}

impl Seek for Cancellable {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.reader.seek(to)
    }
}

struct Section {
    reader: Box<dyn ReadSeek>,
    bytes: Range<u64>,
    /// From the section's start.
    position: u64,
}

impl Section {
    fn length(&self) -> u64 {
        self.bytes.end.saturating_sub(self.bytes.start)
    }
}

impl Read for Section {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.length().saturating_sub(self.position);
        let count = self.reader.by_ref().take(left).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Section {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.length().checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        self.reader.seek(SeekFrom::Start(self.bytes.start.saturating_add(self.position).min(self.bytes.end)))?;
        Ok(self.position)
    }
}
