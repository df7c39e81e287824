//! A style's font, ready to shape printable ASCII by itself.
//!
//! Such text has one script, one direction and one font, and finding that out takes parley longer than shaping it. So
//! parley lays out one sample for each style, which settles the font and the line's metrics.

use std::sync::Arc;

use harfrust::font::NormalizedCoord;
use harfrust::{Buffer, ClusterLevel, Direction, Font, Script, ShapeOptions, ShapePlan, ShaperFont};
use parley::{Glyph, Language, Run};

use super::shaped::{Kind, Shaped};
use super::style::Look;
use super::typeface::Typeface;

pub(super) struct AsciiFace {
    typeface: Arc<Typeface>,
    space: f32,
    /// The font's size in logical pixels, which some fonts set their tracking by.
    point_size: f32,
    /// `None` unless one font has all of the sample.
    planned: Option<Arc<PlannedFont>>,
}

struct PlannedFont {
    language: Option<Language>,
    font: Font,
    plan: ShapePlan,
}

impl AsciiFace {
    pub(super) fn sample_text() -> String {
        (' '..='~').collect()
    }

    /// The work for a font is shared with `others`.
    pub(super) fn new<'a>(
        mut sample: parley::Layout<Look>,
        language: Option<Language>,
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
        let planned = (runs.len() == 1).then(|| known.or_else(|| plan(run, language))).flatten();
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

    /// Adds a cluster to `shaped` for each byte of `string`, and returns `true`, if this font can shape it alone.
    pub(super) fn shape(&self, string: &str, buffer: &mut Buffer, shaped: &mut Shaped) -> bool {
        let Some(PlannedFont { font, plan, .. }) = self.planned.as_deref() else { return false };
        buffer.clear();
        buffer.set_cluster_level(ClusterLevel::MonotoneCharacters);
        buffer.push_str(string);
        buffer.set_direction(Direction::LeftToRight);
        buffer.set_script(Some(Script::LATIN));
        let options = ShapeOptions::new().plan(Some(plan)).point_size(Some(self.point_size));
        harfrust::shape(&ShaperFont::new(font), buffer, options).expect("the plan has this direction and script");
        let scale = self.typeface.size / f32::from(font.units_per_em());
        let (infos, mut positions) = (buffer.glyph_infos(), buffer.glyph_positions().iter());
        let (mut index, mut start) = (0, 0);
        while let Some(first) = infos.get(index) {
            let kind = match string.as_bytes()[start] {
                b' ' => Kind::Space,
                b'\t' => Kind::Tab,
                _ => Kind::Letter,
            };
            shaped.push(start, 0.0, kind);
            let mut pen = 0.0;
            for (info, at) in infos[index..].iter().take_while(|info| info.cluster == first.cluster).zip(&mut positions)
            {
                let (x, y) = (pen + at.x_offset as f32 * scale, -at.y_offset as f32 * scale);
                let advance = at.x_advance as f32 * scale;
                if kind != Kind::Tab {
                    shaped.glyphs.push(Glyph { id: info.glyph_id, x, y, advance });
                }
                (pen, index) = (pen + advance, index + 1);
            }
            // The letters of a ligature share its advance.
            let end = infos.get(index).map_or(string.len(), |next| next.cluster as usize);
            let advance = if end == start + 1 { pen } else { pen / (end - start) as f32 };
            shaped.clusters[start].advance = advance;
            (start + 1..end).for_each(|byte| shaped.push(byte, advance, Kind::Joined));
            start = end;
        }
        true
    }
}

fn plan(run: &Run<'_, Look>, language: Option<Language>) -> Option<Arc<PlannedFont>> {
    let coordinates = run.normalized_coords().iter().map(|coordinate| NormalizedCoord::from_bits(coordinate.to_bits()));
    let font = Font::new(run.font().data.clone().into_raw_parts().0, run.font().index)?;
    let font = font.instance_builder().normalized_coords(coordinates).build();
    let tag = language.and_then(|language| language.as_str().parse().ok());
    let plan = ShapePlan::new(&font, Direction::LeftToRight, Some(Script::LATIN), tag.as_ref(), &[]);
    Some(Arc::new(PlannedFont { language, font, plan }))
}
