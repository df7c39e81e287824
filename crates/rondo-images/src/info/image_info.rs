//! A picture's format, size and date.

use crate::cancellation::Cancellation;
use crate::decode::{self, DateTaken, ImageHeader};
use crate::error::ImageErrorKind;
use crate::format::ImageFormat;
use crate::pixel_size::PixelSize;
use crate::provider::ImageData;
use crate::target::{ContentMode, Fidelity, Target};

/// A picture's format, size and date, as its header states them.
///
/// Get it from [`ImageLoader::info`](crate::ImageLoader::info), or for many pictures from
/// [`infos`](crate::ImageLoader::infos). The pixels are not read, so the picture may still turn out to be damaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageInfo {
    format: Option<ImageFormat>,
    size: PixelSize,
    is_animated: bool,
    is_scalable: bool,
    date_taken: Option<DateTaken>,
}

impl ImageInfo {
    /// What a provider that chooses by the size is asked for.
    pub(crate) const TARGET: Target = Target::new(PixelSize::new(256, 256), ContentMode::Fit, Fidelity::ForDisplay);

    pub(crate) fn of(data: ImageData, cancellation: &Cancellation) -> Result<Self, ImageErrorKind> {
        let (format, header) = match data.into_reader() {
            Ok(reader) => {
                let (decoder, input) = decode::open(reader, cancellation)?;
                (Some(decoder.format()), decoder.header(input)?)
            }
            Err(bitmap) => (None, ImageHeader::new(bitmap.size())),
        };
        let ImageHeader { size, is_animated, is_scalable, date_taken } = header;
        if size.width == 0 || size.height == 0 {
            return Err(ImageErrorKind::damaged("it has no pixels"));
        }
        Ok(Self { format, size, is_animated, is_scalable, date_taken })
    }

    /// The format, recognised from the content. It is `None` if the provider gave a [`Bitmap`](crate::Bitmap).
    pub fn format(&self) -> Option<ImageFormat> {
        self.format
    }

    /// The size of the picture once it is upright. Neither side is zero.
    ///
    /// For a RAW file it is that of the largest preview, for an icon that of the largest entry, and for a drawing the
    /// size that it asks for.
    pub fn size(&self) -> PixelSize {
        self.size
    }

    /// The upright width divided by the height.
    pub fn aspect_ratio(&self) -> f64 {
        f64::from(self.size.width) / f64::from(self.size.height)
    }

    /// Whether the file has more than one frame. This is also `true` for animations in HEIC, AVIF and JPEG XL, which
    /// Rondo does not play.
    pub fn is_animated(&self) -> bool {
        self.is_animated
    }

    /// Whether the file is a vector drawing, which is sharp at any size.
    pub fn is_scalable(&self) -> bool {
        self.is_scalable
    }

    /// When the photo was taken, if its EXIF data says.
    pub fn date_taken(&self) -> Option<DateTaken> {
        self.date_taken
    }
}
