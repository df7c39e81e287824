//! The trait through which the loader gets every picture.

use std::ffi::OsStr;
use std::fmt;
use std::io::{Cursor, Read, Seek};
use std::sync::Arc;
#[cfg(feature = "http")]
use std::time::Duration;

use crate::bitmap::Bitmap;
use crate::cancellation::Cancellation;
use crate::decode::ReadSeek;
use crate::disk_cache::SourceEntries;
use crate::error::ImageErrorKind;
use crate::metered_reader::MeteredReader;
use crate::pixel_size::PixelSize;
use crate::target::{ContentMode, Target};

/// Gives the loader the data of one picture. Implement it to load from an archive, a database or your own HTTP client.
///
/// ```
/// # use rondo_images::*; fn read_cover(_: &str) -> std::io::Result<Vec<u8>> { Ok(Vec::new()) }
/// struct Cover(String);
///
/// impl ImageProvider for Cover {
///     fn key(&self) -> ImageKey {
///         ImageKey::new(&self.0, 0)
///     }
///
///     fn provide(&self, delivery: ImageDelivery) {
///         delivery.complete(read_cover(&self.0).map(ImageData::from_bytes).map_err(Into::into));
///     }
/// }
///
/// let source = ImageSource::from_provider(Cover("Blue".into()));
/// ```
pub trait ImageProvider: Send + Sync + 'static {
    /// Returns the key that identifies the picture among all providers of this type. It is called once, when the source
    /// is created.
    fn key(&self) -> ImageKey;

    /// Gets the picture's data, and completes `delivery` with it. You may also complete the delivery later, from any
    /// thread.
    ///
    /// This runs on one of the loader's threads, or on the calling thread for a blocking decode. A provider that waits
    /// here, as for a download, has to say so in [`pace`](Self::pace).
    fn provide(&self, delivery: ImageDelivery);

    /// Returns [`ImagePace::Slow`] if [`provide`](Self::provide) may block for long. The default is
    /// [`ImagePace::Quick`].
    fn pace(&self) -> ImagePace {
        ImagePace::Quick
    }

    /// Returns a number that changes whenever the picture changes under the same key, as a file can. The default is
    /// `None`, for a picture that never changes.
    ///
    /// This runs on a worker before each load, and shortly after the picture was taken from the cache. A cached picture
    /// with another stamp is dropped.
    fn stamp(&self) -> Option<u64> {
        None
    }

    /// Returns bytes that identify the picture's present content, so that a [`DiskCache`](crate::DiskCache) can keep
    /// thumbnails of it. With the default, `None`, it keeps none.
    ///
    /// The bytes must differ from those of any other content whose key has the same name, from any provider and in any
    /// launch. So a provider that changes another's picture appends bytes of its own to that provider's fingerprint.
    /// This runs on a worker, before and after a decode.
    fn fingerprint(&self) -> Option<Vec<u8>> {
        None
    }
}

/// Whether an [`ImageProvider`] may block, which decides the threads that it runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImagePace {
    /// The provider answers quickly, and runs on the workers that also decode.
    Quick,
    /// The provider may block, and runs on one of six download threads, where it delays neither files nor decodes.
    /// Sizes that are requested at the same time share one call, if it ends in an [original](ImageData::from_original)
    /// or an error.
    Slow,
}

/// How much of a picture's data has arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageProgress {
    /// The bytes so far.
    pub received: u64,
    /// The bytes in all, if that is known.
    pub total: Option<u64>,
}

impl ImageProgress {
    /// The share that has arrived, from 0 to 1, if the total is known.
    pub fn fraction(self) -> Option<f64> {
        self.total.map(|total| (self.received as f64 / total as f64).min(1.0))
    }
}

/// The name under which a picture is cached, and by which errors refer to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ImageKey {
    name: Arc<OsStr>,
    version: u64,
}

impl ImageKey {
    /// A key for one version of the picture called `name`. Different content needs a different name or version.
    pub fn new(name: impl AsRef<OsStr>, version: u64) -> Self {
        Self { name: name.as_ref().into(), version }
    }
}

impl fmt::Display for ImageKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.display().fmt(f)
    }
}

/// What a provider delivers: an image file, or the pixels of a [`Bitmap`]. The loader scales either to the requested
/// size.
pub struct ImageData(pub(crate) Content);

pub(crate) enum Content {
    Encoded(Box<dyn ReadSeek>),
    Original(Arc<[u8]>),
    Pixels(Bitmap),
}

impl ImageData {
    /// Wraps the content of an image file.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        Self::from_reader(Cursor::new(bytes))
    }

    /// Wraps the content of an image file that was costly to get, such as a download.
    ///
    /// The loader keeps the file in memory while its budget allows, and decodes other sizes from it without asking the
    /// provider again.
    pub fn from_original(bytes: impl Into<Arc<[u8]>>) -> Self {
        Self(Content::Original(bytes.into()))
    }

    /// Wraps a reader of an image file that starts at position zero. The loader reads only what it needs, and does its
    /// own buffering.
    pub fn from_reader(reader: impl Read + Seek + Send + 'static) -> Self {
        Self(Content::Encoded(Box::new(reader)))
    }

    /// The image file, or else the pixels.
    pub(crate) fn into_reader(self) -> Result<Box<dyn ReadSeek>, Bitmap> {
        match self.0 {
            Content::Encoded(reader) => Ok(Box::new(MeteredReader::new(reader))),
            Content::Original(file) => Ok(Box::new(Cursor::new(file))),
            Content::Pixels(bitmap) => Err(bitmap),
        }
    }

    /// Returns the whole content of the image file. If the data is a reader, this reads it to its end.
    ///
    /// # Errors
    /// If reading fails, or if the data is a [`Bitmap`] and not a file.
    pub fn into_bytes(self) -> Result<Vec<u8>, ImageErrorKind> {
        match self.0 {
            Content::Encoded(reader) => {
                let (mut reader, mut bytes) = (MeteredReader::new(reader), Vec::new());
                reader.rewind()?;
                reader.read_to_end(&mut bytes)?;
                Ok(bytes)
            }
            Content::Original(file) => Ok(file.to_vec()),
            Content::Pixels(_) => Err(ImageErrorKind::Unsupported("pixels, where a file's bytes are needed".into())),
        }
    }
}

impl From<Bitmap> for ImageData {
    fn from(bitmap: Bitmap) -> Self {
        Self(Content::Pixels(bitmap))
    }
}

impl fmt::Debug for ImageData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ImageData").finish_non_exhaustive()
    }
}

pub(crate) type Answer = Result<ImageData, ImageErrorKind>;

/// Receives a provider's answer. Its methods are called on any thread.
pub(crate) trait Recipient: Send + Sync {
    fn progress(&self, progress: ImageProgress);
    /// The provider has looked at the size, so its answer may not do for another.
    fn size_matters(&self);
    fn answer(self: Arc<Self>, answer: Answer);
    /// Runs `step` where the provider was asked, unless the load ends first. No thread is held meanwhile.
    #[cfg(feature = "http")]
    fn run_after(self: Arc<Self>, wait: Duration, step: Box<dyn FnOnce() + Send>);
}

/// The loader's request to a provider for one picture. Answer it with [`complete`](Self::complete), from any thread.
///
/// Dropping it without an answer fails the load with [`ImageErrorKind::Abandoned`].
pub struct ImageDelivery {
    target: Target,
    pub(crate) cancellation: Cancellation,
    /// The source's place in the loader's disk cache.
    pub(crate) disk_entries: Option<SourceEntries>,
    /// Until it is answered.
    recipient: Option<Arc<dyn Recipient>>,
}

impl ImageDelivery {
    pub(crate) fn new(
        target: Target,
        cancellation: Cancellation,
        disk_entries: Option<SourceEntries>,
        recipient: Arc<dyn Recipient>,
    ) -> Self {
        Self { target, cancellation, disk_entries, recipient: Some(recipient) }
    }

    /// Returns a delivery for the same request, whose answer goes to the recipient that `wrap` makes.
    pub(crate) fn redirect(self, wrap: impl FnOnce(Arc<dyn Recipient>, Self) -> Arc<dyn Recipient>) -> Self {
        let (target, cancellation, disk_entries) = (self.target, self.cancellation.clone(), self.disk_entries.clone());
        Self { target, cancellation, disk_entries, recipient: self.recipient.clone().map(|outer| wrap(outer, self)) }
    }

    /// Gives up the thread, and goes on with `step` after `wait`.
    #[cfg(feature = "http")]
    pub(crate) fn resume_after(self, wait: Duration, step: impl FnOnce(Self) + Send + 'static) {
        if let Some(recipient) = self.recipient.clone() {
            recipient.run_after(wait, Box::new(move || step(self)));
        }
    }

    /// Returns the requested size, for a provider that has the picture at several sizes.
    ///
    /// If a provider calls neither this nor [`mode`](Self::mode), the loader assumes that its answer serves every size.
    pub fn size(&self) -> PixelSize {
        self.target().size
    }

    /// How the picture will be brought to that size.
    pub fn mode(&self) -> ContentMode {
        self.target().mode
    }

    fn target(&self) -> Target {
        self.recipient.iter().for_each(|recipient| recipient.size_matters());
        self.target
    }

    /// Whether the picture is no longer wanted. Cheap enough for an inner loop.
    pub fn is_cancelled(&self) -> bool {
        self.cancellation.is_cancelled()
    }

    /// Reports how much of the data has arrived. Reports that come faster than the loop can handle them are merged.
    pub fn report_progress(&self, progress: ImageProgress) {
        self.recipient.iter().for_each(|recipient| recipient.progress(progress));
    }

    /// Delivers the picture's data, or the reason why there is none. This returns at once, and a worker does the
    /// decoding.
    pub fn complete(mut self, answer: Result<ImageData, ImageErrorKind>) {
        self.answer(answer);
    }

    fn answer(&mut self, answer: Answer) {
        if let Some(recipient) = self.recipient.take() {
            recipient.answer(answer);
        }
    }
}

impl Drop for ImageDelivery {
    fn drop(&mut self) {
        self.answer(Err(if std::thread::panicking() {
            ImageErrorKind::Panicked("in its provider".into())
        } else {
            ImageErrorKind::Abandoned
        }));
    }
}

impl fmt::Debug for ImageDelivery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ImageDelivery")
            .field("size", &self.target.size)
            .field("mode", &self.target.mode)
            .finish_non_exhaustive()
    }
}
