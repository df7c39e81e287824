//! Shaped lines as glyph images, each rasterised once.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

use parley::{Glyph, GlyphRun, PositionedLayoutItem, Run};
use rondo_images::Bitmap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use swash::scale::image::{Content, Image};
use swash::scale::{Render, ScaleContext, Source, StrikeWith};
use swash::zeno::{Angle, Transform, Vector};

use super::fonts::Layout;
use crate::color::{Color, premultiply};
use crate::geometry::PixelSize;
use crate::mask::Mask;
use crate::pixels::{Offset, PixelRect};

/// Glyphs are placed on quarters of a pixel across, and on whole pixels down.
const PHASES: i32 = 4;
const CACHE_BYTES: usize = 16 << 20;
/// Above this size in device pixels, hinting changes shapes more than it sharpens them.
const MAX_HINTED_SIZE: f32 = 24.0;

pub(crate) enum GlyphImage {
    Mask(Rc<Mask>),
    Color(Arc<Bitmap>),
}

/// One thing to draw.
pub(crate) enum Mark<'a> {
    Glyph(&'a GlyphImage, Offset, Color),
    Rule(PixelRect, Color),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct GlyphKey {
    /// A hash of the face and of everything that changes its shapes.
    font: u64,
    glyph: u32,
    phase: i32,
}

#[derive(Default)]
struct GlyphCache {
    scaler: ScaleContext,
    /// Each image with its distance from the pen. Spaces have none.
    glyphs: FxHashMap<GlyphKey, Option<(GlyphImage, Offset)>>,
    bytes: usize,
}

thread_local! {
    static CACHE: RefCell<GlyphCache> = RefCell::default();
}

/// Hands over the marks of those lines of `layout`, placed at `origin`, that can reach into `clip`.
pub(super) fn for_each_mark(layout: &Layout, origin: Offset, clip: PixelRect, draw: &mut dyn FnMut(Mark<'_>)) {
    let rows = (clip.top - origin.y) as f32..(clip.bottom - origin.y) as f32;
    let near = layout.lines().filter(|line| {
        let metrics = line.metrics();
        metrics.block_max_coord + metrics.line_height > rows.start
            && metrics.block_min_coord - metrics.line_height < rows.end
    });
    for item in near.flat_map(|line| line.items()) {
        if let PositionedLayoutItem::GlyphRun(glyphs) = item {
            let (run, style) = (glyphs.run(), glyphs.style());
            for_each_glyph(run, glyphs.positioned_glyphs(), style.brush, origin, clip, draw);
            if style.underline.is_some() {
                draw(Mark::Rule(underline(&glyphs) + origin, style.brush));
            }
        }
    }
}

/// Hands over the marks of `glyphs`, which have the font of `run` and are in their places.
pub(super) fn for_each_glyph(
    run: &Run<'_, Color>,
    glyphs: impl Iterator<Item = Glyph>,
    color: Color,
    origin: Offset,
    clip: PixelRect,
    draw: &mut dyn FnMut(Mark<'_>),
) {
    CACHE.with_borrow_mut(|cache| {
        let synthesis = run.synthesis();
        let face = (run.font().data.id(), run.font().index, run.font_size().to_bits());
        let variation: Vec<_> = coordinates(run).collect();
        let font = FxBuildHasher.hash_one((face, variation, synthesis.embolden(), synthesis.skew().is_some()));
        let reach = 4.0 * run.font_size();
        let columns = (clip.left - origin.x) as f32 - reach..(clip.right - origin.x) as f32 + reach;
        for glyph in glyphs.filter(|glyph| columns.contains(&glyph.x)) {
            if cache.bytes > CACHE_BYTES {
                cache.glyphs.clear();
                cache.bytes = 0;
            }
            let x = (glyph.x * PHASES as f32).round() as i32;
            let key = GlyphKey { font, glyph: glyph.id, phase: x.rem_euclid(PHASES) };
            let cached = cache.glyphs.entry(key).or_insert_with(|| {
                let image = rasterise(&mut cache.scaler, run, key);
                cache.bytes += 64 + image.as_ref().map_or(0, |image| image.data.len());
                image.and_then(convert)
            });
            if let Some((image, bearing)) = cached {
                let pen = Offset::new(x.div_euclid(PHASES), glyph.y.round() as i32);
                draw(Mark::Glyph(image, origin + pen + *bearing, color));
            }
        }
    });
}

fn underline(glyphs: &GlyphRun<'_, Color>) -> PixelRect {
    let metrics = glyphs.run().font_metrics();
    let top = (glyphs.baseline() - metrics.underline_offset).round() as i32;
    let bottom = top + (metrics.underline_size.round() as i32).max(1);
    let (left, right) = (glyphs.offset(), glyphs.offset() + glyphs.advance());
    PixelRect::new(left.round() as i32, top, right.round() as i32, bottom)
}

fn coordinates(run: &Run<'_, Color>) -> impl Iterator<Item = i16> {
    run.normalized_coords().iter().map(|coordinate| coordinate.to_bits())
}

fn rasterise(context: &mut ScaleContext, run: &Run<'_, Color>, key: GlyphKey) -> Option<Image> {
    let (font, size, synthesis) = (run.font(), run.font_size(), run.synthesis());
    let face = swash::FontRef::from_index(font.data.as_ref(), font.index as usize)?;
    let mut scaler = context
        .builder_with_id(face, [font.data.id(), font.index.into()])
        .size(size)
        .hint(size <= MAX_HINTED_SIZE)
        .normalized_coords(coordinates(run))
        .build();
    Render::new(&[Source::ColorOutline(0), Source::ColorBitmap(StrikeWith::BestFit), Source::Outline])
        .offset(Vector::new(key.phase as f32 / PHASES as f32, 0.0))
        .embolden(if synthesis.embolden() { size / 48.0 } else { 0.0 })
        .transform(synthesis.skew().map(|degrees| Transform::skew(Angle::from_degrees(degrees), Angle::ZERO)))
        .render(&mut scaler, key.glyph.try_into().ok()?)
}

fn convert(image: Image) -> Option<(GlyphImage, Offset)> {
    let size = PixelSize::new(image.placement.width, image.placement.height);
    let bearing = Offset::new(image.placement.left, -image.placement.top);
    let converted = match image.content {
        Content::Mask if image.data.len() == size.area() => GlyphImage::Mask(Rc::new(Mask::new(size, image.data))),
        Content::Color if image.data.len() == 4 * size.area() => {
            // swash composites colour layers premultiplied, and leaves bitmap strikes as the font stores them.
            let straight = matches!(image.source, Source::ColorBitmap(_));
            let argb = image.data.as_chunks().0.iter().map(|rgba| u32::from_be_bytes(*rgba).rotate_right(8));
            let pixels = argb.map(|pixel| if straight { premultiply(pixel) } else { pixel }).collect();
            GlyphImage::Color(Arc::new(Bitmap::new(size, pixels)))
        }
        _ => return None,
    };
    (size.area() > 0).then_some((converted, bearing))
}
