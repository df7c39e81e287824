//! The units that are shaped and wrapped.

use std::ops::Range;

use parley::BaseDirection;

use super::options::Options;
use super::span_list::SpanList;
use crate::text::fonts::ShapingOptions;
use crate::text::shaped::Shaped;
use crate::text::storage::Storage;
use crate::text::typeface::Extents;
use crate::text::wrapping::Line;

/// What fills a span of the text's height.
pub(super) enum Block {
    Passage(Box<Passage>),
    LongLine(Box<LongLine>),
}

/// The text between two line breaks, or some whole lines of that if it is long.
#[derive(Default)]
pub(super) struct Passage {
    pub(super) shaped: Shaped,
    /// How many bytes before its start were shaped with it, as context. There may be more after its end.
    pub(super) lead: usize,
    /// Whether the shaped text reaches a line break, or the end.
    pub(super) is_closed: bool,
    /// There are none until it is wrapped.
    pub(super) lines: Vec<Line>,
    /// Whether its last line was ended early, so as to leave the lines after it as they were.
    pub(super) ends_early: bool,
    pub(super) cut: Option<Box<TruncatedLine>>,
}

/// The line with an ellipsis that is shown in place of the passage's last line.
pub(super) struct TruncatedLine {
    pub(super) shaped: Shaped,
    /// The start of the line, and the end that the passage had.
    pub(super) start: usize,
    pub(super) end: usize,
}

/// A long line that is not wrapped. Its parts lie side by side in the paragraph's direction, each with one line, and
/// count their bytes from its start.
pub(super) struct LongLine {
    pub(super) parts: SpanList<Box<Passage>>,
    /// Without the line break.
    pub(super) length: usize,
    pub(super) is_rtl: bool,
    /// Those of the tallest part so far.
    pub(super) extents: Extents,
}

impl Block {
    pub(super) fn is_laid_out(&self) -> bool {
        !matches!(self, Self::Passage(passage) if passage.lines.is_empty())
    }
}

impl Passage {
    pub(super) fn shape(&mut self, storage: &Storage, range: Range<usize>, options: &Options, is_rtl: bool) {
        let direction = if is_rtl { BaseDirection::Rtl } else { BaseDirection::Ltr };
        let shaping = ShapingOptions { direction, ..ShapingOptions::new(options.style, options.scale) };
        if options.is_masked {
            self.shaped.shape_masked(&storage.string(range), shaping);
        } else {
            let (text, range) = storage.excerpt(range);
            self.shaped.shape(&text, range, shaping);
        }
        self.lines.clear();
        self.cut = None;
    }

    /// The bytes that were shaped, given the passage's own first.
    pub(super) fn shaped_range(&self, start: usize) -> Range<usize> {
        start - self.lead..start - self.lead + self.shaped.byte(self.shaped.len())
    }

    pub(super) fn push_line(&mut self, line: Line) {
        if self.lines.is_empty() {
            self.lines.reserve_exact(1);
        }
        self.lines.push(Line { top: self.height(), ..line });
    }

    pub(super) fn height(&self) -> f64 {
        self.lines.last().map_or(0.0, |last| last.top + f64::from(last.extents.height()))
    }

    /// The first byte of a line, given the passage's.
    pub(super) fn line_start(&self, line: usize, start: usize) -> usize {
        match &self.cut {
            Some(cut) if line + 1 == self.lines.len() => cut.start,
            _ => start - self.lead + self.shaped.byte(self.lines[line].clusters.start),
        }
    }

    /// The line that holds `byte`, given the passage's first.
    pub(super) fn line_at(&self, byte: usize, start: usize) -> usize {
        if self.cut.as_ref().is_some_and(|cut| byte >= cut.start) {
            return self.lines.len() - 1;
        }
        let own = &self.lines[..self.lines.len() - usize::from(self.cut.is_some())];
        let starts_by = |line: &Line| start - self.lead + self.shaped.byte(line.clusters.start) <= byte;
        own.partition_point(starts_by).saturating_sub(1)
    }
}
