//! Shaped text: the clusters and glyphs of one line before it is wrapped. None of this depends on the width.

use std::ops::Range;
use std::sync::Arc;

use parley::Glyph;
use rondo_images::Bitmap;

use super::typeface::{Extents, Typeface};
use crate::color::Color;

/// Lengths are device pixels.
#[derive(Default)]
pub(super) struct Shaped {
    /// In the order of the text. One more stands at the end, so that each has a next.
    pub(super) clusters: Vec<Cluster>,
    /// Each lies relative to the left end of its cluster's baseline.
    pub(super) glyphs: Vec<Glyph>,
    pub(super) runs: Vec<Run>,
    /// The direction of the paragraph.
    pub(super) is_rtl: bool,
    pub(super) has_backgrounds: bool,
    /// The least that a line takes, even an empty one.
    pub(super) strut: Extents,
    pub(super) space: f32,
}

/// A grapheme.
#[derive(Clone, Copy)]
pub(super) struct Cluster {
    pub(super) byte: u32,
    pub(super) first_glyph: u32,
    /// That of a tab, an image or a soft hyphen is set when the text is wrapped.
    pub(super) advance: f32,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Letter,
    /// A later part of a ligature, which the first draws.
    Joined,
    /// It may hang over the end of a line.
    Space,
    Tab,
    /// Its glyph shows only at the end of a line.
    SoftHyphen,
    /// It is a run by itself.
    Image,
}

/// Clusters with one font, look and direction.
pub(super) struct Run {
    pub(super) clusters: Range<usize>,
    pub(super) typeface: Arc<Typeface>,
    pub(super) look: RunStyle,
    pub(super) extents: Extents,
    pub(super) is_rtl: bool,
    /// Runs stand from left to right in this order, on whichever line they come together.
    pub(super) rank: (u32, i32),
    pub(super) image: Option<Box<Image>>,
}

pub(super) struct Image {
    pub(super) bitmap: Arc<Bitmap>,
    pub(super) width: f32,
    pub(super) height: f32,
}

impl Image {
    pub(super) fn height_at(&self, width: f32) -> f32 {
        if width < self.width { (self.height * width / self.width).round() } else { self.height }
    }
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) struct RunStyle {
    pub(super) color: Color,
    pub(super) background: Option<Color>,
    pub(super) has_underline: bool,
    pub(super) has_strikethrough: bool,
}

impl Shaped {
    /// The number of clusters.
    pub(super) fn len(&self) -> usize {
        self.clusters.len() - 1
    }

    pub(super) fn byte(&self, cluster: usize) -> usize {
        self.clusters[cluster].byte as usize
    }

    /// The first cluster that starts at or after `byte`.
    pub(super) fn cluster_from(&self, byte: usize) -> usize {
        self.clusters[..self.len()].partition_point(|cluster| (cluster.byte as usize) < byte)
    }

    pub(super) fn glyphs_of(&self, cluster: usize) -> &[Glyph] {
        &self.glyphs[self.clusters[cluster].first_glyph as usize..self.clusters[cluster + 1].first_glyph as usize]
    }

    /// The runs that hold some of `clusters`.
    pub(super) fn runs_of(&self, clusters: Range<usize>) -> &[Run] {
        if self.runs.len() == 1 && !clusters.is_empty() {
            return &self.runs;
        }
        let from_first = &self.runs[self.runs.partition_point(|run| run.clusters.end <= clusters.start)..];
        &from_first[..from_first.partition_point(|run| run.clusters.start.max(clusters.start) < clusters.end)]
    }

    pub(super) fn push(&mut self, byte: usize, advance: f32, kind: Kind) {
        self.clusters.push(Cluster { byte: byte as u32, first_glyph: self.glyphs.len() as u32, advance, kind });
    }

    /// Lets clusters that were shaped from a stand-in count the bytes of the real text.
    pub(super) fn remap(&mut self, mut real: impl FnMut(usize) -> usize) {
        self.clusters.iter_mut().for_each(|each| each.byte = real(each.byte as usize).try_into().unwrap_or(u32::MAX));
    }
}
