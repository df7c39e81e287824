//! Colour glyphs that a font holds as bitmaps, in its `CBDT` or `sbix` table.

use std::array::from_fn;
use std::io::Cursor;
use std::ops::Range;

use skrifa::bitmap::{BitmapData, BitmapGlyph, Origin};
use skrifa::instance::Size;
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider};

use super::blend::{Rgba, to_pixel};
use crate::pixels::PixelRect;

/// Far more than any font's largest strike.
const MAX_SIDE: u32 = 2048;

pub(super) fn render(
    font: &FontRef<'_>,
    glyph: GlyphId,
    size: f32,
    shift: f32,
    reach: PixelRect,
) -> Option<(Vec<u32>, PixelRect)> {
    let glyph = font.bitmap_strikes().glyph_for_size(Size::new(size), glyph)?;
    let (source, width) = (decode(&glyph)?, glyph.width as usize);
    let unit = size / f32::from(font.head().ok()?.units_per_em().max(1));
    let (across, down) = (size / glyph.ppem_x.max(1.0), size / glyph.ppem_y.max(1.0));
    let above = if glyph.placement_origin == Origin::BottomLeft { glyph.height as f32 } else { 0.0 };
    let left = shift + glyph.bearing_x * unit + glyph.inner_bearing_x * across;
    let top = -glyph.bearing_y * unit - (glyph.inner_bearing_y + above) * down;
    let (right, bottom) = (left + glyph.width as f32 * across, top + glyph.height as f32 * down);
    let bounds = PixelRect::new(left.floor() as i32, top.floor() as i32, right.ceil() as i32, bottom.ceil() as i32);
    let bounds = Some(bounds.intersection(reach)).filter(|bounds| !bounds.is_empty())?;

    let columns = taps(bounds.left..bounds.right, left, across, glyph.width);
    let mut pixels = Vec::with_capacity(bounds.size().area());
    for rows in taps(bounds.top..bounds.bottom, top, down, glyph.height) {
        let row: Vec<_> = (0..width).map(|x| mix(&rows, |y| source[y * width + x])).collect();
        pixels.extend(columns.iter().map(|columns| to_pixel(mix(columns, |x| row[x]))));
    }
    Some((pixels, bounds))
}

/// For each of `pixels`, the source's pixels that it covers, with their shares. The source is `length` long, begins at
/// `start` and is scaled by `scale`.
fn taps(pixels: Range<i32>, start: f32, scale: f32, length: u32) -> Vec<Vec<(usize, f32)>> {
    // Covering a whole source pixel at least makes an enlargement smooth.
    let window = scale.recip().max(1.0);
    let of_pixel = |pixel: i32| {
        let from = (pixel as f32 + 0.5 - start) / scale - window / 2.0;
        let share = |index: usize| ((from + window).min(index as f32 + 1.0) - from.max(index as f32)) / window;
        let covered = from as usize..((from + window).ceil() as usize).min(length as usize);
        covered.map(|index| (index, share(index))).collect()
    };
    pixels.map(of_pixel).collect()
}

fn mix(taps: &[(usize, f32)], color: impl Fn(usize) -> Rgba) -> Rgba {
    taps.iter().fold([0.0; 4], |sum, &(index, share)| {
        let color = color(index);
        from_fn(|part| sum[part] + color[part] * share)
    })
}

fn decode(glyph: &BitmapGlyph<'_>) -> Option<Vec<Rgba>> {
    if glyph.width.max(glyph.height) > MAX_SIDE {
        return None;
    }
    let unit = |parts: [u8; 4]| parts.map(|part| f32::from(part) / 255.0);
    let pixels: Vec<_> = match glyph.data {
        BitmapData::Bgra(bytes) => bytes.as_chunks().0.iter().map(|&[b, g, r, a]| unit([r, g, b, a])).collect(),
        BitmapData::Png(file) => {
            let mut decoder = png::Decoder::new(Cursor::new(file));
            decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
            let mut reader = decoder.read_info().ok().filter(|png| png.info().size() == (glyph.width, glyph.height))?;
            let mut bytes = vec![0; reader.output_buffer_size()?];
            // Grey or colour, with alpha.
            let samples = reader.next_frame(&mut bytes).ok()?.color_type.samples();
            let premultiplied = |pixel: &[u8]| {
                let [red, green, blue, alpha] =
                    unit(pixel.try_into().unwrap_or_else(|_| [0, 0, 0, samples - 1].map(|at| pixel[at])));
                [red * alpha, green * alpha, blue * alpha, alpha]
            };
            bytes.chunks_exact(samples).map(premultiplied).collect()
        }
        BitmapData::Mask(_) => return None,
    };
    (pixels.len() == (glyph.width * glyph.height) as usize).then_some(pixels)
}
