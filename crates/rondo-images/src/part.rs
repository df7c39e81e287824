//! Pixels that know where in their picture they belong.

use std::sync::Arc;

use crate::bitmap::Bitmap;
use crate::picture::Picture;
use crate::pixel_rect::PixelRect;
use crate::pixel_size::PixelSize;

/// A decoded picture or region, with what it takes to place it among others of the same source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImagePart {
    /// The pixels.
    pub bitmap: Arc<Bitmap>,
    /// The picture's own size, upright.
    pub source_size: PixelSize,
    /// The size to which all of the picture was scaled.
    pub scaled_size: PixelSize,
    /// Where in the scaled picture the pixels lie.
    pub region: PixelRect,
}

impl From<Picture> for ImagePart {
    fn from(picture: Picture) -> Self {
        let cut = picture.cut(picture.target);
        Self { bitmap: picture.bitmap, source_size: picture.source_size, scaled_size: cut.scaled, region: cut.kept() }
    }
}
