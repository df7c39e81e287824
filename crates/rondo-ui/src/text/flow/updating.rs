//! Updates a layout after a change, and keeps the parts that are still valid.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::block_builder::{CONTEXT_BYTES, PASSAGE_BYTES};
use super::passage::{Block, Passage};
use super::span_list::SpanList;
use super::typesetter::{Progress, Typesetter};
use crate::text::boundaries::Break;
use crate::text::direction::MAX_NEUTRAL_BYTES;
use crate::text::storage::{Storage, TextChange};

impl Typesetter<'_> {
    /// Forgets all that was shaped.
    pub(super) fn reset(&mut self) {
        if let Some(Block::Passage(passage)) = self.blocks.reset(self.storage().len()) {
            self.builder.state.spare =
                Some(passage).filter(|passage| passage.shaped.clusters.capacity() <= 4 * PASSAGE_BYTES);
        }
        if let Some(viewport) = self.viewport.as_mut().filter(|_| !self.builder.options.is_unwrapped()) {
            (viewport.beside, viewport.column) = (0.0, None);
        }
        *self.progress = Progress::Changed;
    }

    pub(super) fn follow_width(&mut self) {
        if !self.builder.options.is_unwrapped() && !self.is_one_line_that_fits() {
            self.forget_line_breaks();
        }
    }

    /// Whether the text has been measured as one whole line, which the new width leaves as it is. Most labels are
    /// measured at one width and drawn at another, and need not be wrapped twice.
    fn is_one_line_that_fits(&self) -> bool {
        let Some(Block::Passage(passage)) = self.blocks.get(0).filter(|_| self.blocks.len() == 1) else { return false };
        let [line] = &passage.lines[..] else { return false };
        matches!(*self.progress, Progress::Complete(_))
            && passage.cut.is_none()
            // The old width may have shrunk an image, or left spaces hanging past it.
            && passage.shaped.runs.iter().all(|run| run.image.is_none())
            && line.width == line.advance
            && line.advance <= self.builder.options.limit()
    }

    /// Forgets where lines break.
    pub(super) fn forget_line_breaks(&mut self) {
        let last = self.blocks.len() - 1;
        if let Some(Block::Passage(passage)) = self.blocks.content(last)
            && let Some(cut) = passage.cut.take()
        {
            self.blocks.split(cut.end);
        }
        for block in self.blocks.contents() {
            if let Block::Passage(passage) = block {
                passage.lines.clear();
            }
        }
        self.blocks.forget_estimates();
        *self.progress = Progress::Changed;
    }

    /// Call when the text has taken the place of `old`.
    pub(super) fn start_over(&mut self, old: &Storage) {
        let is_kept = matches!(*self.progress, Progress::Complete(_)) && self.viewport.is_none();
        (self.builder.state.directions, self.builder.state.anchor) = Default::default();
        if let Some(viewport) = self.viewport {
            (viewport.below, viewport.beside, viewport.column) = Default::default();
        }
        let options = self.builder.options;
        if is_kept && self.blocks.len() > 1 && options.line_limit.is_none() && !options.is_unwrapped() {
            self.keep_same_paragraphs(old);
        } else {
            self.reset();
        }
    }

    /// For text that is measured whole, and mostly gets new text that is much like the old.
    fn keep_same_paragraphs(&mut self, old: &Storage) {
        let mut blocks = std::mem::replace(self.blocks, SpanList::new(self.builder.storage.len()));
        let mut known: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for index in (0..blocks.len()).rev() {
            if let Some(Block::Passage(passage)) = blocks.content(index).take()
                && passage.lead == 0
                && passage
                    .lines
                    .last()
                    .is_some_and(|last| passage.is_closed && last.clusters.end == passage.shaped.len())
            {
                let range = passage.shaped_range(blocks.range(index).start);
                known.entry(old.string(range.clone())).or_default().push((range, passage));
            }
        }
        let mut start = 0;
        while start <= self.storage().len() {
            let end = self.storage().len();
            let closed = self.storage().next_break(start..end, Break::Line).unwrap_or(end..end + 1);
            let (index, is_rtl, storage) = (self.blocks.split(start), self.builder.is_rtl(start), self.storage());
            let is_same = |(range, passage): &mut (Range<usize>, Box<Passage>)| {
                let ((old, range), (new, other)) = (old.excerpt(range.clone()), storage.excerpt(start..closed.start));
                passage.shaped.is_rtl == is_rtl && old.is_styled_like(range, &new, other)
            };
            let same = known.get_mut(&*storage.string(start..closed.start)).and_then(|same| same.pop_if(is_same));
            if let Some((_, passage)) = same {
                self.blocks.split(closed.end);
                self.blocks.set_extent(index, passage.height());
                *self.blocks.content(index) = Some(Block::Passage(passage));
            }
            start = closed.end;
        }
        *self.progress = Progress::Changed;
    }

    /// Call when the text has been changed.
    pub(super) fn follow(&mut self, change: &TextChange) {
        if !self.edit_long_line(change) {
            let touched = touched(self.blocks, &change.replaced, |block| match block {
                Block::Passage(passage) => Some(passage),
                Block::LongLine(_) => None,
            });
            if let Some(Block::Passage(passage)) = self.blocks.content(touched.start).take() {
                self.builder.state.spare = Some(passage);
            }
            self.blocks.follow(touched, change);
        }
        self.builder.state.directions.follow(change);
        self.builder.state.anchor = change.moved(self.builder.state.anchor);
        if let Some(viewport) = self.viewport {
            viewport.column = viewport.column.map(|byte| change.moved(byte));
        }
        *self.progress = Progress::Changed;
        match self.builder.options.line_limit {
            Some(_) => self.reset(),
            None => self.drop_wrong_directions(change),
        }
    }

    /// Handles a change that lies inside a long line and leaves it one line. Returns `false` for any other change.
    fn edit_long_line(&mut self, change: &TextChange) -> bool {
        let index = self.blocks.index_at(change.replaced.start);
        let start = self.blocks.range(index).start;
        let Some(Block::LongLine(long_line)) = self.blocks.content(index) else { return false };
        let inner = TextChange::new(change.replaced.start - start..change.replaced.end - start, change.inserted.len());
        let leaves_little =
            (long_line.length + inner.inserted.len()).saturating_sub(inner.replaced.len()) < 2 * PASSAGE_BYTES;
        let adds_break = || self.builder.storage.next_break(change.inserted.clone(), Break::Line).is_some();
        if inner.replaced.end > long_line.length || leaves_little || adds_break() {
            return false;
        }
        long_line.parts.follow(touched(&long_line.parts, &inner.replaced, |part| Some(part)), &inner);
        long_line.length = long_line.length - inner.replaced.len() + inner.inserted.len();
        self.builder.estimate_parts(long_line);
        self.blocks.shift_after(index, change);
        true
    }

    /// Drops the blocks that were laid out in the wrong direction. An edit can give a paragraph a new first letter, and
    /// that letter need not be in the paragraph's first line.
    fn drop_wrong_directions(&mut self, change: &TextChange) {
        let Range { start: changed, end: byte } = change.inserted;
        let is_settled = |&index: &usize| {
            let start = self.blocks.range(index).start;
            start + MAX_NEUTRAL_BYTES < changed || self.storage().starts(start, Break::Paragraph)
        };
        let first = (0..=self.blocks.index_at(changed)).rfind(is_settled).unwrap_or(0);
        for index in first..self.blocks.len() {
            let start = self.blocks.range(index).start;
            let was_rtl = match self.blocks.get(index) {
                _ if start > byte && self.storage().starts(start, Break::Paragraph) => return,
                Some(Block::Passage(passage)) => passage.shaped.is_rtl,
                Some(Block::LongLine(long_line)) => long_line.is_rtl,
                None => continue,
            };
            if self.builder.is_rtl(start) != was_rtl {
                *self.blocks.content(index) = None;
            }
        }
    }
}

/// The spans that hold or adjoin `range`, or were shaped with any of it.
fn touched<T>(spans: &SpanList<T>, range: &Range<usize>, passage: impl Fn(&T) -> Option<&Passage>) -> Range<usize> {
    let reaches = |&index: &usize| match spans.get(index).map(&passage) {
        Some(Some(passage)) => {
            let shaped = passage.shaped_range(spans.range(index).start);
            shaped.start <= range.end && range.start <= shaped.end
        }
        _ => false,
    };
    let (first, last) = (spans.index_at(range.start.saturating_sub(1)), spans.index_at(range.end));
    // A short span may lie between the change and one that was shaped with it.
    let after = (last + 1..spans.len()).take_while(|&index| spans.range(index).start <= range.end + 8 * CONTEXT_BYTES);
    let first = (0..first).find(reaches).unwrap_or(first);
    first..after.filter(reaches).last().unwrap_or(last) + 1
}
