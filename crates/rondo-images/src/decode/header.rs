//! What a file says about its picture before the pixels.

use super::exif::DateTaken;
use crate::pixel_size::PixelSize;

/// What [`ImageDecoder::header`](crate::ImageDecoder::header) returns: a picture's size, kind and date.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageHeader {
    /// The size of the picture once it is upright.
    pub size: PixelSize,
    /// Whether it has more than one frame.
    pub is_animated: bool,
    /// Whether it is a drawing, which stays sharp when it is enlarged.
    pub is_scalable: bool,
    /// When the photo was taken.
    pub date_taken: Option<DateTaken>,
}

impl ImageHeader {
    /// Describes a still picture of that upright size, with no date.
    pub fn new(size: PixelSize) -> Self {
        Self { size, is_animated: false, is_scalable: false, date_taken: None }
    }

    /// Sets whether the file has more than one frame.
    pub fn animated(self, is_animated: bool) -> Self {
        Self { is_animated, ..self }
    }

    /// Marks the file as a vector drawing.
    pub fn scalable(self) -> Self {
        Self { is_scalable: true, ..self }
    }

    /// Takes the date from EXIF data, with or without the prefix that it has in a JPEG.
    pub fn with_exif(self, exif: Option<&[u8]>) -> Self {
        Self {
            date_taken: exif.and_then(|exif| DateTaken::from_exif(exif.strip_prefix(b"Exif\0\0").unwrap_or(exif))),
            ..self
        }
    }
}
