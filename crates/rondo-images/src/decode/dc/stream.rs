//! The layers under the Huffman codes: markers, byte stuffing and bits (ITU-T T.81, B.1 and F.1.2.3).

use std::io::{self, BufRead};

const FIRST_RESTART: u8 = 0xD0;
const LAST_RESTART: u8 = 0xD7;
/// No more data than about this is held in order to have several restart intervals at hand.
const LONGEST_WINDOW: usize = 1 << 20;

/// The second byte of the marker that ends a scan's `nth` restart interval.
pub(super) fn restart_marker(nth: usize) -> u8 {
    FIRST_RESTART + (nth % 8) as u8
}

/// Why a file yields no averages.
#[derive(Debug)]
pub(crate) enum Failure {
    Io(io::Error),
    /// This part of the file is damaged, or of a kind that only a full decoder takes.
    Declined(&'static str),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// A JPEG file, read once from front to back, a buffer at a time.
pub(super) struct Stream<'a> {
    input: &'a mut dyn BufRead,
    /// Entropy-coded data without its stuffing. Of a restart marker, the second byte remains.
    window: Vec<u8>,
    /// Where in the window the restart markers are.
    markers: Vec<usize>,
    /// How many zeros were added to the window after the end of the data.
    padding: usize,
    after_ff: bool,
    /// The marker or the error at which the data ended.
    end: Option<io::Result<u8>>,
}

impl<'a> Stream<'a> {
    pub(super) fn new(input: &'a mut dyn BufRead) -> Self {
        Self { input, window: Vec::new(), markers: Vec::new(), padding: 0, after_ff: false, end: None }
    }

    /// Passes over whatever is left of a scan, and returns the second byte of the marker after it.
    pub(super) fn next_marker(&mut self) -> io::Result<u8> {
        loop {
            self.discard(self.window.len());
            self.padding = 0;
            match self.end.take() {
                Some(end) => return end,
                None => self.unstuff(),
            }
        }
    }

    /// The parameters that follow a marker.
    pub(super) fn segment(&mut self) -> io::Result<Vec<u8>> {
        let mut length = [0; 2];
        self.input.read_exact(&mut length)?;
        let mut segment = vec![0; usize::from(u16::from_be_bytes(length)).saturating_sub(length.len())];
        self.input.read_exact(&mut segment)?;
        Ok(segment)
    }

    /// The data of `count` restart intervals or more, and where the marker after each lies. Returns `None` if they
    /// are too long, or too near the end of the scan.
    pub(super) fn peek_intervals(&mut self, count: usize) -> Option<(&[u8], &[usize])> {
        loop {
            // A cursor looks a word ahead.
            let ready = self.markers.partition_point(|&marker| marker + size_of::<u64>() <= self.window.len());
            if ready >= count {
                return Some((&self.window, &self.markers[..ready]));
            } else if self.end.is_some() || self.window.len() > LONGEST_WINDOW {
                return None;
            }
            self.unstuff();
        }
    }

    /// Drops so many bytes from the front of the window.
    pub(super) fn discard(&mut self, used: usize) {
        self.window.drain(..used);
        self.markers.retain_mut(|marker| marker.checked_sub(used).map(|moved| *marker = moved).is_some());
    }

    /// Moves one buffer of input to the window, or less if a marker ends the data.
    fn unstuff(&mut self) {
        let buffer = match self.input.fill_buf() {
            Ok([]) => return self.end = Some(Err(io::ErrorKind::UnexpectedEof.into())),
            Ok(buffer) => &buffer[..buffer.len().min(32 << 10)],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return,
            Err(error) => return self.end = Some(Err(error)),
        };
        let mut rest = buffer;
        while let (Some((&byte, tail)), None) = (rest.split_first(), &self.end) {
            if self.after_ff {
                match byte {
                    0x00 => self.window.push(0xFF),
                    0xFF => {}
                    FIRST_RESTART..=LAST_RESTART => {
                        self.markers.push(self.window.len());
                        self.window.push(byte);
                    }
                    marker => self.end = Some(Ok(marker)),
                }
                (self.after_ff, rest) = (byte == 0xFF, tail);
            } else {
                let plain = memchr::memchr(0xFF, rest).unwrap_or(rest.len());
                self.window.extend_from_slice(&rest[..plain]);
                (self.after_ff, rest) = (plain < rest.len(), rest.get(plain + 1..).unwrap_or_default());
            }
        }
        let used = buffer.len() - rest.len();
        self.input.consume(used);
    }

    /// Drops the `used` bytes at the front of the window and returns the next eight.
    #[cold]
    fn slide(&mut self, used: usize) -> [u8; 8] {
        self.discard(used);
        loop {
            match (self.window.first_chunk(), &self.end) {
                (Some(word), _) => return *word,
                (None, None) => self.unstuff(),
                (None, Some(_)) => {
                    self.window.extend([0; 8]);
                    self.padding += 8;
                }
            }
        }
    }
}

/// A position, in bits, in the data from [`Stream::peek_intervals`].
///
/// Each look takes longer than with [`Bits`], but several cursors fit in the processor's registers.
#[derive(Clone, Copy)]
pub(super) struct Cursor(usize);

impl Cursor {
    pub(super) fn at(byte: usize) -> Self {
        Self(8 * byte)
    }

    /// The next `count` bits, from 1 to 32, without using them up. Far past the last interval they are zeros.
    #[inline(always)]
    pub(super) fn peek(self, data: &[u8], count: u32) -> u32 {
        let word = data.get(self.0 / 8..self.0 / 8 + 8).and_then(<[u8]>::first_chunk);
        word.map_or(0, |&word| (u64::from_be_bytes(word) << (self.0 % 8) >> (64 - count)) as u32)
    }

    #[inline(always)]
    pub(super) fn skip(&mut self, count: u32) {
        self.0 += count as usize;
    }

    pub(super) fn next_whole_byte(self) -> usize {
        self.0.div_ceil(8)
    }
}

/// The bits of one scan. Past its end they are zeros, so that only [`Bits::check`] has to deal with failure.
pub(super) struct Bits<'s, 'a> {
    stream: &'s mut Stream<'a>,
    /// The first byte of the window that `count` does not cover.
    next: usize,
    /// The coming bits, from the top.
    buffer: u64,
    count: u32,
}

// Every method is inlined so that the fields can live in registers.
impl<'s, 'a> Bits<'s, 'a> {
    #[inline(always)]
    pub(super) fn new(stream: &'s mut Stream<'a>) -> Self {
        let mut bits = Self { stream, next: 0, buffer: 0, count: 0 };
        bits.refill();
        bits
    }

    /// Makes at least 56 bits available.
    #[inline(always)]
    pub(super) fn refill(&mut self) {
        let word = match self.stream.window.get(self.next..self.next + 8).and_then(<[u8]>::first_chunk) {
            Some(word) => *word,
            None => self.stream.slide(std::mem::take(&mut self.next)),
        };
        self.buffer |= u64::from_be_bytes(word) >> self.count;
        self.next += (self.count as usize ^ 63) / 8;
        self.count |= 56;
    }

    /// The next `count` bits, at most 32, without using them up.
    #[inline(always)]
    pub(super) fn peek(&self, count: u32) -> u32 {
        (self.buffer >> 32 >> (32 - count)) as u32
    }

    #[inline(always)]
    pub(super) fn skip(&mut self, count: u32) {
        self.buffer <<= count;
        self.count -= count;
    }

    #[inline(always)]
    pub(super) fn take(&mut self, count: u32) -> u32 {
        let bits = self.peek(count);
        self.skip(count);
        bits
    }

    /// The byte at the next byte boundary.
    #[inline(always)]
    pub(super) fn take_aligned_byte(&mut self) -> u8 {
        self.refill();
        self.skip(self.count % 8);
        self.take(8) as u8
    }

    /// Fails if more bits were taken than the scan has.
    #[inline(always)]
    pub(super) fn check(&mut self) -> Result<(), Failure> {
        let unused_bytes = self.stream.window.len() - self.next + self.count as usize / 8;
        if unused_bytes >= self.stream.padding {
            return Ok(());
        }
        self.stream.next_marker()?;
        Err(Failure::Declined("length of a scan"))
    }
}
