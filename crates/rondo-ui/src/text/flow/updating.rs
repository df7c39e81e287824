//! Keeping as much of a layout as a change leaves true.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::passage::{Block, Passage};
use super::setter::{CONTEXT_BYTES, PASSAGE_BYTES};
use super::track::Track;
use super::typesetter::{Progress, Typesetter};
use crate::text::boundaries::Break;
use crate::text::direction::MAX_NEUTRAL_BYTES;
use crate::text::storage::{Storage, TextChange};

impl Typesetter<'_> {
    /// Forgets all that was shaped.
    pub(super) fn reset(&mut self) {
        if let Some(Block::Passage(passage)) = self.blocks.reset(self.storage().len()) {
            self.setter.memory.spare =
                Some(passage).filter(|passage| passage.shaped.clusters.capacity() <= 4 * PASSAGE_BYTES);
        }
        if let Some(viewport) = self.viewport.as_mut().filter(|_| !self.setter.options.is_unwrapped()) {
            (viewport.beside, viewport.column) = (0.0, None);
        }
        *self.progress = Progress::Changed;
    }

    pub(super) fn follow_width(&mut self) {
        if !self.setter.options.is_unwrapped() {
            self.unwrap();
        }
    }

    /// Forgets where lines break.
    pub(super) fn unwrap(&mut self) {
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
        (self.setter.memory.directions, self.setter.memory.anchor) = Default::default();
        if let Some(viewport) = self.viewport {
            (viewport.below, viewport.beside, viewport.column) = Default::default();
        }
        let options = self.setter.options;
        if is_kept && self.blocks.len() > 1 && options.line_limit.is_none() && !options.is_unwrapped() {
            self.keep_same_paragraphs(old);
        } else {
            self.reset();
        }
    }

    /// For text that is measured whole, and mostly gets new text that is much like the old.
    fn keep_same_paragraphs(&mut self, old: &Storage) {
        let mut blocks = std::mem::replace(self.blocks, Track::new(self.setter.storage.len()));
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
            let (index, is_rtl, storage) = (self.blocks.split(start), self.setter.is_rtl(start), self.storage());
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
        if !self.change_strip(change) {
            let touched = touched(self.blocks, &change.replaced, |block| match block {
                Block::Passage(passage) => Some(passage),
                Block::Strip(_) => None,
            });
            if let Some(Block::Passage(passage)) = self.blocks.content(touched.start).take() {
                self.setter.memory.spare = Some(passage);
            }
            self.blocks.follow(touched, change);
        }
        self.setter.memory.directions.follow(change);
        self.setter.memory.anchor = change.moved(self.setter.memory.anchor);
        if let Some(viewport) = self.viewport {
            viewport.column = viewport.column.map(|byte| change.moved(byte));
        }
        *self.progress = Progress::Changed;
        match self.setter.options.line_limit {
            Some(_) => self.reset(),
            None => self.review_directions(change),
        }
    }

    /// Follows a change that lies inside a strip and leaves it one line, and returns whether this is one.
    fn change_strip(&mut self, change: &TextChange) -> bool {
        let index = self.blocks.index_at(change.replaced.start);
        let start = self.blocks.range(index).start;
        let Some(Block::Strip(strip)) = self.blocks.content(index) else { return false };
        let inner = TextChange::new(change.replaced.start - start..change.replaced.end - start, change.inserted.len());
        let leaves_little =
            (strip.length + inner.inserted.len()).saturating_sub(inner.replaced.len()) < 2 * PASSAGE_BYTES;
        let adds_break = || self.setter.storage.next_break(change.inserted.clone(), Break::Line).is_some();
        if inner.replaced.end > strip.length || leaves_little || adds_break() {
            return false;
        }
        strip.parts.follow(touched(&strip.parts, &inner.replaced, |part| Some(part)), &inner);
        strip.length = strip.length - inner.replaced.len() + inner.inserted.len();
        self.setter.estimate_parts(strip);
        self.blocks.shift_after(index, change);
        true
    }

    /// Drops what was laid out in the wrong direction, of the paragraphs that `change` lies in. It may have given one
    /// another first letter, and that need not be in its first line.
    fn review_directions(&mut self, change: &TextChange) {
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
                Some(Block::Strip(strip)) => strip.is_rtl,
                None => continue,
            };
            if self.setter.is_rtl(start) != was_rtl {
                *self.blocks.content(index) = None;
            }
        }
    }
}

/// The spans that hold or adjoin `range`, or were shaped with any of it.
fn touched<T>(track: &Track<T>, range: &Range<usize>, passage: impl Fn(&T) -> Option<&Passage>) -> Range<usize> {
    let reaches = |&index: &usize| match track.get(index).map(&passage) {
        Some(Some(passage)) => {
            let shaped = passage.shaped_range(track.range(index).start);
            shaped.start <= range.end && range.start <= shaped.end
        }
        _ => false,
    };
    let (first, last) = (track.index_at(range.start.saturating_sub(1)), track.index_at(range.end));
    // A short span may lie between the change and one that was shaped with it.
    let after = (last + 1..track.len()).take_while(|&index| track.range(index).start <= range.end + 8 * CONTEXT_BYTES);
    let first = (0..first).find(reaches).unwrap_or(first);
    first..after.filter(reaches).last().unwrap_or(last) + 1
}
