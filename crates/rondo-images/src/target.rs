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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub(crate) size: PixelSize,
    pub(crate) mode: ContentMode,
}

impl Target {
    /// The size to which all of `picture` is scaled, before any of it is cropped away.
    pub(crate) fn scaled(self, picture: PixelSize) -> PixelSize {
        let across = f64::from(self.size.width) / f64::from(picture.width);
        let down = f64::from(self.size.height) / f64::from(picture.height);
        let scale = match self.mode {
            ContentMode::Fit => across.min(down).min(1.0),
            ContentMode::Fill => across.max(down),
        };
        let side = |length: u32| ((f64::from(length) * scale).round() as u32).max(1);
        PixelSize::new(side(picture.width), side(picture.height))
    }
}
