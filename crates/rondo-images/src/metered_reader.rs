//! Lets the pool see that a decode is waiting for its input, as on a slow network.

use std::io::{self, Read, Seek, SeekFrom};

use rondo_loop::StallMeter;

/// A reader whose time counts as waiting, on the meter of the work that made it.
pub(crate) struct MeteredReader<R> {
    reader: R,
    meter: StallMeter,
}

impl<R> MeteredReader<R> {
    pub(crate) fn new(reader: R) -> Self {
        Self { reader, meter: StallMeter::current() }
    }
}

impl<R: Read> Read for MeteredReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.meter.waiting(|| self.reader.read(buffer))
    }
}

impl<R: Seek> Seek for MeteredReader<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.meter.waiting(|| self.reader.seek(to))
    }
}
