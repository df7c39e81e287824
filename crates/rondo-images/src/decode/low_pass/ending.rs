//! Telling a file that lacks only its end marker from one that lacks data.

use std::io::{self, BufReader, Read};

use super::failure::{Failure, Pause};
use super::passband::Passband;
use super::plane::Plane;
use super::reader::Reader;
use super::segments::END_OF_IMAGE;

/// Gives a file its end marker if it has none, in place of whatever follows the last scan. Fails unless every scan is
/// there in full. It takes 8 bytes for each block of a progressive file.
pub(crate) fn mend_ending(file: &mut Vec<u8>, pause: Pause<'_>) -> Result<(), Failure> {
    if Reader::open(&mut BufReader::with_capacity(32 << 10, Pausing(file, pause)))?.reaches_end_marker() {
        return Ok(());
    }
    let mut rest = &file[..];
    let mut reader = Reader::open(&mut rest)?;
    let mut planes = Vec::new();
    for &component in &reader.frame.components {
        let passband = Passband::for_checking(reader.frame.grid(component.across, component.down).1);
        planes.push(Plane::new(passband, reader.steps_of(component)?, reader.holding_for(component)));
    }
    reader.read(&mut planes, None, pause, &mut |_, _| {})?;
    let marker_bytes = if reader.stream.next_marker().is_ok() { 2 } else { 0 };
    file.truncate(file.len() - rest.len() - marker_bytes);
    while file.pop_if(|byte| *byte == 0xFF).is_some() {}
    file.extend([0xFF, END_OF_IMAGE]);
    Ok(())
}

/// Bytes that pause before each read, as a file does.
struct Pausing<'a>(&'a [u8], Pause<'a>);

impl Read for Pausing<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1()?;
        self.0.read(buffer)
    }
}
