//! The layers under the Huffman codes: markers, byte stuffing and bits (ITU-T T.81, B.1 and F.1.2.3).

use std::collections::VecDeque;
use std::io::{self, BufRead};

use super::failure::Failure;

const FIRST_RESTART: u8 = 0xD0;
const LAST_RESTART: u8 = 0xD7;
/// The most input that is unstuffed at a time.
const PIECE: usize = 32 << 10;
pub(super) const WINDOW_BYTES: usize = 256 << 10;
/// The most data that can be asked for at once.
pub(super) const MOST_AT_HAND: usize = WINDOW_BYTES - PIECE;
/// No block takes more bytes, even in a damaged file.
pub(super) const LONGEST_BLOCK: usize = 256;

/// Places are counted from landmarks that are at least so many bytes apart.
const LANDMARK_SPACING: u64 = 4 << 10;

/// The second byte of the marker that ends a scan's `nth` restart interval.
pub(super) fn restart_marker(nth: usize) -> u8 {
    FIRST_RESTART + (nth % 8) as u8
}

/// Entropy-coded data without its stuffing. Of a restart marker, the second byte remains. Positions are in bits.
///
/// Any position can be read, which spares the inner loops a check. What was read counts only if it proves to end
/// within the data.
#[derive(Clone, Copy)]
pub(super) struct Window<'a>(&'a [u8; WINDOW_BYTES + 8]);

impl Window<'_> {
    /// At least 57 bits from `position` on, at the top of a word.
    #[inline(always)]
    pub(super) fn word(self, position: u32) -> u64 {
        let bytes = self.0[position as usize / 8 % WINDOW_BYTES..].first_chunk().expect("a word is spare");
        u64::from_be_bytes(*bytes) << (position % 8)
    }
}

/// A position, with what it takes to read on from it in a single lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub(super) position: u32,
    /// At least 26 bits from there on. They come from the word before, so that a look-up need not wait for a load.
    pub(super) ahead: u64,
}

impl Cursor {
    #[inline(always)]
    pub(super) fn at(window: Window<'_>, position: u32) -> Self {
        Self { position, ahead: window.word(position) }
    }

    /// Passes at most 31 bits, and returns a word that starts with them.
    #[inline(always)]
    pub(super) fn skip(&mut self, window: Window<'_>, count: u32) -> u64 {
        let word = window.word(self.position);
        *self = Self { position: self.position + count, ahead: word.wrapping_shl(count) };
        word
    }
}

/// A position in a scan's data that another stream can find: so many bits after what an offset in the file unstuffs to.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) offset: u64,
    after_ff: bool,
    bits: u32,
}

/// A JPEG file, read once from front to back, a buffer at a time.
pub(super) struct Stream<'a> {
    input: &'a mut dyn BufRead,
    window: Box<[u8; WINDOW_BYTES + 8]>,
    filled: usize,
    /// The positions of the restart markers that have not been passed.
    markers: VecDeque<u32>,
    after_ff: bool,
    /// The marker or the error at which the data ended.
    end: Option<io::Result<u8>>,
    /// The bytes of the file that have been read, and those of the scan's data that have left the window.
    offset: u64,
    dropped: u64,
    /// Places of no bits, each with the bytes of data before it. The first is at or before the window's start.
    landmarks: VecDeque<(u64, Place)>,
}

impl<'a> Stream<'a> {
    pub(super) fn new(input: &'a mut dyn BufRead) -> Self {
        let window = vec![0; WINDOW_BYTES + 8].try_into().expect("the lengths are equal");
        let (markers, landmarks) = Default::default();
        Self { input, window, filled: 0, markers, after_ff: false, end: None, offset: 0, dropped: 0, landmarks }
    }

    pub(super) fn offset(&self) -> u64 {
        self.offset
    }

    pub(super) fn place_of(&self, position: u32) -> Option<Place> {
        let bits = 8 * self.dropped + u64::from(position);
        let &(before, landmark) = self.landmarks.iter().rfind(|(before, _)| 8 * before <= bits)?;
        Some(Place { bits: (bits - 8 * before) as u32, ..landmark })
    }

    /// Goes from the start of a scan's data to `place`, at whose offset the input now is, and returns its position.
    pub(super) fn resume(&mut self, place: Place) -> Result<u32, Failure> {
        (self.offset, self.after_ff) = (place.offset, place.after_ff);
        self.fetch(0, place.bits as usize / 8 + 1, usize::MAX);
        self.markers.retain(|&marker| marker >= place.bits);
        if place.bits < self.limit() { Ok(place.bits) } else { Err(self.shortfall()) }
    }

    /// Passes over whatever is left of a scan, and returns the second byte of the marker after it.
    pub(super) fn next_marker(&mut self) -> io::Result<u8> {
        loop {
            (self.filled, self.dropped) = (0, 0);
            self.markers.clear();
            self.landmarks.clear();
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
        self.offset += (length.len() + segment.len()) as u64;
        Ok(segment)
    }

    #[inline(always)]
    pub(super) fn window(&self) -> Window<'_> {
        Window(&self.window)
    }

    /// The positions of the restart markers at hand.
    pub(super) fn markers(&self) -> &VecDeque<u32> {
        &self.markers
    }

    /// Where the data at hand of the current restart interval ends.
    #[inline(always)]
    pub(super) fn limit(&self) -> u32 {
        self.markers.front().copied().unwrap_or(8 * self.filled as u32)
    }

    /// The last position from which so many `bytes` are at hand, or all that the scan has.
    pub(super) fn last_with(&self, bytes: usize) -> u32 {
        8 * if self.end.is_some() { self.filled } else { self.filled.saturating_sub(bytes) } as u32
    }

    /// Reads until so many `bytes` or so many restart `markers` lie after `position`, or the scan's data ends. Returns
    /// where that position then is.
    pub(super) fn fetch(&mut self, position: u32, bytes: usize, markers: usize) -> u32 {
        let used = position as usize / 8;
        let lacks = |stream: &Self, used| {
            stream.end.is_none() && stream.filled < used + bytes.min(MOST_AT_HAND) && stream.markers.len() < markers
        };
        if !lacks(self, used) {
            return position;
        }
        self.window.copy_within(used..self.filled, 0);
        self.filled -= used;
        self.dropped += used as u64;
        while self.landmarks.get(1).is_some_and(|&(before, _)| before <= self.dropped) {
            self.landmarks.pop_front();
        }
        self.markers.iter_mut().for_each(|marker| *marker -= 8 * used as u32);
        while lacks(self, 0) {
            self.unstuff();
        }
        position % 8
    }

    /// Moves from the end of the `nth` restart interval to the start of the next.
    pub(super) fn restart(&mut self, position: u32, nth: usize) -> Result<u32, Failure> {
        let position = self.fetch(position, 2, 1).next_multiple_of(8);
        match self.markers.pop_front() {
            Some(marker) if marker == position && self.window[marker as usize / 8] == restart_marker(nth) => {
                Ok(marker + 8)
            }
            None if position as usize / 8 >= self.filled => Err(self.shortfall()),
            _ => Err(Failure::Declined("restart marker")),
        }
    }

    /// Why the data ended at the [`limit`](Self::limit), before the blocks did.
    #[cold]
    pub(super) fn shortfall(&mut self) -> Failure {
        match self.end.take() {
            Some(Err(error)) if self.markers.is_empty() => Failure::Io(error),
            _ => Failure::Declined("length of a scan"),
        }
    }

    /// Moves one buffer of input to the window, or less if a marker ends the data.
    fn unstuff(&mut self) {
        let before = self.dropped + self.filled as u64;
        if self.landmarks.back().is_none_or(|&(last, _)| before >= last + LANDMARK_SPACING) {
            self.landmarks.push_back((before, Place { offset: self.offset, after_ff: self.after_ff, bits: 0 }));
        }
        let buffer = match self.input.fill_buf() {
            Ok([]) => return self.end = Some(Err(io::ErrorKind::UnexpectedEof.into())),
            Ok(buffer) => &buffer[..buffer.len().min(PIECE)],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return,
            Err(error) => return self.end = Some(Err(error)),
        };
        let mut rest = buffer;
        while let (Some((&byte, tail)), None) = (rest.split_first(), &self.end) {
            if self.after_ff {
                match byte {
                    0x00 => {
                        self.window[self.filled] = 0xFF;
                        self.filled += 1;
                    }
                    0xFF => {}
                    FIRST_RESTART..=LAST_RESTART => {
                        self.markers.push_back(8 * self.filled as u32);
                        self.window[self.filled] = byte;
                        self.filled += 1;
                    }
                    marker => self.end = Some(Ok(marker)),
                }
                (self.after_ff, rest) = (byte == 0xFF, tail);
            } else {
                let plain = memchr::memchr(0xFF, rest).unwrap_or(rest.len());
                self.window[self.filled..][..plain].copy_from_slice(&rest[..plain]);
                self.filled += plain;
                (self.after_ff, rest) = (plain < rest.len(), rest.get(plain + 1..).unwrap_or_default());
            }
        }
        let used = buffer.len() - rest.len();
        self.input.consume(used);
        self.offset += used as u64;
    }
}
