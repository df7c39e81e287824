//! The size at which a picture is wanted.

use crate::pixel_size::PixelSize;

/// How a picture is brought to a size of another shape. Neither mode distorts it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ContentMode {
    /// The whole picture, as large as fits within the size, but never enlarged.
    Fit,
    /// Exactly the size: the middle of the picture, enlarged if need be.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub(crate) size: PixelSize,
    pub(crate) mode: ContentMode,
    pub(crate) fidelity: Fidelity,
}

/// What a target makes of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cut {
    /// The size to which all of the picture is scaled.
    pub(crate) scaled: PixelSize,
    /// The size of the middle part of that, which is kept.
    pub(crate) output: PixelSize,
}

impl Target {
    pub(crate) fn cut(self, picture: PixelSize) -> Cut {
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
        Cut { scaled, output: PixelSize::new(scaled.width.min(frame.width), scaled.height.min(frame.height)) }
    }
}
