//! Reading a scan from front to back, one symbol after another.

use super::failure::Failure;
use super::huffman::{Symbol, Table};
use super::stream::{Cursor, LONGEST_BLOCK, Stream};

/// So much is fetched at a time.
const FETCHED_BYTES: usize = 16 * LONGEST_BLOCK;

pub(super) struct Bits<'s, 'a> {
    stream: &'s mut Stream<'a>,
    cursor: Cursor,
    /// From here on, a block may not be at hand.
    due: u32,
}

// Every method is inlined so that the fields can live in registers.
impl<'s, 'a> Bits<'s, 'a> {
    #[inline(always)]
    pub(super) fn new(stream: &'s mut Stream<'a>) -> Self {
        Self { stream, cursor: Cursor::default(), due: 0 }
    }

    /// Has to come before each block.
    #[inline(always)]
    pub(super) fn prepare(&mut self) -> Result<(), Failure> {
        if self.cursor.position >= self.due {
            std::hint::cold_path();
            self.check()?;
            self.cursor.position = self.stream.fetch(self.cursor.position, FETCHED_BYTES, usize::MAX);
            self.due = self.stream.last_with(2 * LONGEST_BLOCK);
            self.skip(0);
        }
        Ok(())
    }

    /// Fails if more bits were taken than the restart interval has.
    #[inline(always)]
    pub(super) fn check(&mut self) -> Result<(), Failure> {
        if self.cursor.position > self.stream.limit() { Err(self.stream.shortfall()) } else { Ok(()) }
    }

    /// Why the last symbol made no sense.
    #[inline(always)]
    pub(super) fn damage(&mut self) -> Failure {
        self.check().err().unwrap_or(Failure::Declined("Huffman code"))
    }

    /// Moves from the end of the `nth` restart interval to the start of the next.
    #[inline(always)]
    pub(super) fn restart(&mut self, nth: usize) -> Result<(), Failure> {
        self.check()?;
        (self.cursor.position, self.due) = (self.stream.restart(self.cursor.position, nth)?, 0);
        Ok(())
    }

    /// A symbol and its value.
    #[inline(always)]
    pub(super) fn read(&mut self, table: &Table) -> (Symbol, i16) {
        let symbol = table.find(self.cursor.ahead);
        (symbol, symbol.value(self.cursor.skip(self.stream.window(), symbol.bits.into())))
    }

    /// The next `count` bits, at most 16.
    #[inline(always)]
    pub(super) fn take(&mut self, count: u32) -> u32 {
        (self.cursor.skip(self.stream.window(), count) >> 32 >> (32 - count)) as u32
    }

    /// The bit that comes after `offset` others.
    #[inline(always)]
    pub(super) fn peek_at(&self, offset: u32) -> bool {
        self.stream.window().word(self.cursor.position + offset).cast_signed() < 0
    }

    #[inline(always)]
    pub(super) fn skip(&mut self, count: u32) {
        self.cursor = Cursor::at(self.stream.window(), self.cursor.position + count);
    }
}
