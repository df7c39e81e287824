//! The trait that every format implements.

use super::decoding::Decoding;
use super::frames::ImageFrames;
use super::header::ImageHeader;
use super::input::ImageInput;
use super::output::DecodedImage;
use crate::error::ImageErrorKind;
use crate::format::ImageFormat;
use crate::pixel_size::PixelSize;
use crate::target::{ContentMode, Fidelity, Target};

/// Decodes one file format. Pass your implementation to [`register_decoder`](crate::register_decoder).
///
/// The methods run on worker threads, for several files at a time. Each call gets the input at its first byte. A panic
/// fails only that load. The manual's page "Image decoders" has a complete example.
pub trait ImageDecoder: Send + Sync + 'static {
    /// Returns the format that this decoder reads.
    fn format(&self) -> ImageFormat;

    /// Returns whether the file is in this format. This may be called for every file of any format, so look at
    /// [`ImageInput::start`] first, and read further only if that is not enough.
    fn recognizes(&self, input: &mut ImageInput) -> bool;

    /// Decodes the file's first picture. `decoding` tells you what is requested, and turns your pixels into the result.
    fn decode(&self, input: ImageInput, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind>;

    /// Starts one pass through the frames of a file that [`decode`](Self::decode) has marked as
    /// [animated](DecodedImage::animated). The default returns `None`.
    ///
    /// This is called again for each loop that has to be decoded. Memory that you [reserve](Decoding::reserve) here
    /// counts for as long as the returned value lives.
    fn frames(
        &self,
        _input: ImageInput,
        _decoding: &mut Decoding<'_>,
    ) -> Result<Option<Box<dyn ImageFrames>>, ImageErrorKind> {
        Ok(None)
    }

    /// Reads the picture's size and date. The default decodes the picture to learn its size, which is slow.
    fn header(&self, input: ImageInput) -> Result<ImageHeader, ImageErrorKind> {
        let target = Target::new(PixelSize::new(1, 1), ContentMode::Fit, Fidelity::ForDisplay);
        let cancellation = &input.cancellation().clone();
        let decoded = self.decode(input, &mut Decoding { target, cancellation, reserve: &mut |_| Ok(()) })?;
        Ok(ImageHeader::new(decoded.source_size))
    }
}
