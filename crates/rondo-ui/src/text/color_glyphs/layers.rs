//! Colour glyphs that are made of outlines, as a font's `COLR` table describes them in either version.

use skrifa::color::{Brush, ColorGlyph, ColorPainter, CompositeMode};
use skrifa::instance::{LocationRef, NormalizedCoord, Size};
use skrifa::outline::{DrawSettings, OutlineGlyphCollection, OutlinePen};
use skrifa::raw::TableProvider;
use skrifa::raw::types::BoundingBox;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use zeno::{Command, Vector};

use super::blend::{Rgba, composite, over, to_pixel};
use super::gradient::Shader;
use crate::geometry::Point;
use crate::pixels::{Offset, PixelRect};
use crate::transform::Transform;

/// The rasteriser works in fixed point, and takes time for each row that an edge crosses.
const MAX_COORDINATE: f64 = 16384.0;
/// A large glyph is painted in bands of about so many pixels, which bounds the memory that its layers take.
const BAND: i32 = 1 << 16;

pub(super) fn render(
    font: &FontRef<'_>,
    glyph: GlyphId,
    size: f32,
    coordinates: &[NormalizedCoord],
    shift: f32,
    reach: PixelRect,
) -> Option<(Vec<u32>, PixelRect)> {
    let (glyph, location) = (font.color_glyphs().get(glyph)?, LocationRef::new(coordinates));
    let scale = f64::from(size) / f64::from(font.head().ok()?.units_per_em().max(1));
    let palettes = font.color_palettes();
    let colors = palettes.get(0).map(|palette| palette.colors().to_vec()).unwrap_or_default();
    let mut painter = Painter {
        outlines: font.outline_glyphs(),
        location,
        palette: colors.iter().map(|c| [c.red, c.green, c.blue, c.alpha].map(|part| f32::from(part) / 255.0)).collect(),
        transforms: vec![Transform::new(scale, 0.0, 0.0, -scale, shift.into(), 0.0)],
        area: reach,
        clips: Vec::new(),
        layers: Vec::new(),
        painted: PixelRect::EMPTY,
    };
    // Without a layer, painting only measures.
    glyph.paint(location, &mut painter).ok()?;
    let bounds = Some(painter.painted).filter(|bounds| !bounds.is_empty())?;
    let (rows, mut pixels) = ((BAND / (bounds.right - bounds.left)).max(1), Vec::with_capacity(bounds.size().area()));
    for top in (bounds.top..bounds.bottom).step_by(rows as usize) {
        let band =
            painter.band(&glyph, PixelRect::new(bounds.left, top, bounds.right, bounds.bottom.min(top + rows)))?;
        pixels.extend(band.into_iter().map(to_pixel));
    }
    Some((pixels, bounds))
}

/// How much of each pixel in `bounds` may be painted.
struct Clip {
    bounds: PixelRect,
    coverage: Vec<u8>,
}

struct Painter<'a> {
    outlines: OutlineGlyphCollection<'a>,
    location: LocationRef<'a>,
    /// With straight alpha.
    palette: Vec<Rgba>,
    /// From font units to pixels. The last is in force.
    transforms: Vec<Transform>,
    /// The pixels that each layer holds.
    area: PixelRect,
    clips: Vec<Clip>,
    layers: Vec<Vec<Rgba>>,
    painted: PixelRect,
}

impl Painter<'_> {
    fn band(&mut self, glyph: &ColorGlyph<'_>, area: PixelRect) -> Option<Vec<Rgba>> {
        (self.area, self.layers) = (area, vec![vec![[0.0; 4]; area.size().area()]]);
        glyph.paint(self.location, self).ok()?;
        self.layers.pop()
    }

    fn transform(&self) -> Transform {
        self.transforms.last().copied().unwrap_or(Transform::IDENTITY)
    }

    fn push_clip(&mut self, draw: impl FnOnce(&Self, &mut Pen)) {
        let mut pen = Pen { transform: self.transform(), commands: Vec::new(), bounds: PixelRect::EMPTY };
        draw(self, &mut pen);
        let outer = self.clips.last();
        let bounds = pen.bounds.intersection(outer.map_or(self.area, |outer| outer.bounds));
        let mut coverage = Vec::new();
        if !self.layers.is_empty() && !bounds.is_empty() {
            coverage.resize(bounds.size().area(), 0);
            let shift = zeno::Transform::translation(-bounds.left as f32, -bounds.top as f32);
            let mut mask = zeno::Mask::new(&pen.commands[..]);
            mask.transform(Some(shift))
                .size(bounds.size().width, bounds.size().height)
                .render_into(&mut coverage, None);
            if let Some(outer) = outer {
                for (at, part) in places(bounds).zip(&mut coverage) {
                    *part = ((u32::from(*part) * u32::from(outer.coverage[index(outer.bounds, at)]) + 127) / 255) as u8;
                }
            }
        }
        self.clips.push(Clip { bounds, coverage });
    }
}

impl ColorPainter for Painter<'_> {
    fn push_transform(&mut self, inner: skrifa::color::Transform) {
        let [a, b, c, d, x, y] = [inner.xx, inner.yx, inner.xy, inner.yy, inner.dx, inner.dy].map(f64::from);
        self.transforms.push(Transform::new(a, b, c, d, x, y).then(self.transform()));
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        self.push_clip(|this, pen| {
            let settings = DrawSettings::unhinted(Size::unscaled(), this.location);
            if this.outlines.get(glyph).is_none_or(|outline| outline.draw(settings, pen).is_err()) {
                pen.bounds = PixelRect::EMPTY;
            }
        });
    }

    fn push_clip_box(&mut self, BoundingBox { x_min, y_min, x_max, y_max }: BoundingBox<f32>) {
        self.push_clip(|_, pen| {
            pen.move_to(x_min, y_min);
            [(x_max, y_min), (x_max, y_max), (x_min, y_max)].into_iter().for_each(|(x, y)| pen.line_to(x, y));
            pen.close();
        });
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn fill(&mut self, brush: Brush<'_>) {
        let (transform, clip) = (self.transform(), self.clips.last());
        let Some(layer) = self.layers.last_mut() else {
            // A fill without a clip is there to be cut out by another layer, which then sets the bounds.
            self.painted = clip.map_or(self.painted, |clip| self.painted.hull(clip.bounds));
            return;
        };
        let Some(shader) = Shader::new(brush, &self.palette, transform) else { return };
        for (count, at) in places(clip.map_or(self.area, |clip| clip.bounds)).enumerate() {
            let coverage = clip.map_or(255, |clip| clip.coverage[count]);
            if coverage > 0 {
                let color = shader.color(Point::new(f64::from(at.x) + 0.5, f64::from(at.y) + 0.5));
                let pixel = &mut layer[index(self.area, at)];
                *pixel = over(color.map(|part| part * f32::from(coverage) / 255.0), *pixel);
            }
        }
    }

    fn push_layer(&mut self, _: CompositeMode) {
        if !self.layers.is_empty() {
            self.layers.push(vec![[0.0; 4]; self.area.size().area()]);
        }
    }

    fn pop_layer_with_mode(&mut self, mode: CompositeMode) {
        if let (Some(source), Some(backdrop)) = (self.layers.pop(), self.layers.last_mut()) {
            source
                .into_iter()
                .zip(backdrop)
                .for_each(|(source, backdrop)| *backdrop = composite(mode, source, *backdrop));
        }
    }
}

/// Row by row.
fn places(rect: PixelRect) -> impl Iterator<Item = Offset> {
    (rect.top..rect.bottom).flat_map(move |y| (rect.left..rect.right).map(move |x| Offset::new(x, y)))
}

fn index(rect: PixelRect, at: Offset) -> usize {
    ((at.y - rect.top) * (rect.right - rect.left) + at.x - rect.left) as usize
}

/// Records an outline in pixels.
struct Pen {
    transform: Transform,
    commands: Vec<Command>,
    bounds: PixelRect,
}

impl Pen {
    fn place(&mut self, x: f32, y: f32) -> Vector {
        let near = |value: f64| if value.is_nan() { 0.0 } else { value.clamp(-MAX_COORDINATE, MAX_COORDINATE) };
        let at = self.transform.apply(Point::new(x.into(), y.into()));
        let (x, y) = (near(at.x), near(at.y));
        let (left, top) = (x.floor() as i32, y.floor() as i32);
        self.bounds = self.bounds.hull(PixelRect::new(left, top, left + 1, top + 1));
        Vector::new(x as f32, y as f32)
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let command = Command::MoveTo(self.place(x, y));
        self.commands.push(command);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let command = Command::LineTo(self.place(x, y));
        self.commands.push(command);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let command = Command::QuadTo(self.place(x1, y1), self.place(x, y));
        self.commands.push(command);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let command = Command::CurveTo(self.place(x1, y1), self.place(x2, y2), self.place(x, y));
        self.commands.push(command);
    }

    fn close(&mut self) {
        self.commands.push(Command::Close);
    }
}
