//! Places from which a file of one scan can be read on, so that a later decode need not pass over what lies above it.

use super::filter::Span;
use super::predictions::Predictions;
use super::stream::Place;

/// So little data is passed over in a fraction of a millisecond.
const LEAST_SPACING: u64 = 64 << 10;

/// The start of a row of MCUs.
#[derive(Clone, Copy)]
pub(crate) struct Bookmark {
    pub(super) row: usize,
    pub(super) place: Place,
    pub(super) predictions: Predictions,
}

impl Bookmark {
    /// Where in the file reading has to go on, after the header.
    pub(crate) fn offset(&self) -> u64 {
        self.place.offset
    }
}

/// Those that decodes of one file have left so far.
#[derive(Clone, Default)]
pub(crate) struct Bookmarks {
    pub(super) header_bytes: u64,
    /// The pixels down a row of MCUs.
    pub(super) row_height: usize,
    /// From the top down.
    marks: Vec<Bookmark>,
}

impl Bookmarks {
    /// The bytes before the scan's data.
    pub(crate) fn header_bytes(&self) -> u64 {
        self.header_bytes
    }

    pub(crate) fn reach_further_than(&self, other: &Self) -> bool {
        self.marks.len() > other.marks.len()
    }

    /// The last one above every block that bears on a `span` of a picture of that `height`.
    pub(crate) fn above(&self, span: &Span, height: usize) -> Option<Bookmark> {
        let [start, end] = [span.part.start, span.part.end].map(|fraction| fraction * height as f64);
        // A filter is six pixels of the result wide, and is rounded out to blocks, which are up to 32 pixels high.
        let top = start - 6.0 * (end - start) / span.pixels as f64 - 96.0;
        self.marks.iter().rfind(|mark| (mark.row * self.row_height) as f64 <= top).copied()
    }

    /// Keeps `mark` if it is far enough below the last.
    pub(super) fn offer(&mut self, mark: Bookmark) {
        if mark.offset() >= self.marks.last().map_or(self.header_bytes, Bookmark::offset) + LEAST_SPACING {
            self.marks.push(mark);
        }
    }
}

/// Where one decode starts, and where it leaves its bookmarks.
pub(crate) struct Route<'a> {
    /// With one, the input has to go from the end of the header straight to its [offset](Bookmark::offset).
    pub(crate) start: Option<Bookmark>,
    pub(crate) bookmarks: &'a mut Bookmarks,
}
