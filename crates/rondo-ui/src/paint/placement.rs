//! How a canvas's coordinates map to device pixels.

use crate::geometry::Rect;
use crate::path::clamp_rect;
use crate::pixels::{Offset, PixelRect, Scale};
use crate::transform::Transform;

/// Further than this, a shift could overflow when it is added to a snapped coordinate.
const MAX_SHIFT: f64 = (1 << 28) as f64;

#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub(super) scale: Scale,
    pub(super) to_device: Transform,
    /// Set if all that has happened to the canvas is a move by whole pixels.
    pub(super) shift: Option<Offset>,
}

impl Placement {
    pub(super) fn new(scale: Scale) -> Self {
        Self { scale, to_device: Transform::scale(scale.factor(), scale.factor()), shift: Some(Offset::ZERO) }
    }

    /// The placement of what is first put through `transform`, unless that leaves nothing to see.
    pub(super) fn within(self, transform: Transform) -> Option<Self> {
        let to_device = Some(transform.then(self.to_device)).filter(|all| all.inverse().is_some())?;
        let ([a, b, c, d, x, y], factor) = (to_device.coefficients(), self.scale.factor());
        let whole = |by: f64| ((by - by.round()).abs() < 1e-6 && by.abs() < MAX_SHIFT).then(|| by.round() as i32);
        let shift = whole(x).zip(whole(y)).filter(|_| [a, b, c, d] == [factor, 0.0, 0.0, factor]);
        Some(Self { to_device, shift: shift.map(|(x, y)| Offset::new(x, y)), ..self })
    }

    /// The pixels of `rect`, unless it is aslant or has been shrunk to less than a pixel.
    #[inline]
    pub(super) fn snap(&self, rect: Rect) -> Option<PixelRect> {
        match self.shift {
            Some(shift) => Some(self.scale.snap_rect(rect.clamped()) + shift),
            None => self.snap_transformed(rect),
        }
    }

    fn snap_transformed(&self, rect: Rect) -> Option<PixelRect> {
        let pixels = Scale::ONE.snap_rect(self.to_device.apply_to_rect(clamp_rect(rect)));
        (self.to_device.is_rectilinear() && !pixels.is_empty()).then_some(pixels)
    }
}

/// The factor by which `transform` changes all lengths, if it keeps circles round.
pub(super) fn uniform_scale(transform: Transform) -> Option<f64> {
    let most = transform.magnification();
    (transform.determinant().abs() >= most * most * (1.0 - 1e-9)).then_some(most)
}

/// Whether `transform` neither turns nor mirrors.
pub(super) fn is_upright(transform: Transform) -> bool {
    let [a, b, c, d, ..] = transform.coefficients();
    a > 0.0 && d > 0.0 && (b, c) == (0.0, 0.0)
}

/// Every pixel that `rect`, which is in device pixels, touches.
pub(super) fn pixels_around(rect: Rect) -> PixelRect {
    let whole = |value: f64| Scale::ONE.snap(value);
    PixelRect::new(
        whole(rect.x.floor()),
        whole(rect.y.floor()),
        whole(rect.right().ceil()),
        whole(rect.bottom().ceil()),
    )
}

/// `pixels` as a rectangle in device pixels.
pub(super) fn exact(pixels: PixelRect) -> Rect {
    Scale::ONE.logical_rect(pixels)
}
