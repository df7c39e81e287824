//! The size at which a picture is wanted.

use crate::pixel_rect::PixelRect;
use crate::pixel_size::PixelSize;

/// How a picture is scaled to a size of another shape. Neither mode distorts the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ContentMode {
    /// Keeps the whole picture, as large as fits within the size. A loader never enlarges it, unless it is a vector
    /// drawing.
    Fit,
    /// Covers exactly the size. The picture is cropped around its middle, and enlarged if it is too small.
    #[default]
    Fill,
}

/// How closely a result must keep to its request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fidelity {
    Exact,
    /// It will be stretched when painted, so it is never enlarged, and may be reduced from a larger picture.
    ForDisplay,
}

/// The size, mode and region of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub(crate) size: PixelSize,
    pub(crate) mode: ContentMode,
    pub(crate) fidelity: Fidelity,
    /// If there is one, the picture is scaled to exactly `size`, and this part of that is kept. It lies within `size`.
    pub(crate) region: Option<PixelRect>,
}

/// How a target scales and crops one particular picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cut {
    /// The size to which all of the picture is scaled.
    pub(crate) scaled: PixelSize,
    /// The size of the part of that which is kept.
    pub(crate) output: PixelSize,
    /// The column and row at which that part starts. Cropping on whole pixels keeps a picture that needs no scaling sharp.
    origin: (u32, u32),
}

impl Cut {
    pub(crate) fn kept(self) -> PixelRect {
        PixelRect::new(self.origin.0, self.origin.1, self.output.width, self.output.height)
    }
}

impl Target {
    pub(crate) const fn new(size: PixelSize, mode: ContentMode, fidelity: Fidelity) -> Self {
        Self { size, mode, fidelity, region: None }
    }

    pub(crate) fn is_empty(self) -> bool {
        let size = self.region.map_or(self.size, PixelRect::size);
        size.width == 0 || size.height == 0
    }

    pub(crate) fn cut(self, picture: PixelSize) -> Cut {
        if let Some(region) = self.region {
            return Cut { scaled: self.size, output: region.size(), origin: (region.x, region.y) };
        }
        let across = f64::from(self.size.width) / f64::from(picture.width);
        let down = f64::from(self.size.height) / f64::from(picture.height);
        let wanted = match self.mode {
            ContentMode::Fit => across.min(down).min(1.0),
            ContentMode::Fill => across.max(down),
        };
        let scale = if self.fidelity == Fidelity::Exact { wanted } else { wanted.min(1.0) };
        let times = |size: PixelSize, factor: f64| {
            let side = |length: u32| ((f64::from(length) * factor).round() as u32).max(1);
            PixelSize::new(side(size.width), side(size.height))
        };
        let (scaled, frame) = (times(picture, scale), times(self.size, scale / wanted));
        let output = PixelSize::new(scaled.width.min(frame.width), scaled.height.min(frame.height));
        Cut { scaled, output, origin: ((scaled.width - output.width) / 2, (scaled.height - output.height) / 2) }
    }
}
