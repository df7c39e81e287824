//! Decoded pixels together with their position in their picture.

use std::sync::Arc;

use crate::bitmap::Bitmap;
use crate::picture::Picture;
use crate::pixel_rect::PixelRect;
use crate::pixel_size::PixelSize;

/// A decoded picture or [region](crate::ImageRequest::for_region), with its position in the whole picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImagePart {
    /// The pixels.
    pub bitmap: Arc<Bitmap>,
    /// The full size of the upright picture.
    pub source_size: PixelSize,
    /// The size to which the whole picture was scaled.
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
