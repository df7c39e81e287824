//! A stroke, measured in device pixels.

use std::f64::consts::SQRT_2;

use super::dashes::Dashes;
use crate::paint::placement::uniform_scale;
use crate::paint::stroke::{LineCap, Stroke};
use crate::transform::Transform;

const MAX_RADIUS: f64 = 4096.0;

pub(in crate::paint) struct Pen {
    pub(super) radius: f64,
    pub(super) cap: LineCap,
    pub(super) dashes: Option<Dashes>,
    /// Set where a transform has made the pen oval. Lengths are then those of the space in which it is round.
    pub(super) distortion: Option<Distortion>,
}

/// Between the pen's space and the device's. It makes nothing longer on the device.
#[derive(Clone, Copy)]
pub(super) struct Distortion {
    pub(super) to_device: Transform,
    pub(super) from_device: Transform,
}

impl Pen {
    /// `None` if the stroke has no width.
    pub(in crate::paint) fn new(stroke: &Stroke, to_device: Transform) -> Option<Self> {
        let ([a, b, c, d, ..], most) = (to_device.coefficients(), to_device.magnification());
        let radius = Some(stroke.width * most / 2.0).filter(|&radius| radius > 0.0)?.min(MAX_RADIUS);
        let to_device = Transform::new(a / most, b / most, c / most, d / most, 0.0, 0.0);
        let distortion = Distortion { to_device, from_device: to_device.inverse()? };
        let finest = (radius / 32.0).max(0.5) / to_device.determinant().abs();
        let dashes =
            Dashes::new(stroke.dashes.iter().map(|length| length * most).collect(), stroke.phase * most, finest);
        Some(Self {
            radius,
            cap: stroke.cap,
            dashes,
            distortion: uniform_scale(to_device).is_none().then_some(distortion),
        })
    }

    /// How far from the path there can be ink.
    pub(super) fn reach(&self) -> f64 {
        if self.cap == LineCap::Square { self.radius * SQRT_2 } else { self.radius }
    }
}
