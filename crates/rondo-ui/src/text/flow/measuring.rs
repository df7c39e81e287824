//! Laying out all that there is to show, for an exact size.

use std::ops::Range;

use super::options::{Options, Truncation};
use super::passage::{Block, Passage, TruncatedLine};
use super::typesetter::{Progress, Typesetter};
use crate::geometry::Size;
use crate::text::boundaries::Break;
use crate::text::fonts::shape_each;
use crate::text::shaped::{Kind, Run, Shaped};
use crate::text::storage::Storage;
use crate::text::styled::Text;
use crate::text::wrapping::Line;

/// For less text than this, starting a thread takes longer than shaping.
const BYTES_PER_THREAD: usize = 16_384;
const ELLIPSIS: &str = "…";

impl Typesetter<'_> {
    pub(super) fn measure(&mut self) -> Size {
        if let Progress::Complete(size) = *self.progress {
            return size;
        }
        // Without an anchor, no line is ended early for the sake of the visible ones.
        let anchor = std::mem::take(&mut self.builder.state.anchor);
        match self.builder.options.line_limit {
            Some(limit) => self.lay_out_lines(limit),
            None => self.lay_out_all(),
        }
        self.builder.state.anchor = anchor;
        let width = self.blocks.contents().fold(0.0, |widest: f64, block| match block {
            Block::Passage(passage) => passage.lines.iter().fold(widest, |widest, line| widest.max(line.width.into())),
            Block::LongLine(long_line) => widest.max(long_line.parts.total()),
        });
        let size = Size::new(width.ceil(), self.blocks.total());
        *self.progress = Progress::Complete(size);
        size
    }

    fn lay_out_all(&mut self) {
        if self.viewport.is_none()
            && !self.builder.options.is_unwrapped()
            && self.storage().len() > BYTES_PER_THREAD / 8
        {
            self.shape_gaps();
        }
        let mut byte = 0;
        while byte <= self.storage().len() {
            let index = self.blocks.index_at(byte);
            if let Some(Block::Passage(passage)) = self.blocks.content(index)
                && passage.ends_early
            {
                passage.lines.clear();
            }
            let index = self.lay_out_block(byte);
            let range = self.blocks.range(index);
            if let Some(Block::LongLine(_)) = self.blocks.get(index) {
                self.for_each_fragment(range.clone(), None, |_| true);
            }
            byte = range.end;
        }
    }

    /// Shapes each whole line of the gaps as one passage, on several cores if there is much.
    fn shape_gaps(&mut self) {
        let (mut byte, mut work) = (0, Vec::new());
        while byte <= self.storage().len() {
            let index = self.blocks.index_at(byte);
            let (range, storage) = (self.blocks.range(index), self.storage());
            byte = range.end;
            if self.blocks.get(index).is_some() || !storage.starts(range.start, Break::Line) {
                continue;
            }
            let found = storage.next_break(storage.clamp(range.clone()), Break::Line);
            if let Some(closed) = found.or((range.end > storage.len()).then(|| storage.len()..range.end)) {
                byte = closed.end;
                self.blocks.split(byte);
                let passage = Box::new(Passage { is_closed: true, ..Passage::default() });
                work.push((index, range.start..closed.start, self.builder.is_rtl(range.start), passage));
            }
        }
        let threads = work.iter().map(|(_, range, ..)| range.len()).sum::<usize>() / BYTES_PER_THREAD;
        let (storage, options, threads) = (self.builder.storage, self.builder.options, threads.min(work.len()));
        shape_each(&mut work, threads, |(_, range, is_rtl, passage)| {
            passage.shape(storage, range.clone(), options, *is_rtl)
        });
        for (index, .., passage) in work {
            *self.blocks.content(index) = Some(Block::Passage(passage));
        }
    }

    /// Lays out up to `limit` lines. If there are more, the last stands for all the rest.
    fn lay_out_lines(&mut self, limit: usize) {
        let (mut byte, mut room, end) = (0, limit, self.storage().len() + 1);
        while byte < end {
            let index = self.lay_out_block(byte);
            let range = self.blocks.range(index);
            let Some(Block::Passage(passage)) = self.blocks.content(index) else { return };
            if passage.lines.len() < room || passage.lines.len() == room && range.end == end {
                (byte, room) = (range.end, room - passage.lines.len());
                continue;
            }
            let start = passage.line_start(room - 1, range.start);
            let next = if room < passage.lines.len() { passage.line_start(room, range.start) } else { range.end };
            let truncator = Truncator { storage: self.builder.storage, options: self.builder.options, passage, start };
            let (shaped, line) = truncator.cut(range.start - passage.lead, next);
            passage.lines.truncate(room - 1);
            passage.push_line(line);
            passage.cut = Some(Box::new(TruncatedLine { shaped, start, end: range.end }));
            let height = passage.height();
            self.blocks.extend(index, end);
            return self.blocks.set_extent(index, height);
        }
    }
}

/// Makes a last line with an ellipsis.
struct Truncator<'a> {
    storage: &'a Storage,
    options: &'a Options,
    passage: &'a Passage,
    /// The first byte of the line.
    start: usize,
}

impl Truncator<'_> {
    /// The passage was shaped from `base` on, and the line would end at `next`.
    fn cut(&self, base: usize, next: usize) -> (Shaped, Line) {
        let (shaped, end) = (&self.passage.shaped, self.storage.len());
        let first = shaped.cluster_from(self.start - base);
        // Where only white space is left out, there is no ellipsis.
        if self.storage.first_visible(next).is_none() {
            return self.line(next, "", end..end);
        }
        // Kerning takes little from an ellipsis, so longer lines need not be tried.
        let least = |run: &Run| run.typeface.glyph('…').map_or(run.typeface.size / 2.0, |(_, advance)| 0.85 * advance);
        let ellipsis = shaped.runs_of(first..shaped.len()).iter().take(2).map(least).reduce(f32::min);
        let room = self.options.limit() - ellipsis.unwrap_or(0.0);
        let share = if self.options.truncation == Truncation::Middle { room / 2.0 } else { room };
        // The line may take the start of the word that was wrapped away from it.
        let mut heads = fitting(shaped, first..shaped.len(), share, |index| base + shaped.byte(index + 1));
        let mut tails = Vec::new();
        let end = self.trimmed(self.start..end);
        if self.options.truncation == Truncation::Middle {
            let (head_end, used) = heads.last().copied().unwrap_or((self.start, 0.0));
            let from =
                self.storage.floor_grapheme(end.saturating_sub(room as usize + 64)).clamp(head_end.min(end), end);
            let (from, mut tail) =
                (self.storage.after_last_break(from..end, Break::Line).unwrap_or(from), Passage::default());
            tail.shape(self.storage, from..end, self.options, shaped.is_rtl);
            let tail = tail.shaped;
            tails = fitting(&tail, (0..tail.len()).rev(), room - used, |index| from + tail.byte(index));
        }
        loop {
            let (head, tail) = (heads.last().unwrap_or(&(self.start, 0.0)).to_owned(), tails.last().copied());
            let (shaped, line) = self.line(head.0, ELLIPSIS, tail.map_or(end..end, |(start, _)| start..end));
            let longer =
                if tail.is_some_and(|(_, width)| width > head.1) || heads.is_empty() { &mut tails } else { &mut heads };
            if line.advance <= self.options.limit() || longer.pop().is_none() {
                return (shaped, line);
            }
        }
    }

    /// The end of `range` without the white space there.
    fn trimmed(&self, range: Range<usize>) -> usize {
        let mut parts = self.storage.strings(range.clone()).rev().map(|(start, part)| (start, part.trim_end().len()));
        parts.find(|(_, length)| *length > 0).map_or(range.start, |(start, length)| start + length)
    }

    /// The text up to `head`, then `ellipsis` for what is left out, then `tail`.
    fn line(&self, head: usize, ellipsis: &str, tail: Range<usize>) -> (Shaped, Line) {
        let head = self.trimmed(self.start..head);
        let head = self.storage.next_break(self.start..head, Break::Line).map_or(head, |found| found.start);
        let style = self.storage.find(head).map(|(text, byte)| text.style_at(byte)).unwrap_or_default();
        let mut text: Text = self.storage.slice(self.start..head).span(ellipsis, style);
        let shown = text.as_str().len();
        text.append(self.storage.slice(tail.clone()));
        let (length, mut passage) = (text.as_str().len(), Passage::default());
        passage.shape(&Storage::new(text), 0..length, self.options, self.passage.shaped.is_rtl);
        let mut shaped = passage.shaped;
        if !ellipsis.is_empty() {
            shaped.remap(|byte| if byte < shown { byte } else { tail.start.max(head) - self.start + (byte - shown) });
        }
        let line = shaped.wrap(None, 0..shaped.len(), f32::INFINITY);
        (shaped, line)
    }
}

/// The places to cut at, each with the width up to it, as long as `clusters` fit in `room`.
fn fitting(
    shaped: &Shaped,
    clusters: impl Iterator<Item = usize>,
    room: f32,
    place: impl Fn(usize) -> usize,
) -> Vec<(usize, f32)> {
    let mut width = 0.0;
    let places = clusters.map(|index| {
        let cluster = &shaped.clusters[index];
        width += if cluster.kind == Kind::SoftHyphen { 0.0 } else { cluster.advance };
        (place(index), width)
    });
    let mut places: Vec<_> = places.take_while(|(_, width)| *width <= room).collect();
    // Cutting between characters that have no width gains nothing.
    places.reverse();
    places.dedup_by_key(|(_, width)| *width);
    places.reverse();
    places
}
