//! A style's font, ready to shape printable ASCII by itself.
//!
//! Such text has one script, one direction and one font, and finding that out takes parley longer than shaping it. So
//! parley lays out one sample for each style, which settles the font and the line's metrics.

use std::sync::Arc;

use harfrust::font::NormalizedCoord;
use harfrust::{Buffer, ClusterLevel, Direction, Font, Script, ShapeOptions, ShapePlan, ShaperFont};
use parley::{Glyph, Language, Run};

use super::style::Look;

pub(super) struct AsciiFace {
    sample: parley::Layout<Look>,
    /// The font's size in logical pixels, which some fonts set their tracking by.
    point_size: f32,
    planned: Arc<PlannedFont>,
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

    /// Returns `None` unless one font has all of the sample. The work for a font is shared with `others`.
    pub(super) fn new<'a>(
        mut sample: parley::Layout<Look>,
        language: Option<Language>,
        mut others: impl Iterator<Item = &'a Self>,
    ) -> Option<Self> {
        sample.break_all_lines(None);
        let run = sample.get(0).filter(|line| line.runs().count() == 1)?.runs().next()?;
        let same_font = |other: &&Self| {
            (other.run().font(), other.run().normalized_coords()) == (run.font(), run.normalized_coords())
                && other.planned.language == language
        };
        let planned = others.find(same_font).map(|other| other.planned.clone()).or_else(|| plan(&run, language))?;
        Some(Self { point_size: run.font_size() / sample.scale(), planned, sample })
    }

    /// A run in this face's font and size.
    pub(super) fn run(&self) -> Run<'_, Look> {
        self.sample.get(0).and_then(|line| line.runs().next()).expect("`new` found one")
    }

    pub(super) fn line_height(&self) -> f32 {
        self.sample.height()
    }

    /// Replaces `glyphs` with those of `string`, as far down as the baseline and each relative to its own pen.
    pub(super) fn shape(&self, string: &str, buffer: &mut Buffer, glyphs: &mut Vec<Glyph>) {
        let PlannedFont { font, plan, .. } = &*self.planned;
        buffer.clear();
        buffer.set_cluster_level(ClusterLevel::MonotoneCharacters);
        buffer.push_str(string);
        buffer.set_direction(Direction::LeftToRight);
        buffer.set_script(Some(Script::LATIN));
        let options = ShapeOptions::new().plan(Some(plan)).point_size(Some(self.point_size));
        harfrust::shape(&ShaperFont::new(font), buffer, options).expect("the plan has this direction and script");
        let scale = self.run().font_size() / f32::from(font.units_per_em());
        let baseline = self.sample.get(0).map_or(0.0, |line| line.metrics().baseline);
        glyphs.clear();
        glyphs.extend(buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(info, position)| Glyph {
            id: info.glyph_id,
            x: position.x_offset as f32 * scale,
            y: baseline - position.y_offset as f32 * scale,
            advance: position.x_advance as f32 * scale,
        }));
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
