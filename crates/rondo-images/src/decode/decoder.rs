//! The interface on which every format stands.

use super::decoding::Decoding;
use super::frames::ImageFrames;
use super::header::ImageHeader;
use super::input::ImageInput;
use super::output::DecodedImage;
use crate::error::ImageErrorKind;
use crate::format::ImageFormat;
use crate::pixel_size::PixelSize;
use crate::target::{ContentMode, Fidelity, Target};

/// Reads one file format. Pass yours to [`register_decoder`](crate::register_decoder).
///
/// Its methods run on workers, several at a time, and each gets the input at its first byte. A panic fails that load
/// alone.
pub trait ImageDecoder: Send + Sync + 'static {
    /// The format that it reads.
    fn format(&self) -> ImageFormat;

    /// Whether the file is in this format. Every file may be asked about, so look at [`ImageInput::start`] first, and
    /// read further only where that leaves a doubt.
    fn recognizes(&self, input: &mut ImageInput) -> bool;

    /// Decodes the first picture. `decoding` tells what is wanted, and makes the result from your pixels.
    fn decode(&self, input: ImageInput, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind>;

    /// Begins a pass through the frames of a file that [`decode`](Self::decode) has called
    /// [animated](DecodedImage::animated). It is called again for each loop. By default there are none.
    ///
    /// What you [reserve](Decoding::reserve) here counts for as long as the result lives.
    fn frames(
        &self,
        _input: ImageInput,
        _decoding: &mut Decoding<'_>,
    ) -> Result<Option<Box<dyn ImageFrames>>, ImageErrorKind> {
        Ok(None)
    }

    /// Reads the facts about the picture. By default it is decoded for its size, which is slow.
    fn header(&self, input: ImageInput) -> Result<ImageHeader, ImageErrorKind> {
        let target = Target::new(PixelSize::new(1, 1), ContentMode::Fit, Fidelity::ForDisplay);
        let cancellation = &input.cancellation().clone();
        let decoded = self.decode(input, &mut Decoding { target, cancellation, reserve: &mut |_| Ok(()) })?;
        Ok(ImageHeader::new(decoded.source_size))
    }
}
