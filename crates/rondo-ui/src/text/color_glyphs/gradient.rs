//! The colour that a brush has at each place.

use skrifa::color::{Brush, ColorStop, Extend};

use super::blend::Rgba;
use crate::geometry::Point;
use crate::transform::Transform;

/// For parts that ask for the text's colour. One image serves text of every colour, and this shows on light and dark.
const FOREGROUND: Rgba = [0.5, 0.5, 0.5, 1.0];

pub(super) enum Shader {
    Solid(Rgba),
    Gradient { from_pixels: Transform, shape: Shape, stops: Vec<(f32, Rgba)>, extend: Extend },
}

/// In font units, from the gradient's start or centre.
pub(super) enum Shape {
    Linear {
        end: Point,
    },
    Radial {
        radius: f64,
        end: Point,
        growth: f64,
    },
    /// Clockwise, in degrees.
    Sweep {
        start: f64,
        end: f64,
    },
}

impl Shader {
    pub(super) fn new(brush: Brush<'_>, palette: &[Rgba], to_pixels: Transform) -> Option<Self> {
        let color = |index: u16, opacity: f32| {
            let [red, green, blue, alpha] = palette.get(usize::from(index)).copied().unwrap_or(FOREGROUND);
            let alpha = (alpha * opacity).clamp(0.0, 1.0);
            [red * alpha, green * alpha, blue * alpha, alpha]
        };
        let point = |at: skrifa::raw::types::Point<f32>| Point::new(at.x.into(), at.y.into());
        let (origin, shape, stops, extend) = match brush {
            Brush::Solid { palette_index, alpha } => return Some(Self::Solid(color(palette_index, alpha))),
            Brush::LinearGradient { p0, p1, color_stops, extend } => {
                (p0, Shape::Linear { end: point(p1 - p0) }, color_stops, extend)
            }
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => (
                c0,
                Shape::Radial { radius: r0.into(), end: point(c1 - c0), growth: (r1 - r0).into() },
                color_stops,
                extend,
            ),
            Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => {
                (c0, Shape::Sweep { start: start_angle.into(), end: end_angle.into() }, color_stops, extend)
            }
        };
        let from_pixels = Transform::translation(origin.x.into(), origin.y.into()).then(to_pixels).inverse()?;
        let stop = |stop: &ColorStop| (stop.offset, color(stop.palette_index, stop.alpha));
        Some(Self::Gradient { from_pixels, shape, stops: stops.iter().map(stop).collect(), extend })
    }

    pub(super) fn color(&self, at: Point) -> Rgba {
        match self {
            Self::Solid(color) => *color,
            Self::Gradient { from_pixels, shape, stops, extend } => {
                shape.progress(from_pixels.apply(at)).map_or([0.0; 4], |t| color_along(stops, *extend, t as f32))
            }
        }
    }
}

impl Shape {
    /// 0 at the first stop and 1 at the last. `None` where the gradient paints nothing.
    fn progress(&self, at: Point) -> Option<f64> {
        let dot = |a: Point, b: Point| a.x * b.x + a.y * b.y;
        match *self {
            Self::Linear { end } => Some(dot(at, end) / dot(end, end)),
            // The last circle of positive radius that passes through the place: a t² - 2 b t + c = 0.
            Self::Radial { radius, end, growth } => {
                let (a, b) = (dot(end, end) - growth * growth, dot(at, end) + radius * growth);
                let c = dot(at, at) - radius * radius;
                let root = (b * b - a * c).sqrt();
                let roots = if a.abs() < 1e-6 { [c / (2.0 * b); 2] } else { [(b + root) / a, (b - root) / a] };
                roots.into_iter().filter(|t| t.is_finite() && radius + t * growth >= 0.0).reduce(f64::max)
            }
            Self::Sweep { start, end } => {
                Some(((-at.y).atan2(at.x).to_degrees().rem_euclid(360.0) - start) / (end - start))
            }
        }
    }
}

fn color_along(stops: &[(f32, Rgba)], extend: Extend, progress: f32) -> Rgba {
    let progress = match extend {
        Extend::Repeat => progress.rem_euclid(1.0),
        Extend::Reflect => 1.0 - (progress.rem_euclid(2.0) - 1.0).abs(),
        _ => progress,
    };
    let next = stops.partition_point(|(offset, _)| *offset <= progress);
    match (stops[..next].last(), stops.get(next)) {
        (Some((start, from)), Some((end, to))) => {
            let share = (progress - start) / (end - start);
            std::array::from_fn(|part| from[part] + (to[part] - from[part]) * share)
        }
        (from, to) => from.or(to).map_or([0.0; 4], |(_, color)| *color),
    }
}
