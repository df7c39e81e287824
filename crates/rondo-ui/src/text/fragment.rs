//! One line in its place: where its characters are.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHasher;

use super::position::{Affinity, TextPosition};
use super::shaped::{Run, Shaped};
use super::wrapping::Line;

/// A line, or a part of a very long one. Bytes are those of the whole text, and lengths are device pixels.
pub(super) struct Fragment<'a> {
    pub(super) shaped: &'a Shaped,
    pub(super) line: &'a Line,
    /// The first byte that was shaped.
    pub(super) base: usize,
    /// The first byte of the next fragment, or one past the end of the text.
    pub(super) next: usize,
    /// The left end of the line's advance.
    pub(super) x: f64,
    pub(super) top: f64,
    pub(super) baseline: f64,
    pub(super) height: f64,
}

/// A cluster with its horizontal position.
#[derive(Clone)]
pub(super) struct PlacedCluster {
    pub(super) bytes: Range<usize>,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) is_rtl: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Left,
    Right,
}

impl Side {
    /// The side on which text of that direction ends.
    pub(super) fn end(is_rtl: bool) -> Self {
        if is_rtl { Self::Left } else { Self::Right }
    }

    pub(super) fn opposite(self) -> Self {
        Self::end(self == Self::Right)
    }
}

impl PlacedCluster {
    pub(super) fn position(&self, side: Side) -> TextPosition {
        match side == Side::end(self.is_rtl) {
            true => TextPosition::after(self.bytes.end),
            false => TextPosition::before(self.bytes.start),
        }
    }
}

/// The clusters of one run that lie in one line.
pub(super) struct RunPart<'a> {
    pub(super) run: &'a Run,
    pub(super) clusters: Range<usize>,
    pub(super) is_rtl: bool,
}

impl RunPart<'_> {
    pub(super) fn left_to_right(&self) -> impl Iterator<Item = usize> + use<> {
        let (Range { start, end }, is_rtl) = (self.clusters.clone(), self.is_rtl);
        (start..end).map(move |index| if is_rtl { start + end - 1 - index } else { index })
    }
}

impl<'a> Fragment<'a> {
    /// Without the line break.
    pub(super) fn bytes(&self) -> Range<usize> {
        self.base + self.shaped.byte(self.line.clusters.start)..self.base + self.shaped.byte(self.line.clusters.end)
    }

    /// Whether the next fragment goes on with no line break in between.
    pub(super) fn is_continued(&self) -> bool {
        self.bytes().end == self.next
    }

    /// Visits the line's runs from left to right.
    pub(super) fn for_each_run_part(&self, mut visit: impl FnMut(RunPart<'a>)) {
        let (shaped, Line { clusters, trailing, .. }) = (self.shaped, self.line);
        let part = |run: &'a Run, within: &Range<usize>, is_rtl: bool| RunPart {
            run,
            clusters: run.clusters.start.max(within.start)..run.clusters.end.min(within.end),
            is_rtl,
        };
        if let [run] = &shaped.runs[..]
            && run.is_rtl == shaped.is_rtl
        {
            return visit(part(run, clusters, run.is_rtl));
        }
        let (body, spaces) = (clusters.start..*trailing, *trailing..clusters.end);
        let mut run_parts: Vec<_> =
            shaped.runs_of(body.clone()).iter().map(|run| part(run, &body, run.is_rtl)).collect();
        run_parts.sort_unstable_by_key(|run_part| run_part.run.rank);
        let spaces = shaped.runs_of(spaces.clone()).iter().map(|run| part(run, &spaces, shaped.is_rtl));
        match shaped.is_rtl {
            true => spaces.rev().chain(run_parts).for_each(visit),
            false => run_parts.into_iter().chain(spaces).for_each(visit),
        }
    }

    /// The clusters from left to right.
    pub(super) fn placed(&self) -> Vec<PlacedCluster> {
        let (mut placed, mut pen) = (Vec::with_capacity(self.line.clusters.len()), 0.0);
        self.for_each_run_part(|run_part| {
            placed.extend(run_part.left_to_right().map(|index| {
                let left = self.x + f64::from(pen);
                pen += self.shaped.clusters[index].advance;
                let bytes = self.base + self.shaped.byte(index)..self.base + self.shaped.byte(index + 1);
                PlacedCluster { bytes, left, right: self.x + f64::from(pen), is_rtl: run_part.is_rtl }
            }));
        });
        placed
    }

    /// How many of `placed` lie to the left of a caret. Inside a cluster, the caret's affinity chooses the edge.
    pub(super) fn slot(&self, placed: &[PlacedCluster], position: TextPosition) -> usize {
        let Range { start, end } = self.bytes();
        let byte = position.byte.clamp(start, end);
        let trails = byte == end || byte > start && position.affinity == Affinity::Upstream;
        let held = if trails { byte.saturating_sub(1) } else { byte };
        let index = placed.iter().position(|cluster| cluster.bytes.contains(&held));
        index.map_or(0, |index| index + usize::from(trails != placed[index].is_rtl))
    }

    pub(super) fn caret_x(&self, position: TextPosition) -> f64 {
        let placed = self.placed();
        self.slot(&placed, position).checked_sub(1).map_or(self.x, |index| placed[index].right)
    }

    /// The cluster that covers `x`, or is nearest to it.
    pub(super) fn cluster_at(&self, x: f64) -> Option<PlacedCluster> {
        let placed = self.placed();
        placed.iter().find(|cluster| x < cluster.right).or(placed.last()).cloned()
    }

    pub(super) fn position_at(&self, x: f64) -> TextPosition {
        let Some(cluster) = self.cluster_at(x) else { return TextPosition::before(self.bytes().start) };
        cluster.position(if 2.0 * x <= cluster.left + cluster.right { Side::Left } else { Side::Right })
    }

    /// The position at the far end on one side.
    pub(super) fn edge(&self, side: Side) -> TextPosition {
        let placed = self.placed();
        let outermost = if side == Side::Left { placed.first() } else { placed.last() };
        outermost.map_or(TextPosition::before(self.bytes().start), |cluster| cluster.position(side))
    }

    /// Where the line break stands, which is at the end of the line in the paragraph's direction.
    pub(super) fn break_x(&self) -> f64 {
        if self.shaped.is_rtl { self.x } else { self.x + f64::from(self.line.advance) }
    }

    /// The columns that `range` covers, from left to right. A line break is as wide as a space.
    pub(super) fn columns(&self, range: &Range<usize>) -> Vec<Range<f64>> {
        let mut placed = self.placed();
        if !self.is_continued() {
            let (x, space, is_rtl) = (self.break_x(), f64::from(self.shaped.space), self.shaped.is_rtl);
            let (index, left, right) = if is_rtl { (0, x - space, x) } else { (placed.len(), x, x + space) };
            placed.insert(index, PlacedCluster { bytes: self.bytes().end..self.next, left, right, is_rtl });
        }
        let is_inside = |cluster: &PlacedCluster| cluster.bytes.start < range.end && range.start < cluster.bytes.end;
        let groups = placed.split(|cluster| !is_inside(cluster));
        groups.filter_map(|group| Some(group.first()?.left..group.last()?.right)).collect()
    }

    /// Equal for lines that are drawn alike.
    pub(super) fn digest(&self) -> u64 {
        let digest = self.line.digest.get().unwrap_or_else(|| {
            let mut hasher = FxHasher::default();
            self.for_each_run_part(|run_part| {
                let Run { typeface, look, image, .. } = run_part.run;
                let image = image.as_ref().map(|image| (Arc::as_ptr(&image.bitmap), image.height.to_bits()));
                (typeface.font.data.id(), typeface.font.index, typeface.size.to_bits(), look, image).hash(&mut hasher);
                (&typeface.coordinates, typeface.synthesis.embolden(), typeface.synthesis.skew().is_some())
                    .hash(&mut hasher);
                for index in run_part.left_to_right() {
                    self.shaped.clusters[index].advance.to_bits().hash(&mut hasher);
                    for glyph in self.shaped.glyphs_of(index) {
                        (glyph.id, glyph.x.to_bits(), glyph.y.to_bits()).hash(&mut hasher);
                    }
                }
            });
            hasher.finish()
        });
        self.line.digest.set(Some(digest));
        digest ^ (self.baseline - self.top).to_bits()
    }
}
