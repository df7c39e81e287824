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

/// Yields one picture. Wrap it with [`ImageSource::from_provider`](super::ImageSource::from_provider).
pub trait ImageProvider: Send + Sync + 'static {
    /// Identifies the picture among all that this type of provider yields. Called once, when the source is made.
    fn key(&self) -> ImageKey;

    /// Answers `delivery`, now or later and from any thread.
    ///
    /// This runs on one of the loader's threads. A provider that waits here, as for a download, has to say so by its
    /// [`pace`](Self::pace).
    fn provide(&self, delivery: ImageDelivery);

    /// Whether [`provide`](Self::provide) may wait. By default it may not.
    fn pace(&self) -> ImagePace {
        ImagePace::Quick
    }

    /// For a picture that can change under one key, as a file can: a number that changes with it.
    ///
    /// This runs on a worker before each load, and shortly after the picture was taken from the cache. A cached picture
    /// with another stamp is dropped.
    fn stamp(&self) -> Option<u64> {
        None
    }

    /// For a picture whose thumbnails a [`DiskCache`](crate::DiskCache) may keep: bytes that tell its present content
    /// from any other with the same name in its key, from any provider and in any launch. By default none are kept.
    ///
    /// This runs on a worker before and after a decode. A provider that changes the picture of another appends
    /// something of its own to that one's fingerprint.
    fn fingerprint(&self) -> Option<Vec<u8>> {
        None
    }
}

/// Where an [`ImageProvider`] is asked for its picture. In both places the most urgent request is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImagePace {
    /// On one of the workers that also decode.
    Quick,
    /// On one of six threads that are set aside for waiting, and so hold up neither files nor decodes. Sizes that are
    /// wanted at the same time share one call, if it ends in an [original](ImageData::from_original) or an error.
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

/// What a provider yields: an encoded picture, or pixels. Either is then brought to the requested size.
pub struct ImageData(pub(crate) Content);

pub(crate) enum Content {
    Encoded(Box<dyn ReadSeek>),
    Original(Arc<[u8]>),
    Pixels(Bitmap),
}

impl ImageData {
    /// The content of an image file.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        Self::from_reader(Cursor::new(bytes))
    }

    /// The content of an image file that was costly to get, and that serves every size. The loader keeps it while its
    /// budget allows, and meanwhile decodes other sizes from it without asking the provider.
    pub fn from_original(bytes: impl Into<Arc<[u8]>>) -> Self {
        Self(Content::Original(bytes.into()))
    }

    /// The content of an image file, from position zero, of which only what is needed is read. It needs no buffer.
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

    /// The whole content of the image file, which a reader is read for now. Pixels have none, and give an error.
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

/// Whoever has ordered a picture. It is called on any thread.
pub(crate) trait Recipient: Send + Sync {
    fn progress(&self, progress: ImageProgress);
    /// The provider has looked at the size, so its answer may not do for another.
    fn size_matters(&self);
    fn answer(self: Arc<Self>, answer: Answer);
    /// Runs `step` where the provider was asked, unless the load ends first. No thread is held meanwhile.
    #[cfg(feature = "http")]
    fn run_after(self: Arc<Self>, wait: Duration, step: Box<dyn FnOnce() + Send>);
}

/// The loader's order for one picture. Dropping it unanswered fails the load with [`ImageErrorKind::Abandoned`].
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

    /// The same order, for the recipient that `wrap` makes of this delivery and its own.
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

    /// The requested size, for a provider that can choose among several. One that never asks for this or for the
    /// [mode](Self::mode) is taken to answer alike for every size.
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

    /// Tells the requesters how far the load is. Reports that come faster than the loop turns are merged.
    pub fn report_progress(&self, progress: ImageProgress) {
        self.recipient.iter().for_each(|recipient| recipient.progress(progress));
    }

    /// Hands over the picture, or the reason why there is none. It returns at once; a worker does the decoding.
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
