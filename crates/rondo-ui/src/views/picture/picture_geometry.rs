//! A picture's size and turn within a viewport, and the zooms that follow from those.

use std::ops::RangeInclusive;

use crate::geometry::{PixelSize, Point, Rect, Size};
use crate::transform::Transform;

/// How many logical pixels one of the picture's can be made to cover. A drawing stays sharp, and so goes further.
const MOST_FOR_PIXELS: f64 = 8.0;
const MOST_FOR_DRAWINGS: f64 = 64.0;
/// Keeps a rounding error from leaving a fitted picture something to scroll.
const JUST_UNDER_ONE: f64 = 1.0 - 1e-12;

/// How large a [`PictureView`](crate::PictureView) shows its picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum PictureZoom {
    /// The whole picture is visible, as large as fits. A small picture is enlarged.
    #[default]
    Fit,
    /// The picture is just large enough to cover the view.
    Fill,
    /// Each pixel of the picture covers one device pixel, whatever the window's scale factor.
    ActualSize,
    /// Each pixel of the picture covers this many device pixels across.
    Scale(f64),
}

/// Quarter turns clockwise, from 0 to 3.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Turn(i32);

impl Turn {
    pub(super) fn new(quarters: i32) -> Self {
        Self(quarters.rem_euclid(4))
    }

    pub(super) fn quarters(self) -> i32 {
        self.0
    }

    /// The turned size for an upright one, and the other way round.
    pub(super) fn size(self, size: PixelSize) -> PixelSize {
        if self.0 % 2 == 1 { PixelSize::new(size.height, size.width) } else { size }
    }

    /// From an upright rectangle of `size` at the origin to the turned one, also at the origin.
    pub(super) fn transform(self, size: Size) -> Transform {
        match self.0 {
            0 => Transform::IDENTITY,
            1 => Transform::new(0.0, 1.0, -1.0, 0.0, size.height, 0.0),
            2 => Transform::new(-1.0, 0.0, 0.0, -1.0, size.width, size.height),
            _ => Transform::new(0.0, -1.0, 1.0, 0.0, 0.0, size.width),
        }
    }
}

/// The picture at its full size.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Original {
    /// Upright.
    pub(super) size: PixelSize,
    pub(super) is_drawing: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct PictureGeometry {
    pub(super) original: Original,
    pub(super) turn: Turn,
    /// Neither side is zero.
    pub(super) viewport: PixelSize,
    pub(super) scale_factor: f64,
}

impl PictureGeometry {
    /// The turned picture at a zoom of 1, in logical pixels.
    pub(super) fn content_size(self) -> Size {
        self.logical(self.turn.size(self.original.size))
    }

    pub(super) fn limits(self) -> RangeInclusive<f64> {
        let most = if self.original.is_drawing { MOST_FOR_DRAWINGS } else { MOST_FOR_PIXELS } * self.scale_factor;
        self.scale_of(PictureZoom::Fit).min(1.0)..=self.scale_of(PictureZoom::Fill).max(most)
    }

    pub(super) fn scale_of(self, zoom: PictureZoom) -> f64 {
        let (picture, viewport) = (exact(self.turn.size(self.original.size)), exact(self.viewport));
        let (across, down) =
            (JUST_UNDER_ONE * viewport.width / picture.width, JUST_UNDER_ONE * viewport.height / picture.height);
        match zoom {
            PictureZoom::Fit => across.min(down),
            PictureZoom::Fill => across.max(down),
            PictureZoom::ActualSize => 1.0,
            PictureZoom::Scale(scale) => scale,
        }
    }

    /// The offset that puts `middle`, which is in fractions of the upright picture, in the middle of the viewport.
    pub(super) fn offset_for(self, middle: Point, scale: f64) -> Point {
        let (middle, content) = (self.turn.transform(Size::new(1.0, 1.0)).apply(middle), self.content_size());
        let half = Rect::at(Point::ZERO, self.logical(self.viewport)).center();
        Point::new(middle.x * content.width, middle.y * content.height) * scale - half
    }

    pub(super) fn logical(self, size: PixelSize) -> Size {
        Size::new(f64::from(size.width) / self.scale_factor, f64::from(size.height) / self.scale_factor)
    }
}

pub(super) fn exact(size: PixelSize) -> Size {
    Size::new(size.width.into(), size.height.into())
}
