//! Decoding and reading headers on the caller's own thread, with no loader and no run loop.

use std::borrow::Cow;
use std::sync::{Arc, mpsc};
#[cfg(feature = "http")]
use std::time::Duration;

use crate::bitmap::Bitmap;
use crate::cancellation::Cancellation;
use crate::decode;
use crate::error::{ImageError, ImageErrorKind};
use crate::format::ImageFormat;
use crate::info::ImageInfo;
use crate::provider::{Answer, ImageData, ImageDelivery, ImageProgress, Recipient};
use crate::source::{ImageRequest, ImageSource};
use crate::target::Target;

impl ImageRequest {
    /// Reads and decodes the picture on this thread, for a program or a thread with no run loop. Nothing is cached.
    ///
    /// ```no_run
    /// # use rondo_images::*; use std::path::Path; fn main() -> Result<(), ImageError> {
    /// let request = ImageRequest::new(Path::new("photo.jpg"), PixelSize::new(256, 256), ContentMode::Fit);
    /// let rgba = request.decode_blocking()?.to_rgba8();
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the source cannot be read, or its picture is damaged, unsupported or too large. See [`ImageErrorKind`].
    pub fn decode_blocking(&self) -> Result<Bitmap, ImageError> {
        with_data(&self.source, self.target, |data, cancellation| {
            let decoded = match data.into_reader() {
                Ok(reader) => decode::decode(reader, self.target, None, cancellation, &mut |_| Ok(())),
                Err(bitmap) => decode::resize(Cow::Owned(bitmap), self.target, &mut |_| Ok(())),
            };
            Ok(decoded?.bitmap)
        })
    }
}

impl ImageInfo {
    /// Reads a picture's header on the calling thread. On the UI thread, use
    /// [`ImageLoader::info`](crate::ImageLoader::info) instead.
    ///
    /// # Errors
    /// If the source cannot be read, is in no format that this program decodes, or has a damaged header.
    pub fn read_blocking(source: impl Into<ImageSource>) -> Result<Self, ImageError> {
        with_data(&source.into(), Self::TARGET, Self::of)
    }
}

impl ImageFormat {
    /// Returns the format of a source, by reading the start of its content on the calling thread.
    ///
    /// # Errors
    /// [`ImageErrorKind::UnknownFormat`] if the source is not a picture, [`ImageErrorKind::FeatureOff`] if its format
    /// was left out of the build, or the reason why the source cannot be read.
    pub fn detect_blocking(source: impl Into<ImageSource>) -> Result<Self, ImageError> {
        with_data(&source.into(), ImageInfo::TARGET, |data, cancellation| {
            let reader = data.into_reader().map_err(|_| ImageErrorKind::UnknownFormat)?;
            Ok(decode::open(reader, cancellation)?.0.format())
        })
    }
}

fn with_data<T>(
    source: &ImageSource,
    target: Target,
    read: impl FnOnce(ImageData, &Cancellation) -> Result<T, ImageErrorKind>,
) -> Result<T, ImageError> {
    let ((sender, answers), cancellation) = (mpsc::channel(), Cancellation::default());
    let result = ImageErrorKind::catch_panic(|| {
        source.provider.provide(ImageDelivery::new(target, cancellation.clone(), None, Arc::new(Caller(sender))));
        read(answers.recv().map_err(|_| ImageErrorKind::Abandoned)??, &cancellation)
    });
    result.map_err(|kind| ImageError::new(source.id.key.to_string(), kind))
}

/// The thread that waits for a provider's answer.
struct Caller(mpsc::Sender<Answer>);

impl Recipient for Caller {
    fn progress(&self, _: ImageProgress) {}

    fn size_matters(&self) {}

    fn answer(self: Arc<Self>, answer: Answer) {
        self.0.send(answer).ok();
    }

    #[cfg(feature = "http")]
    fn run_after(self: Arc<Self>, wait: Duration, step: Box<dyn FnOnce() + Send>) {
        std::thread::sleep(wait);
        step();
    }
}
