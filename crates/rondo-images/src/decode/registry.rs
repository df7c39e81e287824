//! Which decoder takes a file.

use std::path::Path;

use parking_lot::RwLock;

use super::decoder::ImageDecoder;
use super::input::{self, ImageInput, ReadSeek};
use super::{ico, jpeg, png, raw, svg};
use crate::cancellation::Cancellation;
use crate::error::ImageErrorKind;
use crate::format::ImageFormat;

/// In the order in which they are asked. A format comes before any whose files begin as its own do.
static BUILT_IN: &[Entry] = &[
    Entry::Decoder(&jpeg::Jpeg),
    Entry::Decoder(&png::Png),
    #[cfg(feature = "webp")]
    Entry::Decoder(&super::webp::WebP),
    #[cfg(not(feature = "webp"))]
    Entry::Off(ImageFormat::WEBP, "webp", super::signature::is_webp),
    #[cfg(feature = "gif")]
    Entry::Decoder(&super::gif::Gif),
    #[cfg(not(feature = "gif"))]
    Entry::Off(ImageFormat::GIF, "gif", super::signature::is_gif),
    #[cfg(feature = "avif")]
    Entry::Decoder(&super::heif::Heif(ImageFormat::AVIF)),
    #[cfg(not(feature = "avif"))]
    Entry::Off(ImageFormat::AVIF, "avif", super::signature::is_avif),
    #[cfg(feature = "heic")]
    Entry::Decoder(&super::heif::Heif(ImageFormat::HEIC)),
    #[cfg(not(feature = "heic"))]
    Entry::Off(ImageFormat::HEIC, "heic", super::signature::is_heic),
    #[cfg(feature = "jpeg-xl")]
    Entry::Decoder(&super::jpeg_xl::JpegXl),
    #[cfg(not(feature = "jpeg-xl"))]
    Entry::Off(ImageFormat::JPEG_XL, "jpeg-xl", super::signature::is_jpeg_xl),
    #[cfg(feature = "raw")]
    Entry::Decoder(&raw::Raw),
    #[cfg(not(feature = "raw"))]
    Entry::Off(ImageFormat::RAW, "raw", raw::recognizes),
    #[cfg(feature = "tiff")]
    Entry::Decoder(&super::tiff::TiffDecoder),
    #[cfg(not(feature = "tiff"))]
    Entry::Off(ImageFormat::TIFF, "tiff", super::signature::is_tiff),
    #[cfg(feature = "bmp")]
    Entry::Decoder(&super::bmp::Bmp),
    #[cfg(not(feature = "bmp"))]
    Entry::Off(ImageFormat::BMP, "bmp", super::signature::is_bmp),
    #[cfg(feature = "ico")]
    Entry::Decoder(&ico::Ico),
    #[cfg(not(feature = "ico"))]
    Entry::Off(ImageFormat::ICO, "ico", ico::recognizes),
    #[cfg(feature = "svg")]
    Entry::Decoder(&svg::Svg),
    #[cfg(not(feature = "svg"))]
    Entry::Off(ImageFormat::SVG, "svg", svg::recognizes),
];

/// The latest comes first.
static REGISTERED: RwLock<Vec<Entry>> = RwLock::new(Vec::new());

type Recognizer = fn(&mut ImageInput) -> bool;

#[derive(Clone, Copy)]
enum Entry {
    Decoder(&'static dyn ImageDecoder),
    /// The format needs the cargo feature of this name.
    #[allow(dead_code, reason = "every feature may be on")]
    Off(ImageFormat, &'static str, Recognizer),
}

/// Adds a decoder for every loader in the process. Call this before the first load. A decoder cannot be removed again.
///
/// The most recently registered decoder is asked first whether it recognises a file, and the built-in decoders last. So
/// yours can also replace a built-in one.
pub fn register_decoder(decoder: impl ImageDecoder) {
    REGISTERED.write().insert(0, Entry::Decoder(Box::leak(Box::new(decoder))));
}

/// Returns the formats that this program can decode: the built-in ones whose features are on, and the registered ones.
pub fn supported_formats() -> Vec<ImageFormat> {
    let mut formats = Vec::new();
    for entry in entries() {
        if let Entry::Decoder(decoder) = entry
            && !formats.contains(&decoder.format())
        {
            formats.push(decoder.format());
        }
    }
    formats
}

impl ImageFormat {
    /// Returns the format that a file's extension stands for, if this program can decode it. Upper and lower case are
    /// the same.
    ///
    /// This does not touch the file, so it suits listing a folder. [`detect_blocking`](Self::detect_blocking) looks at
    /// the content instead.
    pub fn for_file_name(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?;
        supported_formats()
            .into_iter()
            .find(|format| format.extensions().iter().any(|own| extension.eq_ignore_ascii_case(own)))
    }
}

/// The decoder for the content of `reader`, and that content from its first byte.
pub(crate) fn open(
    reader: Box<dyn ReadSeek>,
    cancellation: &Cancellation,
) -> Result<(&'static dyn ImageDecoder, ImageInput), ImageErrorKind> {
    let mut input = input::open(reader, cancellation)?;
    if input.start().is_empty() {
        return Err(ImageErrorKind::Empty);
    }
    for entry in entries() {
        let is_recognized = match entry {
            Entry::Decoder(decoder) => decoder.recognizes(&mut input),
            Entry::Off(.., recognizes) => recognizes(&mut input),
        };
        input.return_to_start()?;
        match entry {
            _ if !is_recognized => {}
            Entry::Decoder(decoder) => return Ok((decoder, input)),
            Entry::Off(format, feature, _) => return Err(ImageErrorKind::FeatureOff { format, feature }),
        }
    }
    Err(ImageErrorKind::UnknownFormat)
}

/// A copy, so that no lock is held while an app's decoder runs.
fn entries() -> impl Iterator<Item = Entry> {
    let registered = REGISTERED.read().clone();
    registered.into_iter().chain(BUILT_IN.iter().copied())
}
