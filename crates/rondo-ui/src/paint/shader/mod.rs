//! Colours that differ from pixel to pixel. Each is worked out from its own place alone, never from its neighbour's.

mod ramp;
mod sampler;
mod shadow;

pub(super) use ramp::Ramp;
pub(super) use sampler::Sampler;
pub(super) use shadow::Shadow;

use crate::geometry::Point;
use crate::pixels::Offset;
use crate::transform::Transform;

pub(crate) struct Shader {
    /// From device pixels to the pattern's own coordinates.
    pub(super) from_device: Transform,
    pub(super) pattern: Pattern,
}

pub(super) enum Pattern {
    /// Runs from 0 to 1 along x.
    Linear(Ramp),
    /// Runs from the origin to the unit circle.
    Radial(Ramp),
    Picture(Sampler),
    Shadow(Shadow),
}

impl Shader {
    /// Writes the premultiplied colours of the pixels from `start` rightwards.
    pub(super) fn row(&self, start: Offset, colors: &mut [u32]) {
        let [across, down, ..] = self.from_device.coefficients();
        let base = self.from_device.apply(Point::new(0.5, f64::from(start.y) + 0.5));
        let place = |x: i32| Point::new(base.x + across * f64::from(x), base.y + down * f64::from(x));
        let places = (start.x..start.x + colors.len() as i32).map(place);
        match &self.pattern {
            Pattern::Linear(ramp) if across == 0.0 => colors.fill(ramp.color(base.x)),
            Pattern::Linear(ramp) => shade(colors, places, |at| ramp.color(at.x)),
            Pattern::Radial(ramp) => shade(colors, places, |at| ramp.color((at.x * at.x + at.y * at.y).sqrt())),
            Pattern::Picture(sampler) => shade(colors, places, |at| sampler.color(at)),
            Pattern::Shadow(shadow) => shade(colors, places, shadow.colors()),
        }
    }
}

fn shade(colors: &mut [u32], places: impl Iterator<Item = Point>, mut color_at: impl FnMut(Point) -> u32) {
    colors.iter_mut().zip(places).for_each(|(color, at)| *color = color_at(at));
}
