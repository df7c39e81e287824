//! The state of a layout, and finding its lines by byte or by place. Lengths are device pixels.

use std::ops::Range;

use super::block_builder::{BYTE_ADVANCE, BlockBuilder, BuilderState};
use super::options::Options;
use super::passage::{Block, Passage};
use super::span_list::SpanList;
use crate::geometry::Size;
use crate::text::boundaries::Break;
use crate::text::fragment::Fragment;
use crate::text::position::{Affinity, TextPosition};
use crate::text::storage::Storage;

/// Up to this distance from the lines in sight, all that lie between are laid out.
const NEAR: f64 = 4096.0;
const SAMPLES: usize = 8;
const SAMPLE_BYTES: usize = 1024;

/// What a layout keeps between queries.
pub(super) struct State {
    pub(super) options: Options,
    state: BuilderState,
    blocks: SpanList<Block>,
    viewport: Option<Viewport>,
    progress: Progress,
}

/// A layout's state together with its text.
pub(super) struct Typesetter<'a> {
    pub(super) builder: BlockBuilder<'a>,
    pub(super) blocks: &'a mut SpanList<Block>,
    pub(super) viewport: &'a mut Option<Viewport>,
    pub(super) progress: &'a mut Progress,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Progress {
    /// Some gaps may have no extents.
    Changed,
    Estimated,
    /// All is laid out, and has this size.
    Complete(Size),
}

/// What is in sight. It is tied to the text, so that it stays on that when estimates give way to measurements.
#[derive(Clone, Copy, Default)]
pub(super) struct Viewport {
    pub(super) size: Size,
    /// How far its top is below that of the anchor's line.
    pub(super) below: f64,
    /// How far its left edge is to the right of `column`, or without one, of zero.
    pub(super) beside: f64,
    /// A visible byte of a long line, which the left edge is tied to.
    pub(super) column: Option<usize>,
}

impl State {
    pub(super) fn new(storage: &Storage, options: Options) -> Self {
        let blocks = SpanList::new(storage.len());
        Self { options, state: BuilderState::default(), blocks, viewport: None, progress: Progress::Changed }
    }

    pub(super) fn with<'a>(&'a mut self, storage: &'a Storage) -> Typesetter<'a> {
        let Self { options, state, blocks, viewport, progress } = self;
        Typesetter { builder: BlockBuilder { storage, options, state }, blocks, viewport, progress }
    }
}

impl<'a> Typesetter<'a> {
    pub(super) fn storage(&self) -> &'a Storage {
        self.builder.storage
    }

    /// Call before asking where anything is.
    pub(super) fn prepare(&mut self) {
        if *self.progress != Progress::Changed {
            return;
        }
        if self.builder.options.line_limit.is_some() {
            self.measure();
        } else {
            *self.progress = Progress::Estimated;
            self.blocks.estimate(|range| estimate_height(&self.builder, range));
        }
    }

    pub(super) fn lay_out_block(&mut self, byte: usize) -> usize {
        self.builder.lay_out_block(self.blocks, byte)
    }

    /// The fragment that a caret at `position` is in.
    pub(super) fn fragment_of(&mut self, position: TextPosition) -> Fragment<'_> {
        let byte = position.byte.min(self.storage().len());
        let leans_back = position.affinity == Affinity::Upstream && !self.storage().starts(byte, Break::Line);
        self.fragment(byte - usize::from(leans_back))
    }

    pub(super) fn fragment(&mut self, byte: usize) -> Fragment<'_> {
        let index = self.lay_out_block(byte);
        let (range, mut along) = (self.blocks.range(index), (0, 0.0));
        if let Some(Block::LongLine(long_line)) = self.blocks.content(index) {
            let byte = (byte - range.start).min(long_line.length);
            let part =
                self.builder.lay_out_part(&mut long_line.parts, range.start, long_line.length, long_line.is_rtl, byte);
            let (offset, total) = (long_line.parts.offset(part), long_line.parts.total());
            let x = match (long_line.is_rtl, self.builder.options.width) {
                (true, None) => total - offset - long_line.parts.extent(part),
                (true, Some(width)) => f64::from(width) - offset - long_line.parts.extent(part),
                (false, _) => offset,
            };
            along = (part, x);
            BlockBuilder::fit_long_line(self.blocks, index);
        }
        let top = self.blocks.offset(index);
        match self.blocks.get(index).expect("it has just been laid out") {
            Block::Passage(passage) => {
                place(passage, passage.line_at(byte, range.start), range, top, self.builder.options)
            }
            Block::LongLine(long_line) => {
                let (part, bytes) =
                    (long_line.parts.get(along.0).expect("it has just been laid out"), long_line.parts.range(along.0));
                Fragment {
                    shaped: &part.shaped,
                    line: &part.lines[0],
                    base: range.start + bytes.start - part.lead,
                    next: if bytes.end > long_line.length { range.end } else { range.start + bytes.end },
                    x: along.1,
                    top,
                    baseline: top + f64::from(long_line.extents.over),
                    height: long_line.extents.height().into(),
                }
            }
        }
    }

    /// The line of text that has been laid out and has no other, as in most labels.
    pub(super) fn only_line(&self) -> Option<Fragment<'_>> {
        match self.blocks.get(0) {
            Some(Block::Passage(passage)) if self.blocks.len() == 1 && passage.lines.len() == 1 => {
                Some(place(passage, 0, self.blocks.range(0), 0.0, self.builder.options))
            }
            _ => None,
        }
    }

    /// The whole line that holds `byte` without its break, and the start of the next.
    pub(super) fn row(&mut self, byte: usize) -> (Range<usize>, usize) {
        let index = self.lay_out_block(byte);
        let range = self.blocks.range(index);
        if let Some(Block::LongLine(long_line)) = self.blocks.get(index) {
            return (range.start..range.start + long_line.length, range.end);
        }
        let fragment = self.fragment(byte);
        (fragment.bytes(), fragment.next)
    }

    /// The top of the line that holds `byte`.
    pub(super) fn top_of(&mut self, byte: usize) -> f64 {
        let index = self.lay_out_block(byte);
        self.blocks.offset(index) + self.top_within(index, byte)
    }

    fn top_within(&self, index: usize, byte: usize) -> f64 {
        match self.blocks.get(index) {
            Some(Block::Passage(passage)) => passage.lines[passage.line_at(byte, self.blocks.range(index).start)].top,
            _ => 0.0,
        }
    }

    /// The start of the line at `y` or nearest to it, and how far `y` is below its top.
    pub(super) fn row_at(&mut self, y: f64) -> (usize, f64) {
        let mut from = self.builder.state.anchor;
        if matches!(*self.progress, Progress::Complete(_)) || !self.is_near(y) {
            from = self.blocks.guess(y);
        }
        let distance = y - self.top_of(from);
        self.row_from(from, distance)
    }

    pub(super) fn is_near(&mut self, y: f64) -> bool {
        (y - self.top_of(self.builder.state.anchor)).abs() <= NEAR + self.viewport.map_or(0.0, |it| it.size.height)
    }

    /// Like [`row_at`](Self::row_at), for what is `distance` below the top of the line that holds `byte`.
    pub(super) fn row_from(&mut self, byte: usize, distance: f64) -> (usize, f64) {
        let index = self.lay_out_block(byte);
        let distance = distance + self.top_within(index, byte);
        let (index, distance) =
            self.blocks.walk(index, distance, |blocks, byte| self.builder.lay_out_block(blocks, byte));
        let start = self.blocks.range(index).start;
        let Some(Block::Passage(passage)) = self.blocks.get(index) else { return (start, distance) };
        let line = passage.lines.partition_point(|line| line.top <= distance).saturating_sub(1);
        (passage.line_start(line, start), distance - passage.lines[line].top)
    }

    /// A byte of the fragment at `x`, or nearest to it, in the line that holds `row`, and where what was at `x` is
    /// now that it has been laid out.
    pub(super) fn byte_across(&mut self, row: usize, x: f64) -> (usize, f64) {
        let index = self.lay_out_block(row);
        let (start, column) = (self.blocks.range(index).start, self.viewport.and_then(|viewport| viewport.column));
        let Some(Block::LongLine(long_line)) = self.blocks.content(index) else { return (row, x) };
        let (length, is_rtl, parts) = (long_line.length, long_line.is_rtl, &mut long_line.parts);
        let right = self.builder.options.width.map_or(parts.total(), f64::from);
        let offset = if is_rtl { right - x } else { x };
        let mut lay_out = |parts: &mut _, byte| self.builder.lay_out_part(parts, start, length, is_rtl, byte);
        let known = column.and_then(|byte| byte.checked_sub(start)).filter(|&byte| byte <= length);
        let near = known.filter(|&byte| (parts.offset(parts.index_at(byte)) - offset).abs() <= 8.0 * NEAR);
        let from = near.unwrap_or_else(|| parts.guess(offset));
        let from = lay_out(parts, from);
        let distance = offset - parts.offset(from);
        let (part, within) = parts.walk(from, distance, lay_out);
        let (offset, right) =
            (parts.offset(part) + within, self.builder.options.width.map_or(parts.total(), f64::from));
        (start + parts.range(part).start, if is_rtl { right - offset } else { offset })
    }

    /// Visits in order the fragments that hold some of `bytes`, until `visit` returns `false`. If `columns` is given, a
    /// long line yields only the fragments that overlap it.
    pub(super) fn for_each_fragment(
        &mut self,
        bytes: Range<usize>,
        columns: Option<Range<f64>>,
        mut visit: impl FnMut(&Fragment<'_>) -> bool,
    ) {
        let (mut byte, end) = (bytes.start, bytes.end.min(self.storage().len() + 1));
        while byte < end {
            let index = self.lay_out_block(byte);
            let (mut stop, mut block_end) = (f64::INFINITY, None);
            if let (Some(Block::LongLine(long_line)), Some(columns)) = (self.blocks.get(index), &columns) {
                let (is_rtl, line_end) = (long_line.is_rtl, self.blocks.range(index).end);
                byte = byte.max(self.byte_across(byte, if is_rtl { columns.end } else { columns.start }).0);
                (stop, block_end) = (if is_rtl { -columns.start } else { columns.end }, Some(line_end));
            }
            while byte < end {
                let fragment = self.fragment(byte);
                if !visit(&fragment) {
                    return;
                }
                let reached = if fragment.shaped.is_rtl { -fragment.break_x() } else { fragment.break_x() };
                byte = block_end.filter(|_| reached >= stop).unwrap_or(fragment.next);
                if block_end.is_none_or(|block_end| byte >= block_end) {
                    break;
                }
            }
        }
    }

    /// Visits the fragments that overlap `rows`. In a long line they must also overlap `columns`.
    pub(super) fn for_each_fragment_in(
        &mut self,
        rows: Range<f64>,
        columns: Range<f64>,
        mut visit: impl FnMut(&Fragment<'_>),
    ) {
        let (first, below) = self.row_at(rows.start);
        // Finding the first may have moved them all.
        let top = self.top_of(first) + below;
        self.for_each_fragment(first..usize::MAX, Some(columns), |fragment| {
            let goes_on = fragment.top < top + (rows.end - rows.start);
            if goes_on && fragment.top + fragment.height > top {
                visit(fragment);
            }
            goes_on
        });
    }
}

/// A line of the passage that has the bytes `range` and starts at `top`.
fn place<'a>(passage: &'a Passage, index: usize, range: Range<usize>, top: f64, options: &Options) -> Fragment<'a> {
    let (line, is_last) = (&passage.lines[index], index + 1 == passage.lines.len());
    let (shaped, base) = match &passage.cut {
        Some(cut) if is_last => (&cut.shaped, cut.start),
        _ => (&passage.shaped, range.start - passage.lead),
    };
    let hanging = if shaped.is_rtl { line.advance - line.width } else { 0.0 };
    Fragment {
        shaped,
        line,
        base,
        next: if is_last { range.end } else { passage.line_start(index + 1, range.start) },
        x: options.left_of(line.width.into(), shaped.is_rtl) - f64::from(hanging),
        top: top + line.top,
        baseline: top + line.top + f64::from(line.extents.over),
        height: line.extents.height().into(),
    }
}

/// Reads only a few samples of `range`, so that the cost does not grow with its length.
fn estimate_height(builder: &BlockBuilder<'_>, range: Range<usize>) -> f64 {
    let BlockBuilder { storage, options, .. } = builder;
    let per_line = (f64::from(options.limit()) / (BYTE_ADVANCE * options.em())).max(1.0);
    let step = range.len().div_ceil(SAMPLES).max(SAMPLE_BYTES);
    let (mut lines, mut bytes) = (0.0, 1);
    for start in range.clone().step_by(step) {
        let sample = storage.string(storage.clamp(start..range.end.min(start + SAMPLE_BYTES)));
        bytes += sample.len();
        for part in sample.split_inclusive('\n') {
            // Wide characters take more bytes.
            let filled = (part.len() + part.chars().count()) as f64 / 2.0 / per_line;
            lines += if part.ends_with('\n') { filled.ceil().max(1.0) } else { filled };
        }
    }
    let line_height = options.em() * options.style.line_height.map_or(1.25, f64::from);
    (lines * range.len() as f64 / bytes as f64).max(1.0) * line_height
}
