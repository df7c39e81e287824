//! Lists what to draw for a line: backgrounds, glyphs, images, underlines and strikethroughs.

use std::ops::Range;

use parley::Glyph;

use super::fragment::{Fragment, RunPart};
use super::glyphs::{GlyphRow, Mark};
use super::shaped::{Kind, Run};
use crate::pixels::{Offset, PixelRect};

/// Backgrounds come first, so that a selection can go between them and the glyphs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pass {
    Backgrounds,
    Glyphs,
}

impl Fragment<'_> {
    /// Hands over the marks that can reach into `clip`, with the line's top left corner at `x` and `top`.
    pub(super) fn for_each_mark(&self, pass: Pass, x: f64, top: i32, clip: PixelRect, draw: &mut dyn FnMut(Mark<'_>)) {
        let shaped = self.shaped;
        if pass == Pass::Backgrounds && !shaped.has_backgrounds {
            return;
        }
        // Only a fraction of a pixel is left to `f32`, which is too coarse far along a line.
        let (origin, mut pen) = (Offset::new(x.floor() as i32, top), (x - x.floor()) as f32);
        let baseline = (self.baseline - self.top) as f32;
        let hanging = self.line.advance - self.line.width;
        let shown = if shaped.is_rtl { pen + hanging..f32::MAX } else { f32::MIN..pen + self.line.width };
        self.for_each_run_part(|run_part| {
            let (Run { typeface, look, image, .. }, left) = (run_part.run, pen);
            pen = match run_part.clusters == self.line.clusters {
                true => pen + self.line.advance,
                false => run_part.left_to_right().fold(pen, |pen, index| pen + shaped.clusters[index].advance),
            };
            let rect = |top: f32, height: f32| {
                let [left, right] = [left, pen].map(|x| x.clamp(shown.start, shown.end).round() as i32);
                PixelRect::new(left, top.round() as i32, right, (top.round() + height.round().max(1.0)) as i32) + origin
            };
            if pass == Pass::Backgrounds {
                return look
                    .background
                    .into_iter()
                    .for_each(|color| draw(Mark::Rule(rect(0.0, self.height as f32), color)));
            }
            if let Some(image) = image {
                let height = image.height_at(pen - left);
                return draw(Mark::Image(&image.bitmap, rect(baseline - height, height)));
            }
            let reach = 4.0 * typeface.size;
            let columns = (clip.left - origin.x) as f32 - reach..(clip.right - origin.x) as f32 + reach;
            let glyphs = &mut self.glyphs(&run_part, left, baseline, columns);
            draw(Mark::Glyphs(GlyphRow::new(typeface, glyphs, origin), look.color));
            let metrics = &typeface.metrics;
            if look.has_underline {
                draw(Mark::Rule(rect(baseline - metrics.underline_offset, metrics.underline_size), look.color));
            }
            if look.has_strikethrough {
                draw(Mark::Rule(rect(baseline - metrics.strikethrough_offset, metrics.strikethrough_size), look.color));
            }
        });
    }

    fn glyphs(&self, run_part: &RunPart<'_>, left: f32, y: f32, columns: Range<f32>) -> impl Iterator<Item = Glyph> {
        let (all, is_rtl) = (&self.shaped.glyphs[..], run_part.is_rtl);
        let mut pairs = self.shaped.clusters[run_part.clusters.start..=run_part.clusters.end].windows(2);
        let (mut pen, mut x, mut rest) = (left, left, 0..0);
        std::iter::from_fn(move || {
            while rest.start >= rest.end {
                let [cluster, next] = (if is_rtl { pairs.next_back() } else { pairs.next() })? else { return None };
                (x, pen) = (pen, pen + cluster.advance);
                if columns.contains(&x) && (cluster.kind != Kind::SoftHyphen || cluster.advance > 0.0) {
                    rest = cluster.first_glyph..next.first_glyph;
                }
            }
            let glyph = all.get(rest.next()? as usize)?;
            Some(Glyph { x: x + glyph.x, y: y + glyph.y, ..*glyph })
        })
    }
}
