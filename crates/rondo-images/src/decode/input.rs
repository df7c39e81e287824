//! The bytes that decoders read.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use crate::cancellation::Cancellation;

pub(crate) trait ReadSeek: Read + Seek + Send {}

impl<T: Read + Seek + Send> ReadSeek for T {}

pub(super) type Input = BufReader<Cancellable>;

pub(super) fn open(reader: Box<dyn ReadSeek>, cancellation: &Cancellation) -> Input {
    BufReader::with_capacity(32 << 10, Cancellable { reader, cancellation: cancellation.clone() })
}

/// What comes before each read, for a decoder that may also work for long without one.
pub(super) fn pause(cancellation: &Cancellation) -> io::Result<()> {
    cancellation.give_way();
    cancellation.check().map_err(io::Error::other)
}

/// Fails once the load is cancelled, which stops any decoder that reads as it goes.
pub(super) struct Cancellable {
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
