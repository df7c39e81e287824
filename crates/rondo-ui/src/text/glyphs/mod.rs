//! Shaped lines as glyph images, each rasterised once.

mod outline;

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use parley::Glyph;
use rondo_images::Bitmap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use zeno::Vector;

use self::outline::{Outline, Outliner};
use super::color_glyphs;
use super::typeface::{Typeface, has_color};
use crate::color::Color;
use crate::geometry::{PixelSize, Point, Rect};
use crate::mask::Mask;
use crate::path::Path;
use crate::pixels::{Offset, PixelRect, Scale};
use crate::transform::Transform;

/// Glyphs are placed on quarters of a pixel across, and on whole pixels down.
const PHASES: i32 = 4;
const CACHE_BYTES: usize = 16 << 20;
/// Zoomed glyphs of other sizes are filled as outlines.
const ZOOMED_SIZES: Range<f32> = 1.0..160.0;
/// Only a damaged font has a glyph that is larger than this, in ems or in pixels.
const MAX_EMS: f32 = 32.0;
const MAX_SIDE: f32 = 16384.0;
/// Colour glyphs that are zoomed beyond this are stretched.
const MAX_PICTURE_SIZE: f32 = 1024.0;
/// Outlines come rounded to 64ths of a pixel, so they are taken large and scaled down.
const OUTLINE_SIZE: f32 = 1024.0;

pub(crate) enum GlyphImage {
    Mask(Rc<Mask>),
    Color(Arc<Bitmap>),
}

impl GlyphImage {
    fn bytes(&self) -> usize {
        match self {
            Self::Mask(mask) => mask.size.area(),
            Self::Color(bitmap) => 4 * bitmap.size().area(),
        }
    }
}

/// One thing to draw.
pub(crate) enum Mark<'a> {
    Glyphs(GlyphRow<'a>, Color),
    Rule(PixelRect, Color),
    Image(&'a Arc<Bitmap>, PixelRect),
}

/// Glyphs of one font, in their places.
pub(crate) struct GlyphRow<'a> {
    typeface: &'a Typeface,
    glyphs: &'a mut dyn Iterator<Item = Glyph>,
    origin: Offset,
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
    outliner: Outliner,
    /// Each image with its distance from the pen. Spaces have none.
    glyphs: FxHashMap<GlyphKey, Option<(GlyphImage, Offset)>>,
    /// By font and glyph. Hinting takes longer than filling, and is the same for every phase.
    outlines: FxHashMap<(u64, u32), Option<Outline>>,
    bytes: usize,
}

thread_local! {
    static CACHE: RefCell<GlyphCache> = RefCell::default();
}

impl<'a> GlyphRow<'a> {
    pub(super) fn new(typeface: &'a Typeface, glyphs: &'a mut dyn Iterator<Item = Glyph>, origin: Offset) -> Self {
        Self { typeface, glyphs, origin }
    }

    /// Hands over each glyph's image, with its top left corner.
    pub(crate) fn images(self, mut draw: impl FnMut(&GlyphImage, Offset)) {
        let face = Face::new(self.typeface, self.typeface.size);
        CACHE.with_borrow_mut(|cache| {
            for glyph in self.glyphs {
                let x = nearest(glyph.x * PHASES as f32);
                if let Some((image, bearing)) = cache.image(&face, glyph.id, x.rem_euclid(PHASES)) {
                    draw(image, self.origin + Offset::new(x.div_euclid(PHASES), nearest(glyph.y)) + *bearing);
                }
            }
        });
    }

    /// Whether these glyphs are of a size that is worth keeping images of, once they are zoomed.
    pub(crate) fn has_images_at(&self, zoom: f64) -> bool {
        ZOOMED_SIZES.contains(&(self.typeface.size * zoom as f32))
    }

    /// Like [`images`](Self::images), under a transform that only zooms and moves.
    pub(crate) fn zoomed_images(self, transform: Transform, mut draw: impl FnMut(&GlyphImage, Offset)) {
        let face = Face::new(self.typeface, self.typeface.size * transform.magnification() as f32);
        CACHE.with_borrow_mut(|cache| {
            for glyph in self.glyphs {
                let pen = transform.apply(pen(self.origin, &glyph));
                let (x, y) = (Scale::ONE.snap(pen.x * f64::from(PHASES)), Scale::ONE.snap(pen.y));
                if let Some((image, bearing)) = cache.image(&face, glyph.id, x.rem_euclid(PHASES)) {
                    draw(image, Offset::new(x.div_euclid(PHASES), y) + *bearing);
                }
            }
        });
    }

    /// The outlines of the glyphs. Those in colour are handed over as pictures instead, fine enough for `zoom`.
    pub(crate) fn outlines(self, zoom: f64, mut draw: impl FnMut(&Arc<Bitmap>, Rect)) -> Path {
        let size = self.typeface.size;
        let pictures = Face::new(self.typeface, picture_size(size * zoom as f32));
        let (face, mut path) = (Face::new(self.typeface, OUTLINE_SIZE), Path::new());
        let has_color = self.typeface.tables().is_some_and(|font| has_color(&font));
        CACHE.with_borrow_mut(|cache| {
            for glyph in self.glyphs {
                let pen = pen(self.origin, &glyph);
                if has_color && let Some((GlyphImage::Color(bitmap), bearing)) = cache.image(&pictures, glyph.id, 0) {
                    let (by, rect) = (f64::from(size / pictures.size), PixelRect::at(*bearing, bitmap.size()));
                    draw(
                        bitmap,
                        Transform::new(by, 0.0, 0.0, by, pen.x, pen.y).apply_to_rect(Scale::ONE.logical_rect(rect)),
                    );
                } else if let Some(outline) = face.outline(&mut cache.outliner, glyph.id) {
                    let by = f64::from(size / OUTLINE_SIZE);
                    let placed = outline.to_path().transformed(Transform::new(by, 0.0, 0.0, -by, pen.x, pen.y));
                    path = std::mem::take(&mut path).append(&placed);
                }
            }
        });
        path
    }
}

/// The size to keep a colour glyph at, to show it at `size`. Large ones go up in steps, so that a zoom makes few.
fn picture_size(size: f32) -> f32 {
    let step = if size < ZOOMED_SIZES.end { size.ceil() } else { size.log2().ceil().exp2() };
    step.clamp(ZOOMED_SIZES.start, MAX_PICTURE_SIZE)
}

/// `f32::round` would be a call into the C library, twice for each glyph.
fn nearest(value: f32) -> i32 {
    (value + 0.5_f32.copysign(value)) as i32
}

fn pen(origin: Offset, glyph: &Glyph) -> Point {
    Point::new(f64::from(origin.x) + f64::from(glyph.x), f64::from(origin.y) + f64::from(glyph.y.round()))
}

impl GlyphCache {
    #[inline]
    fn image(&mut self, face: &Face<'_>, glyph: u32, phase: i32) -> Option<&(GlyphImage, Offset)> {
        if self.bytes > CACHE_BYTES {
            self.glyphs.clear();
            self.outlines.clear();
            self.bytes = 0;
        }
        let cached = self.glyphs.entry(GlyphKey { font: face.hash, glyph, phase }).or_insert_with(|| {
            let shift = phase as f32 / PHASES as f32;
            let image = face.picture(glyph, shift).or_else(|| {
                let outline = self.outlines.entry((face.hash, glyph)).or_insert_with(|| {
                    let outline = face.outline(&mut self.outliner, glyph);
                    self.bytes +=
                        256 + outline.as_ref().map_or(0, |outline| outline.0.capacity() * size_of::<zeno::Command>());
                    outline
                });
                face.mask(outline.as_ref()?, shift)
            });
            self.bytes += 64 + image.as_ref().map_or(0, |(image, _)| image.bytes());
            image
        });
        cached.as_ref()
    }
}

/// The font of a run, at some size in device pixels.
struct Face<'a> {
    typeface: &'a Typeface,
    size: f32,
    hash: u64,
}

impl<'a> Face<'a> {
    fn new(typeface: &'a Typeface, size: f32) -> Self {
        let (synthesis, face) = (typeface.synthesis, (typeface.font.data.id(), typeface.font.index, size.to_bits()));
        let variation = &typeface.coordinates;
        let hash = FxBuildHasher.hash_one((face, variation, synthesis.embolden(), synthesis.skew().is_some()));
        Self { typeface, size, hash }
    }

    /// `None` unless the glyph is in colour.
    fn picture(&self, glyph: u32, shift: f32) -> Option<(GlyphImage, Offset)> {
        let (font, variation) = (self.typeface.tables()?, self.typeface.variation());
        let (bitmap, bearing) = color_glyphs::render(&font, glyph, self.size, &variation, shift)?;
        Some((GlyphImage::Color(Arc::new(bitmap)), bearing))
    }

    fn mask(&self, outline: &Outline, shift: f32) -> Option<(GlyphImage, Offset)> {
        let (bounds, shift) = (outline.bounds(), Vector::new(shift, 0.0));
        if bounds.width().max(bounds.height()) > (MAX_EMS * self.size).min(MAX_SIDE) {
            return None;
        }
        let (mut mask, mut coverage) = (zeno::Mask::new(&outline.0[..]), Vec::new());
        mask.origin(zeno::Origin::BottomLeft).offset(shift).render_offset(shift);
        mask.inspect(|format, width, height| coverage.resize(format.buffer_size(width, height), 0));
        let place = mask.render_into(&mut coverage, None);
        let (size, bearing) = (PixelSize::new(place.width, place.height), Offset::new(place.left, -place.top));
        (size.area() > 0).then(|| (GlyphImage::Mask(Rc::new(Mask::new(size, coverage))), bearing))
    }

    fn outline(&self, outliner: &mut Outliner, glyph: u32) -> Option<Outline> {
        outliner.outline(self.typeface, self.size, self.hash, glyph)
    }
}
