//! Glyphs in colour, as pictures.

mod blend;
mod gradient;
mod layers;
mod strikes;

use rondo_images::Bitmap;
use skrifa::instance::NormalizedCoord;
use skrifa::{FontRef, GlyphId};

use crate::pixels::{Offset, PixelRect};

/// How far from its pen a glyph may draw, in ems and in pixels. A damaged font may ask for any amount.
const REACH: f32 = 4.0;
const MAX_REACH: f32 = 4096.0;

/// The picture of `glyph` at `size` pixels to the em, with its pen `shift` pixels right of a pixel's corner, and where
/// the picture's corner is from that corner. `None` if the glyph is not in colour.
pub(super) fn render(
    font: &FontRef<'_>,
    glyph: u32,
    size: f32,
    coordinates: &[NormalizedCoord],
    shift: f32,
) -> Option<(Bitmap, Offset)> {
    let reach = (REACH * size).min(MAX_REACH).ceil() as i32;
    let (glyph, reach) = (GlyphId::new(glyph), PixelRect::new(-reach, -reach, reach, reach));
    let (pixels, bounds) = layers::render(font, glyph, size, coordinates, shift, reach)
        .or_else(|| strikes::render(font, glyph, size, shift, reach))?;
    Some((Bitmap::new(bounds.size(), pixels), bounds.origin()))
}
