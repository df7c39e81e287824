//! A glyph's outline at one size: hinted, and thickened or slanted if the family has no bold or italic face.

use rustc_hash::FxHashMap;
use skrifa::instance::Size;
use skrifa::outline::{DrawSettings, HintingInstance, OutlinePen, SmoothMode, Target};
use skrifa::{GlyphId, MetadataProvider};
use vello_common::kurbo::{self, BezPath, Diagonal2, Join, PathEl};
use zeno::{Angle, Bounds, Command, PathBuilder, Vector};

use crate::geometry::Point;
use crate::path::Path;
use crate::text::typeface::Typeface;

/// Above this size in device pixels, hinting changes shapes more than it sharpens them.
const MAX_HINTED_SIZE: f32 = 24.0;
/// Hints only move points up and down, so glyphs keep the advances that shaping used.
const HINTING: Target =
    Target::Smooth { mode: SmoothMode::Lcd, symmetric_rendering: true, preserve_linear_metrics: true };
const MAX_HINTERS: usize = 24;
/// How far each side of a stroke moves outwards to imitate bold, in ems.
const THICKENING: f32 = 1.0 / 48.0;
const MITER_LIMIT: f64 = 4.0;
const TOLERANCE: f64 = 0.1;

/// Lengths are device pixels, and y grows upwards.
#[derive(Default)]
pub(super) struct Outline(pub(super) Vec<Command>);

/// Makes outlines. Preparing a font's hints for a size is slow, so the result is kept.
#[derive(Default)]
pub(super) struct Outliner {
    hinters: FxHashMap<u64, Option<HintingInstance>>,
}

impl Outliner {
    /// `key` must differ for each typeface and size.
    pub(super) fn outline(&mut self, typeface: &Typeface, size: f32, key: u64, glyph: u32) -> Option<Outline> {
        let (outlines, variation) = (typeface.tables()?.outline_glyphs(), typeface.variation());
        if self.hinters.len() > MAX_HINTERS {
            self.hinters.clear();
        }
        let prepare = || HintingInstance::new(&outlines, Size::new(size), &variation[..], HINTING).ok();
        let hinter = (size <= MAX_HINTED_SIZE).then(|| self.hinters.entry(key).or_insert_with(prepare).as_ref());
        let settings = match hinter.flatten() {
            Some(hinter) => DrawSettings::hinted(hinter, false),
            None => DrawSettings::unhinted(Size::new(size), &variation[..]),
        };
        let mut outline = Outline::default();
        outlines.get(GlyphId::new(glyph))?.draw(settings, &mut outline).ok()?;
        outline.0.shrink_to_fit();
        if typeface.synthesis.embolden() {
            outline = outline.thickened(size * THICKENING);
        }
        if let Some(degrees) = typeface.synthesis.skew() {
            let slant = zeno::Transform::skew(Angle::from_degrees(degrees), Angle::ZERO);
            outline.0.iter_mut().for_each(|command| *command = command.transform(&slant));
        }
        Some(outline)
    }
}

impl Outline {
    /// The box around all of its points.
    pub(super) fn bounds(&self) -> Bounds {
        let points = self.0.iter().filter_map(|&command| match command {
            Command::MoveTo(end) | Command::LineTo(end) => Some([end; 3]),
            Command::QuadTo(control, end) => Some([control, end, end]),
            Command::CurveTo(first, second, end) => Some([first, second, end]),
            Command::Close => None,
        });
        Bounds::from_points(points.flatten())
    }

    pub(super) fn to_path(&self) -> Path {
        let at = |point: Vector| Point::new(point.x.into(), point.y.into());
        self.0.iter().fold(Path::new(), |path, &command| match command {
            Command::MoveTo(end) => path.move_to(at(end)),
            Command::LineTo(end) => path.line_to(at(end)),
            Command::QuadTo(control, end) => path.quad_to(at(control), at(end)),
            Command::CurveTo(first, second, end) => path.curve_to(at(first), at(second), at(end)),
            Command::Close => path.close(),
        })
    }

    /// Moves every edge outwards by `distance`. The left and bottom edges of the whole glyph stay where they were.
    fn thickened(&self, distance: f32) -> Self {
        let wide = |point: Vector| kurbo::Point::new(point.x.into(), point.y.into());
        let thin = BezPath::from_iter(self.0.iter().map(|&command| match command {
            Command::MoveTo(end) => PathEl::MoveTo(wide(end)),
            Command::LineTo(end) => PathEl::LineTo(wide(end)),
            Command::QuadTo(control, end) => PathEl::QuadTo(wide(control), wide(end)),
            Command::CurveTo(first, second, end) => PathEl::CurveTo(wide(first), wide(second), wide(end)),
            Command::Close => PathEl::ClosePath,
        }));
        let growth = Diagonal2::new(distance.into(), distance.into());
        let thick = kurbo::expand_path(thin, growth, Join::Miter, MITER_LIMIT, TOLERANCE);
        let at = |point: kurbo::Point| Vector::new(point.x as f32 + distance, point.y as f32 + distance);
        Self(Vec::from_iter(thick.iter().filter(PathEl::is_finite).map(|element| match element {
            PathEl::MoveTo(end) => Command::MoveTo(at(end)),
            PathEl::LineTo(end) => Command::LineTo(at(end)),
            PathEl::QuadTo(control, end) => Command::QuadTo(at(control), at(end)),
            PathEl::CurveTo(first, second, end) => Command::CurveTo(at(first), at(second), at(end)),
            PathEl::ClosePath => Command::Close,
        })))
    }
}

impl OutlinePen for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to((x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to((x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to((x1, y1), (x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.curve_to((x1, y1), (x2, y2), (x, y));
    }

    fn close(&mut self) {
        self.0.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thickening_grows_up_and_right_whichever_way_the_contour_runs() {
        for corners in [[(0.0, 10.0), (4.0, 10.0), (4.0, 0.0)], [(4.0, 0.0), (4.0, 10.0), (0.0, 10.0)]] {
            let mut stem = Outline::default();
            stem.move_to(0.0, 0.0);
            corners.into_iter().for_each(|(x, y)| stem.line_to(x, y));
            stem.close();
            let bounds = stem.thickened(0.5).bounds();
            assert_eq!((bounds.min, bounds.max), (Vector::new(0.0, 0.0), Vector::new(5.0, 11.0)));
        }
    }
}
