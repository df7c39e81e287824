//! The shaped part of one line, which may be far too long to shape whole.

use std::ops::Range;

use parley::{Affinity, BoundingBox, Cluster, Cursor, Selection};
use unicode_segmentation::GraphemeCursor;

use super::fonts::{Layout, Setting, shape};
use super::style::Look;
use super::style::TextStyle;

/// A line's text, with what an input method is composing in it.
#[derive(Default)]
pub(super) struct Line {
    pub(super) text: String,
    pub(super) composition: Option<Range<usize>>,
}

/// A place for a caret. Where directions meet one byte has two, and the affinity chooses.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) byte: usize,
    pub(super) affinity: Affinity,
}

impl Place {
    /// At the character that starts at `byte`.
    pub(super) fn before(byte: usize) -> Self {
        Self { byte, affinity: Affinity::Downstream }
    }

    /// At the character that ends at `byte`.
    pub(super) fn after(byte: usize) -> Self {
        Self { byte, affinity: Affinity::Upstream }
    }
}

/// Bytes are those of the whole line, and lengths are device pixels from the excerpt's left edge.
#[derive(Default)]
pub(super) struct Excerpt {
    pub(super) range: Range<usize>,
    pub(super) layout: Layout,
    line_length: usize,
}

impl Excerpt {
    /// Whole characters, at least `reach` bytes on each side of `byte`. Bytes that are near each other mostly get the
    /// same range.
    pub(super) fn range_around(line: &Line, byte: usize, reach: usize) -> Range<usize> {
        let (text, start) = (&line.text, (byte / reach).saturating_sub(1) * reach);
        let at = |byte| GraphemeCursor::new(text.floor_char_boundary(byte), text.len(), true);
        let before = at(start).prev_boundary(text, 0).ok().flatten();
        let after = at(start + 3 * reach).next_boundary(text, 0).ok().flatten();
        before.unwrap_or(0)..after.unwrap_or(text.len())
    }

    pub(super) fn new(line: &Line, range: Range<usize>, setting: Setting) -> Self {
        let mut excerpt = Self::default();
        excerpt.shape(line, range, setting);
        excerpt
    }

    pub(super) fn shape(&mut self, line: &Line, range: Range<usize>, setting: Setting) {
        let setting = if range.len() < line.text.len() { setting.within(&line.text) } else { setting };
        (self.range, self.line_length) = (range, line.text.len());
        let underline = line.composition.as_ref().map(|composition| {
            (self.inside(composition.start)..self.inside(composition.end), TextStyle::new().underline())
        });
        shape(&line.text[self.range.clone()], setting, underline, &mut self.layout);
        self.layout.break_all_lines(None);
    }

    pub(super) fn reaches(&self, byte: usize) -> bool {
        (self.range.start..=self.range.end).contains(&byte)
    }

    /// Whether what lies beyond the excerpt might have a say at `byte`.
    pub(super) fn is_cut_at(&self, byte: usize) -> bool {
        byte <= self.range.start && self.range.start > 0 || byte >= self.range.end && self.range.end < self.line_length
    }

    /// Whether on each side of `byte` the excerpt is `width` wide, or holds all that there is. Text that runs against
    /// the line does not count: its far end is the one that shows first, so it must be there whole.
    pub(super) fn surrounds(&self, byte: usize, width: f32) -> bool {
        let (mut before, mut after) = (0.0, 0.0);
        if self.range.len() < self.line_length {
            let runs = self.layout.lines().flat_map(|line| line.runs());
            for cluster in runs.filter(|run| run.is_rtl() == self.layout.is_rtl()).flat_map(|run| run.clusters()) {
                let side = if cluster.text_range().start < self.inside(byte) { &mut before } else { &mut after };
                *side += cluster.advance();
            }
        }
        (before >= width || self.range.start == 0) && (after >= width || self.range.end == self.line_length)
    }

    /// Where parley's `step` leads from `place`.
    pub(super) fn step(&self, place: Place, step: impl FnOnce(&Cursor, &Layout) -> Cursor) -> Place {
        self.place(step(&self.cursor(place), &self.layout))
    }

    pub(super) fn place_at(&self, x: f32) -> Place {
        self.place(Cursor::from_point(&self.layout, x, 1.0))
    }

    /// The first byte of the character that covers `x`, or is nearest to it.
    pub(super) fn character_at(&self, x: f32) -> usize {
        let cluster = Cluster::from_point(&self.layout, x, 1.0);
        self.range.start + cluster.map_or(0, |(cluster, _)| cluster.text_range().start)
    }

    pub(super) fn word_around(&self, byte: usize) -> Range<usize> {
        let Some(cluster) = self.cluster_after(byte) else { return byte..byte };
        let first = if cluster.is_word_boundary() { Some(cluster) } else { cluster.previous_logical_word() };
        let start = first.map_or(0, |first| first.text_range().start);
        let end = cluster.next_logical_word().map_or(self.range.len(), |next| next.text_range().start);
        self.range.start + start..self.range.start + end
    }

    /// The start of the last word that starts before `byte`.
    pub(super) fn word_start_before(&self, line: &Line, byte: usize) -> usize {
        let clusters = std::iter::successors(self.cluster_before(byte), Cluster::previous_logical);
        let mut starts =
            clusters.filter(Cluster::is_word_boundary).map(|cluster| self.range.start + cluster.text_range().start);
        starts.find(|&start| !line.text[start..].starts_with(char::is_whitespace)).unwrap_or(self.range.start)
    }

    /// The start of what Backspace takes: all of an emoji, but only the last mark of a letter.
    pub(super) fn backspace_from(&self, line: &Line, byte: usize) -> usize {
        let Some(cluster) = self.cluster_before(byte) else { return byte };
        let start = self.range.start + cluster.text_range().start;
        let is_picture = cluster.is_emoji() || line.text[start..].starts_with(is_half_flag);
        if is_picture { start } else { line.text.floor_char_boundary(byte - 1) }
    }

    /// The end of what Delete takes.
    pub(super) fn delete_from(&self, byte: usize) -> usize {
        self.cluster_after(byte).map_or(byte, |cluster| self.range.start + cluster.text_range().end)
    }

    pub(super) fn caret(&self, place: Place) -> BoundingBox {
        self.cursor(place).geometry(&self.layout, 0.0)
    }

    pub(super) fn highlights(&self, from: Place, to: Place) -> impl Iterator<Item = BoundingBox> {
        Selection::new(self.cursor(from), self.cursor(to)).geometry(&self.layout).into_iter().map(|(bounds, _)| bounds)
    }

    fn inside(&self, byte: usize) -> usize {
        byte.clamp(self.range.start, self.range.end) - self.range.start
    }

    fn cluster_before(&self, byte: usize) -> Option<Cluster<'_, Look>> {
        Cluster::from_byte_index(&self.layout, self.inside(byte).checked_sub(1)?)
    }

    fn cluster_after(&self, byte: usize) -> Option<Cluster<'_, Look>> {
        Cluster::from_byte_index(&self.layout, self.inside(byte))
    }

    /// A place inside a cluster stands at its end if it is `after` a part of it, and otherwise at its start.
    fn cursor(&self, place: Place) -> Cursor {
        let passed = self.cluster_before(place.byte).filter(|_| place.affinity == Affinity::Upstream);
        let byte = passed.map_or(self.inside(place.byte), |cluster| cluster.text_range().end);
        Cursor::from_byte_index(&self.layout, byte, place.affinity)
    }

    fn place(&self, cursor: Cursor) -> Place {
        Place { byte: self.range.start + cursor.index(), affinity: cursor.affinity() }
    }
}

fn is_half_flag(character: char) -> bool {
    ('🇦'..='🇿').contains(&character)
}
