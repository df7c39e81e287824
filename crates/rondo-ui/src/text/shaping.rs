//! Turning styled text into clusters: through parley, or for plain Latin straight through the font.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use parley::{BaseDirection, Glyph};
use unicode_segmentation::UnicodeSegmentation;

use super::fonts::{Layout, ShapingOptions, shape, with_latin_face};
use super::shaped::{Image, Kind, Run, RunStyle, Shaped};
use super::style::{DEFAULT_COLOR, TextStyle};
use super::styled::{Span, Text};
use super::typeface::{Extents, Typeface};
use crate::color::Color;

const BULLET: &str = "•";
const LINK_STYLE: TextStyle = TextStyle::new().color(Color::ACCENT).underline();
/// The memory that longer text has needed is not kept.
const MAX_SCRATCH_BYTES: usize = 8192;

thread_local! {
    static SCRATCH: Cell<Option<Box<Layout>>> = const { Cell::new(None) };
}

impl Shaped {
    /// Becomes `range` of `text`, which has no line break. `shaping` says which way its paragraph runs.
    pub(super) fn shape(&mut self, text: &Text, range: Range<usize>, shaping: ShapingOptions) {
        self.clusters.clear();
        self.glyphs.clear();
        self.runs.clear();
        self.is_rtl = shaping.direction == BaseDirection::Rtl;
        let (string, spans) = (&text.as_str()[range.clone()], spans_with_links(text, range.clone()));
        if self.clusters.capacity() <= string.len() {
            self.clusters.reserve_exact(string.chars().count() + 1);
            self.glyphs.reserve_exact(self.clusters.capacity());
        }
        let is_plain = !self.is_rtl && spans.is_empty();
        let primary = with_latin_face(shaping, |face, buffer| {
            let typeface = face.typeface();
            (self.strut, self.space) = (extents(typeface, typeface, shaping.style), face.space());
            if string.is_empty() {
                return None;
            }
            if !is_plain || !face.shape(string, buffer, self) {
                return Some(typeface.clone());
            }
            let (clusters, typeface, look) = (0..self.clusters.len(), typeface.clone(), run_style(shaping.style));
            let run = Run { clusters, typeface, look, extents: self.strut, is_rtl: false, rank: (0, 0), image: None };
            self.runs.reserve_exact(1);
            self.runs.push(run);
            None
        });
        if let Some(primary) = primary {
            let mut layout = SCRATCH.take().unwrap_or_default();
            shape(string, shaping, spans.iter().cloned(), &mut layout);
            layout.break_all_lines(None);
            LayoutCopier { shaped: self, text, range, shaping, spans: &spans, primary }.copy(&layout);
            SCRATCH.set(Some(layout).filter(|_| string.len() <= MAX_SCRATCH_BYTES));
        }
        self.has_backgrounds = self.runs.iter().any(|run| run.look.background.is_some());
        self.push(string.len(), 0.0, Kind::Letter);
    }

    /// Becomes a bullet for each grapheme of `string`.
    pub(super) fn shape_masked(&mut self, string: &str, shaping: ShapingOptions) {
        let starts: Vec<_> = string.grapheme_indices(true).map(|(start, _)| start).collect();
        let bullets = Text::from(BULLET.repeat(starts.len()));
        self.shape(&bullets, 0..bullets.as_str().len(), shaping);
        self.remap(|byte| starts.get(byte / BULLET.len()).copied().unwrap_or(string.len()));
    }
}

fn spans_with_links(text: &Text, range: Range<usize>) -> Vec<Span> {
    if text.links_in(range.clone()).next().is_none() {
        return text.spans_in(range).collect();
    }
    let mut styled = Text::from(&text.as_str()[range.clone()]);
    text.links_in(range.clone()).for_each(|(link, _)| styled.set_style(link, LINK_STYLE));
    text.spans_in(range).for_each(|(span, style)| styled.add_style(span, style));
    styled.spans().collect()
}

fn run_style(style: TextStyle) -> RunStyle {
    RunStyle {
        color: style.color.unwrap_or(DEFAULT_COLOR),
        background: style.background,
        has_underline: style.has_underline(),
        has_strikethrough: style.has_strikethrough(),
    }
}

/// A line height that a style sets holds whichever fonts stand in for the `primary` one.
fn extents(typeface: &Typeface, primary: &Typeface, style: TextStyle) -> Extents {
    style.line_height.map_or_else(|| typeface.extents(), |factor| primary.spaced_extents(typeface.size, factor))
}

/// Characters that fonts would draw as boxes. The shaper itself hides those that Unicode says to ignore.
fn is_invisible(character: char) -> bool {
    character.is_control() || matches!(character, '\u{fff9}'..='\u{fffc}')
}

/// Copies what parley has shaped.
struct LayoutCopier<'a> {
    shaped: &'a mut Shaped,
    text: &'a Text,
    range: Range<usize>,
    shaping: ShapingOptions,
    /// Those that have not been passed.
    spans: &'a [Span],
    primary: Arc<Typeface>,
}

impl LayoutCopier<'_> {
    fn copy(mut self, layout: &Layout) {
        let mut runs: Vec<_> = layout.lines().flat_map(|line| line.runs()).zip(0..).collect();
        runs.sort_unstable_by_key(|(run, _)| run.text_range().start);
        let (string, mut typefaces) = (&self.text.as_str()[self.range.clone()], vec![self.primary.clone()]);
        for (run, rank) in runs {
            let known = typefaces.iter().rev().take(8).find(|typeface| typeface.is_that_of(&run)).cloned();
            let typeface = known.unwrap_or_else(|| typefaces.push_mut(Arc::new(Typeface::of(&run))).clone());
            let (mut style_end, mut ligature) = (0, self.shaped.glyphs.len());
            for cluster in run.clusters() {
                let byte = cluster.text_range().start;
                let first = string[byte..].chars().next().unwrap_or_default();
                let image = (first == '\u{fffc}').then(|| self.image_at(byte)).flatten();
                let kind = match first {
                    _ if image.is_some() => Kind::Image,
                    _ if cluster.is_ligature_continuation() => Kind::Joined,
                    '\t' => Kind::Tab,
                    '\u{ad}' => Kind::SoftHyphen,
                    ' ' | '\u{1680}' | '\u{2000}'..='\u{2006}' | '\u{2008}'..='\u{200a}' | '\u{3000}' => Kind::Space,
                    _ => Kind::Letter,
                };
                if byte >= style_end || kind == Kind::Image {
                    style_end = self.start_run(byte, &typeface, run.is_rtl(), rank, image);
                }
                let shows = !is_invisible(first) && kind != Kind::SoftHyphen;
                let advance = if shows { cluster.advance() } else { 0.0 };
                let shaped = &mut *self.shaped;
                shaped.push(byte, advance, kind);
                match kind {
                    // The first part of the ligature is then at its right.
                    Kind::Joined if run.is_rtl() => shaped.glyphs[ligature..].iter_mut().for_each(|it| it.x -= advance),
                    Kind::Joined => {}
                    Kind::SoftHyphen => shaped.glyphs.extend(typeface.glyph('-').map(|(id, advance)| Glyph {
                        id,
                        x: 0.0,
                        y: 0.0,
                        advance,
                    })),
                    _ if shows => {
                        let mut pen = 0.0;
                        ligature = shaped.glyphs.len();
                        cluster.glyphs().for_each(|glyph| {
                            shaped.glyphs.push(Glyph { x: pen + glyph.x, ..glyph });
                            pen += glyph.advance;
                        });
                    }
                    _ => {}
                }
                if let Some(run) = shaped.runs.last_mut() {
                    run.clusters.end += 1;
                    // A font that was chosen for what does not show must not make the line taller.
                    if advance > 0.0 && run.extents.height() == 0.0 {
                        let style = self.spans.first().filter(|(span, _)| span.contains(&byte));
                        let style = style.map_or(self.shaping.style, |(_, style)| style.or(self.shaping.style));
                        run.extents = extents(&typeface, &self.primary, style);
                    }
                }
            }
        }
    }

    /// Returns the byte at which the next run must start.
    fn start_run(
        &mut self,
        byte: usize,
        typeface: &Arc<Typeface>,
        is_rtl: bool,
        rank: u32,
        image: Option<Box<Image>>,
    ) -> usize {
        self.spans = &self.spans[self.spans.partition_point(|(span, _)| span.end <= byte)..];
        let (style, end) = match self.spans.first() {
            Some((span, style)) if span.start <= byte => (style.or(self.shaping.style), span.end),
            next => (self.shaping.style, next.map_or(usize::MAX, |(span, _)| span.start)),
        };
        let (first, index) = (self.shaped.clusters.len(), self.shaped.runs.len() as i32);
        let end = if image.is_some() { byte } else { end };
        self.shaped.runs.push(Run {
            clusters: first..first,
            typeface: typeface.clone(),
            look: run_style(style),
            extents: Extents::default(),
            is_rtl,
            rank: (rank, if is_rtl { -index } else { index }),
            image,
        });
        end
    }

    fn image_at(&self, byte: usize) -> Option<Box<Image>> {
        let image = self.text.image_at(self.range.start + byte)?;
        let size = self.shaping.scale.snap_size(image.size());
        Some(Box::new(Image { bitmap: image.bitmap().clone(), width: size.width as f32, height: size.height as f32 }))
    }
}
