//! A font at one size, as shaping chose it.

use parley::fontique::Synthesis;
use parley::{Brush, FontData, FontMetrics, Run};
use skrifa::instance::{NormalizedCoord, Size};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider, Tag};

/// Lengths are device pixels.
pub(crate) struct Typeface {
    pub(super) font: FontData,
    pub(super) size: f32,
    pub(super) coordinates: Vec<i16>,
    pub(super) synthesis: Synthesis,
    pub(super) metrics: FontMetrics,
}

/// How far a line must reach from its baseline, in whole device pixels.
#[derive(Clone, Copy, Default)]
pub(super) struct Extents {
    pub(super) over: f32,
    pub(super) under: f32,
}

impl Extents {
    pub(super) fn max(self, other: Self) -> Self {
        Self { over: self.over.max(other.over), under: self.under.max(other.under) }
    }

    pub(super) fn height(self) -> f32 {
        self.over + self.under
    }
}

impl Typeface {
    pub(super) fn of<B: Brush>(run: &Run<'_, B>) -> Self {
        Self {
            font: run.font().clone(),
            size: run.font_size(),
            coordinates: run.normalized_coords().iter().map(|coordinate| coordinate.to_bits()).collect(),
            synthesis: run.synthesis(),
            metrics: *run.font_metrics(),
        }
    }

    pub(super) fn is_that_of<B: Brush>(&self, run: &Run<'_, B>) -> bool {
        (&self.font, self.size, self.synthesis) == (run.font(), run.font_size(), run.synthesis())
    }

    /// The line that this font asks for.
    pub(super) fn extents(&self) -> Extents {
        let FontMetrics { ascent, descent, leading, .. } = self.metrics;
        let above = (leading.round() / 2.0).floor();
        Extents { over: ascent.round() + above, under: descent.round() + leading.round() - above }
    }

    /// A line of `factor` times `size`, with this font at that size in its middle.
    pub(super) fn spaced_extents(&self, size: f32, factor: f32) -> Extents {
        let [ascent, descent] = [self.metrics.ascent, self.metrics.descent].map(|at| (at * size / self.size).round());
        let height = (size * factor).round().max(1.0);
        let over = ascent + ((height - ascent - descent) / 2.0).floor();
        Extents { over, under: height - over }
    }

    /// The glyph of `character` by itself, and its advance.
    pub(super) fn glyph(&self, character: char) -> Option<(u32, f32)> {
        let (font, variation) = (self.tables()?, self.variation());
        let glyph = font.charmap().map(character).filter(|&glyph| glyph != GlyphId::NOTDEF)?;
        // skrifa would round a scaled advance.
        let units = font.glyph_metrics(Size::unscaled(), &variation[..]).advance_width(glyph)?;
        Some((glyph.to_u32(), units * (self.size / f32::from(font.head().ok()?.units_per_em().max(1)))))
    }

    pub(super) fn tables(&self) -> Option<FontRef<'_>> {
        FontRef::from_index(self.font.data.as_ref(), self.font.index).ok()
    }

    /// The position on each axis of a variable font.
    pub(super) fn variation(&self) -> Vec<NormalizedCoord> {
        self.coordinates.iter().copied().map(NormalizedCoord::from_bits).collect()
    }
}

/// Whether any of the font's glyphs may be in colour.
pub(super) fn has_color(font: &FontRef<'_>) -> bool {
    [b"COLR", b"CBDT", b"sbix"].iter().any(|tag| font.table_data(Tag::new(tag)).is_some())
}
