//! Lays out the span that holds a byte: finds its ends, shapes it and wraps it.
//!
//! A long paragraph is divided into passages, each of which ends where one of its lines ends. Wrapping a passage can
//! therefore move the start of the next, which is wrapped again when it is needed. Passages that are laid out in order
//! have the same lines as the whole paragraph would.

use std::ops::Range;

use super::options::Options;
use super::passage::{Block, LongLine, Passage};
use super::span_list::SpanList;
use crate::text::boundaries::Break;
use crate::text::direction::Directions;
use crate::text::storage::Storage;
use crate::text::wrapping::LOOKAHEAD;

/// The length that the passages of a long paragraph aim for. One of up to three times this is left whole.
pub(super) const PASSAGE_BYTES: usize = 1024;
/// In passages: how far back the start of a paragraph is worth laying out from.
const REACH_BACK: usize = 8;
/// The bytes shaped beyond a passage's end inside a paragraph, so that kerning, joining and direction are right.
pub(super) const CONTEXT_BYTES: usize = 192;
/// A guess at the advance of a byte, in ems.
pub(super) const BYTE_ADVANCE: f64 = 0.5;

/// The text, and what it takes to lay out any span of it.
pub(super) struct BlockBuilder<'a> {
    pub(super) storage: &'a Storage,
    pub(super) options: &'a Options,
    pub(super) state: &'a mut BuilderState,
}

#[derive(Default)]
pub(super) struct BuilderState {
    pub(super) directions: Directions,
    /// The first visible byte. Laying out text above it must not move the line breaks at or below it.
    pub(super) anchor: usize,
    /// A passage that is no longer needed, kept to reuse its allocations.
    pub(super) spare: Option<Box<Passage>>,
    /// How much has been shaped since far spans were last dropped.
    pub(super) shaped_bytes: usize,
}

impl BlockBuilder<'_> {
    /// Lays out the span that holds `byte`, and returns its index.
    pub(super) fn lay_out_block(&mut self, blocks: &mut SpanList<Block>, byte: usize) -> usize {
        loop {
            let index = blocks.index_at(byte);
            match blocks.get(index) {
                Some(block) if block.is_laid_out() => return index,
                Some(_) => self.wrap(blocks, index),
                None => self.lay_out_in_gap(blocks, index, byte),
            }
        }
    }

    pub(super) fn is_rtl(&mut self, byte: usize) -> bool {
        !self.options.is_masked && self.state.directions.is_rtl(self.storage, byte)
    }

    fn passage_bytes(&self) -> usize {
        match self.options.line_limit {
            // A byte for every six pixels about fills the lines that will show.
            Some(lines) => (self.options.limit() as usize / 6).saturating_mul(lines).clamp(64, PASSAGE_BYTES),
            None => PASSAGE_BYTES,
        }
    }

    /// Lays out a span of a gap: that which holds `byte`, or one shortly before it.
    fn lay_out_in_gap(&mut self, blocks: &mut SpanList<Block>, gap: usize, byte: usize) {
        let (gap, goal, storage) = (blocks.range(gap), self.passage_bytes(), self.storage);
        let is_whole = self.options.limit() == f32::INFINITY;
        let byte = storage.floor(byte);
        let from =
            if is_whole { gap.start } else { storage.floor(byte.saturating_sub(REACH_BACK * goal)).max(gap.start) };
        let start = storage.after_last_break(from..byte, Break::Line);
        let start = start
            .unwrap_or_else(|| if from == gap.start { from } else { storage.split_point_near(from).max(gap.start) });
        let to = if is_whole { gap.end } else { gap.end.min(start + 3 * goal) };
        let found = storage.next_break(start..storage.floor(to), Break::Line);
        let closed = found.or((to > storage.len()).then(|| storage.len()..to));
        let end = closed.as_ref().map_or(if to == gap.end { to } else { storage.floor(start + goal) }, |it| it.end);
        let index = blocks.split(start);
        blocks.split(end);
        let is_rtl = self.is_rtl(start);
        if let Some(closed) = closed.as_ref().filter(|it| self.options.is_unwrapped() && it.start - start > 3 * goal) {
            let length = closed.start - start;
            let mut long_line = LongLine { parts: SpanList::new(length), length, is_rtl, extents: Default::default() };
            self.estimate_parts(&mut long_line);
            self.lay_out_part(&mut long_line.parts, start, length, is_rtl, 0);
            *blocks.content(index) = Some(Block::LongLine(Box::new(long_line)));
            return Self::fit_long_line(blocks, index);
        }
        let mut passage = self.state.spare.take().unwrap_or_default();
        match closed {
            Some(closed) => self.shape(&mut passage, start, closed.start, true, is_rtl),
            None => self.shape_beyond(&mut passage, start, end + CONTEXT_BYTES, is_rtl),
        }
        *blocks.content(index) = Some(Block::Passage(passage));
        self.wrap(blocks, index);
    }

    fn shape(&mut self, passage: &mut Passage, start: usize, end: usize, is_closed: bool, is_rtl: bool) {
        let storage = self.storage;
        let from = if storage.starts(start, Break::Line) {
            start
        } else {
            let from = storage.floor_grapheme(start.saturating_sub(CONTEXT_BYTES));
            storage.after_last_break(from..start, Break::Line).unwrap_or(from)
        };
        passage.shape(storage, from..end, self.options, is_rtl);
        (passage.lead, passage.is_closed) = (start - from, is_closed);
        self.state.shaped_bytes += end - from + 16;
    }

    /// Shapes up to about `end`, or to a line break before that.
    fn shape_beyond(&mut self, passage: &mut Passage, start: usize, end: usize, is_rtl: bool) {
        let end = self.storage.floor(end);
        let closed = self.storage.next_break(start..end, Break::Line).map(|found| found.start);
        self.shape(passage, start, closed.unwrap_or(end), closed.is_some() || end == self.storage.len(), is_rtl);
    }

    pub(super) fn wrap(&mut self, blocks: &mut SpanList<Block>, index: usize) {
        let Some(Block::Passage(mut passage)) = blocks.content(index).take() else { return };
        let range = blocks.range(index);
        // Each wrapping moves the end of a passage on a little, so in time it must be divided anew.
        if !passage.is_closed && range.len() > 4 * PASSAGE_BYTES {
            return self.state.spare = Some(passage);
        }
        let later = (index + 1..blocks.len()).take_while(|&later| blocks.range(later).start <= self.state.anchor);
        let barrier = later.take(4).find(|&later| blocks.get(later).is_some_and(Block::is_laid_out));
        let barrier = barrier.map(|later| blocks.range(later).start);
        let end = loop {
            if let Some(end) = self.break_lines(&mut passage, range.clone(), barrier) {
                break end;
            }
            let (shaped, is_rtl) = (passage.shaped_range(range.start), passage.shaped.is_rtl);
            self.shape_beyond(&mut passage, range.start, shaped.end + shaped.len().max(CONTEXT_BYTES), is_rtl);
        };
        blocks.extend(index, end);
        blocks.split(end);
        blocks.set_extent(index, passage.height());
        *blocks.content(index) = Some(Block::Passage(passage));
    }

    /// Returns the end of the first line that reaches the end of `range`, unless too little has been shaped to tell.
    fn break_lines(&self, passage: &mut Passage, range: Range<usize>, barrier: Option<usize>) -> Option<usize> {
        let (storage, bytes) = (self.storage, passage.shaped_range(range.start));
        let string = (!self.options.is_masked).then(|| storage.string(bytes.clone()));
        let barrier = barrier.filter(|&barrier| barrier < bytes.end);
        let last = barrier.map_or(passage.shaped.len(), |barrier| passage.shaped.cluster_from(barrier - bytes.start));
        let mut first = passage.shaped.cluster_from(passage.lead).min(last);
        passage.lines.clear();
        passage.ends_early = false;
        loop {
            let line = passage.shaped.wrap(string.as_deref(), first..last, self.options.limit());
            first = line.clusters.end;
            passage.push_line(line);
            if first == last && barrier.is_some() {
                passage.ends_early = true;
                return barrier;
            }
            if first == last && passage.is_closed {
                let found = storage.next_break(bytes.end..storage.len(), Break::Line);
                return Some(found.map_or(storage.len() + 1, |found| found.end));
            }
            if first + LOOKAHEAD > passage.shaped.len() && !passage.is_closed {
                return None;
            }
            let end = bytes.start + passage.shaped.byte(first);
            if end >= range.end {
                return Some(end);
            }
        }
    }

    pub(super) fn estimate_parts(&self, long_line: &mut LongLine) {
        long_line.parts.estimate(|bytes| bytes.len() as f64 * BYTE_ADVANCE * self.options.em());
    }

    /// Lays out the part that holds `byte` of the line that has `length` bytes from `start`, and returns its index.
    pub(super) fn lay_out_part(
        &mut self,
        parts: &mut SpanList<Box<Passage>>,
        start: usize,
        length: usize,
        is_rtl: bool,
        byte: usize,
    ) -> usize {
        let gap = parts.index_at(byte);
        if parts.get(gap).is_some() {
            return gap;
        }
        let (gap, half) = (parts.range(gap), PASSAGE_BYTES / 2);
        let split_point = |byte: usize| self.storage.split_point_near(start + byte).saturating_sub(start);
        let from = if byte < gap.start + PASSAGE_BYTES { gap.start } else { split_point(byte - half).max(gap.start) };
        let goal = (byte + half).max(from + PASSAGE_BYTES);
        let to =
            Some(goal).filter(|goal| goal + half < gap.end).map(split_point).filter(|&to| to > byte).unwrap_or(gap.end);
        let index = parts.split(from);
        parts.split(to);
        let mut part = self.state.spare.take().unwrap_or_default();
        let end = self.storage.floor(start + length.min(to + CONTEXT_BYTES));
        self.shape(&mut part, start + from, end, to > length, is_rtl);
        let clusters = part.shaped.cluster_from(part.lead)..part.shaped.cluster_from(part.lead + to - from);
        let mut line = part.shaped.wrap(None, clusters, f32::INFINITY);
        if to <= length {
            line.trailing = line.clusters.end;
        }
        parts.set_extent(index, line.advance.into());
        part.push_line(line);
        *parts.content(index) = Some(part);
        index
    }

    /// Makes a long line as tall as the tallest of its parts that have been laid out.
    pub(super) fn fit_long_line(blocks: &mut SpanList<Block>, index: usize) {
        if let Some(Block::LongLine(long_line)) = blocks.content(index) {
            long_line.extents =
                long_line.parts.contents().fold(long_line.extents, |all, part| all.max(part.lines[0].extents));
            let height = long_line.extents.height();
            blocks.set_extent(index, height.into());
        }
    }
}
