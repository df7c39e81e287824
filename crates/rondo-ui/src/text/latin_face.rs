//! A style's font, ready to shape plain Latin text by itself.
//!
//! Such text has one script, one direction and one font, and finding that out takes parley longer than shaping it. So
//! parley lays out one sample for each style, which settles the font and the line's metrics.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use harfrust::font::NormalizedCoord;
use harfrust::{
    Buffer, ClusterLevel, Direction, Font, GlyphInfo, GlyphPosition, Script, ShapeOptions, ShapePlan, ShaperFont,
};
use parley::{Glyph, Language, Run};
use rustc_hash::FxHashSet;
use skrifa::{GlyphId, MetadataProvider};

use super::shaped::{Cluster, Kind, Shaped};
use super::typeface::Typeface;

/// Letters and punctuation beyond ASCII. Each is a grapheme by itself, shows, is no emoji and runs from left to right.
const BEYOND_ASCII: [RangeInclusive<char>; 6] = ['\u{a0}'..='¬', '®'..='ɏ', 'Ḁ'..='ỿ', '‐'..='‧', '‰'..='›', '€'..='€'];

pub(super) struct LatinFace {
    typeface: Arc<Typeface>,
    space: f32,
    /// The font's size in logical pixels, which some fonts set their tracking by.
    point_size: f32,
    /// `None` unless one font of the style's own family has all of the sample.
    planned: Option<Arc<PlannedFont>>,
}

struct PlannedFont {
    language: Option<Language>,
    font: Font,
    plan: ShapePlan,
    /// Those of [`BEYOND_ASCII`] that the font has.
    beyond_ascii: OnceLock<FxHashSet<char>>,
}

impl LatinFace {
    pub(super) fn sample_text() -> String {
        (' '..='~').collect()
    }

    /// The work for a font is shared with `others`.
    pub(super) fn new<'a>(
        mut sample: parley::Layout<()>,
        language: Option<Language>,
        is_own: bool,
        others: impl Iterator<Item = &'a Self>,
    ) -> Self {
        sample.break_all_lines(None);
        let runs: Vec<_> = sample.lines().flat_map(|line| line.runs()).collect();
        let run = runs.first().expect("the bundled fonts have ASCII");
        let typeface = Arc::new(Typeface::of(run));
        let same_font = |other: &&Self| {
            (&other.typeface.font, &other.typeface.coordinates) == (&typeface.font, &typeface.coordinates)
        };
        let known =
            others.filter(same_font).find_map(|other| other.planned.clone().filter(|it| it.language == language));
        let planned = (is_own && runs.len() == 1).then(|| known.or_else(|| plan(run, language))).flatten();
        let space = run.clusters().next().map_or(0.0, |space| space.advance());
        Self { point_size: run.font_size() / sample.scale(), planned, typeface, space }
    }

    pub(super) fn typeface(&self) -> &Arc<Typeface> {
        &self.typeface
    }

    /// The advance of a space.
    pub(super) fn space(&self) -> f32 {
        self.space
    }

    /// Whether `string` has only tabs, and Latin characters that the font has.
    fn can_shape(&self, planned: &PlannedFont, string: &str) -> bool {
        let find = || {
            let font = skrifa::FontRef::from_index(self.typeface.font.data.as_ref(), self.typeface.font.index);
            let charmap = font.map(|font| font.charmap()).unwrap_or_default();
            BEYOND_ASCII
                .into_iter()
                .flatten()
                .filter(|&character| charmap.map(character) > Some(GlyphId::NOTDEF))
                .collect()
        };
        let is_ascii = |character| matches!(character, ' '..='~' | '\t');
        string.bytes().fold(true, |all, byte| all & is_ascii(byte.into()))
            || string.chars().all(|it| is_ascii(it) || planned.beyond_ascii.get_or_init(find).contains(&it))
    }

    /// Adds a cluster to `shaped` for each character of `string`, and returns `true`, if this font can shape it alone.
    pub(super) fn shape(&self, string: &str, buffer: &mut Buffer, shaped: &mut Shaped) -> bool {
        let planned = self.planned.as_deref().filter(|planned| self.can_shape(planned, string));
        let Some(PlannedFont { font, plan, .. }) = planned else { return false };
        buffer.clear();
        buffer.set_cluster_level(ClusterLevel::MonotoneCharacters);
        buffer.push_str(string);
        buffer.set_direction(Direction::LeftToRight);
        buffer.set_script(Some(Script::LATIN));
        let options = ShapeOptions::new().plan(Some(plan)).point_size(Some(self.point_size));
        harfrust::shape(&ShaperFont::new(font), buffer, options).expect("the plan has this direction and script");
        let scale = self.typeface.size / f32::from(font.units_per_em());
        let glyph = |info: &GlyphInfo, at: &GlyphPosition, pen: f32| Glyph {
            id: info.glyph_id,
            x: pen + at.x_offset as f32 * scale,
            y: -at.y_offset as f32 * scale,
            advance: at.x_advance as f32 * scale,
        };
        let kind_of = |byte: u8| match byte {
            b' ' => Kind::Space,
            b'\t' => Kind::Tab,
            _ => Kind::Letter,
        };
        let (infos, mut positions) = (buffer.glyph_infos(), buffer.glyph_positions().iter());
        // Most short labels have a glyph for each byte.
        let mut pairs = infos.iter().zip(string.bytes()).zip(0..);
        if infos.len() == string.len() && pairs.all(|((info, byte), index)| info.cluster == index && byte != b'\t') {
            shaped.glyphs.extend(infos.iter().zip(positions).map(|(info, at)| glyph(info, at, 0.0)));
            let clusters = shaped.glyphs.iter().zip(string.as_bytes()).enumerate().map(|(index, (glyph, &byte))| {
                Cluster { byte: index as u32, first_glyph: index as u32, advance: glyph.advance, kind: kind_of(byte) }
            });
            shaped.clusters.extend(clusters);
            return true;
        }
        let (mut index, mut start) = (0, 0);
        while let Some(first) = infos.get(index) {
            let kind = kind_of(string.as_bytes()[start]);
            let cluster = shaped.clusters.len();
            shaped.push(start, 0.0, kind);
            let mut pen = 0.0;
            for (info, at) in infos[index..].iter().take_while(|info| info.cluster == first.cluster).zip(&mut positions)
            {
                let glyph = glyph(info, at, pen);
                if kind != Kind::Tab {
                    shaped.glyphs.push(glyph);
                }
                (pen, index) = (pen + glyph.advance, index + 1);
            }
            // The letters of a ligature share its advance.
            let end = infos.get(index).map_or(string.len(), |next| next.cluster as usize);
            shaped.clusters[cluster].advance = pen;
            if end > start + 1 {
                let advance = pen / string[start..end].chars().count() as f32;
                shaped.clusters[cluster].advance = advance;
                let rest = string[start..end].char_indices().skip(1);
                rest.for_each(|(byte, _)| shaped.push(start + byte, advance, Kind::Joined));
            }
            start = end;
        }
        true
    }
}

fn plan(run: &Run<'_, ()>, language: Option<Language>) -> Option<Arc<PlannedFont>> {
    let coordinates = run.normalized_coords().iter().map(|coordinate| NormalizedCoord::from_bits(coordinate.to_bits()));
    let font = Font::new(run.font().data.clone().into_raw_parts().0, run.font().index)?;
    let font = font.instance_builder().normalized_coords(coordinates).build();
    let tag = language.and_then(|language| language.as_str().parse().ok());
    let plan = ShapePlan::new(&font, Direction::LeftToRight, Some(Script::LATIN), tag.as_ref(), &[]);
    Some(Arc::new(PlannedFont { language, font, plan, beyond_ascii: OnceLock::new() }))
}
