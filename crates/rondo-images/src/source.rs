//! Where a picture comes from, and a request for it at one size.

use std::any::TypeId;
use std::fmt;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::ImageErrorKind;
use crate::pixel_size::PixelSize;
use crate::provider::{ImageData, ImageDelivery, ImageKey, ImageProvider};
use crate::target::{ContentMode, Fidelity, Target};

/// A file, bytes in memory, a URL or a provider. Cheap to clone.
///
/// Sources are equal if their providers are of one type and have equal keys. For files, that means the same spelling of
/// the path.
#[derive(Clone)]
pub struct ImageSource {
    pub(crate) id: SourceId,
    pub(crate) provider: Arc<dyn ImageProvider>,
}

/// A source's identity, which can be kept without keeping its provider alive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SourceId {
    provider: TypeId,
    pub(crate) key: ImageKey,
}

impl ImageSource {
    /// The picture that `provider` yields.
    pub fn from_provider<P: ImageProvider>(provider: P) -> Self {
        Self { id: SourceId { provider: TypeId::of::<P>(), key: provider.key() }, provider: Arc::new(provider) }
    }

    /// The content of an image file. The source equals only its own clones, so keep it to profit from the cache.
    pub fn from_bytes(bytes: impl Into<Arc<[u8]>>) -> Self {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
        Self::from_provider(BytesProvider { bytes: bytes.into(), serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed) })
    }
}

impl From<PathBuf> for ImageSource {
    fn from(path: PathBuf) -> Self {
        Self::from_provider(FileProvider(path))
    }
}

impl From<&PathBuf> for ImageSource {
    fn from(path: &PathBuf) -> Self {
        path.clone().into()
    }
}

impl From<&Path> for ImageSource {
    fn from(path: &Path) -> Self {
        path.to_owned().into()
    }
}

impl From<&ImageSource> for ImageSource {
    fn from(source: &ImageSource) -> Self {
        source.clone()
    }
}

impl PartialEq for ImageSource {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for ImageSource {}

impl Hash for ImageSource {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Debug for ImageSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ImageSource").field(&self.id.key).finish()
    }
}

/// A picture at one size. Equal requests share a job and a place in the cache.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ImageRequest {
    pub(crate) source: ImageSource,
    pub(crate) target: Target,
}

/// A request's identity, which can be kept without keeping its provider alive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RequestId {
    pub(crate) source: SourceId,
    pub(crate) target: Target,
}

impl ImageRequest {
    /// A request for `source`, upright, brought to `size` device pixels as `mode` says.
    pub fn new(source: impl Into<ImageSource>, size: PixelSize, mode: ContentMode) -> Self {
        Self { source: source.into(), target: Target { size, mode, fidelity: Fidelity::Exact } }
    }

    /// The same request for a result that will be stretched to the size when it is painted. It then has the shape that
    /// was asked for, but never more pixels than the source has, and it may be reduced from a larger one in the cache.
    #[must_use]
    pub fn for_display(self) -> Self {
        Self { target: Target { fidelity: Fidelity::ForDisplay, ..self.target }, ..self }
    }

    /// Where the picture comes from.
    pub fn source(&self) -> &ImageSource {
        &self.source
    }

    /// The size to fit or fill.
    pub fn size(&self) -> PixelSize {
        self.target.size
    }

    /// How the picture is brought to that size.
    pub fn mode(&self) -> ContentMode {
        self.target.mode
    }

    pub(crate) fn id(&self) -> RequestId {
        RequestId { source: self.source.id.clone(), target: self.target }
    }
}

struct FileProvider(PathBuf);

impl FileProvider {
    fn open(&self) -> Result<ImageData, ImageErrorKind> {
        // Opening a named pipe would block until somebody writes to it.
        if !fs::metadata(&self.0)?.is_file() {
            return Err(ImageErrorKind::NotAFile);
        }
        Ok(ImageData::from_reader(File::open(&self.0)?))
    }
}

impl ImageProvider for FileProvider {
    fn key(&self) -> ImageKey {
        ImageKey::new(&self.0, 0)
    }

    fn provide(&self, delivery: ImageDelivery) {
        delivery.complete(self.open());
    }

    fn stamp(&self) -> Option<u64> {
        let state = fs::metadata(&self.0).ok().map(|file| {
            // A copy that keeps the times of its original still changes this one.
            #[cfg(unix)]
            let other_time = (file.ctime(), file.ctime_nsec());
            #[cfg(not(unix))]
            let other_time = file.created().ok();
            (file.len(), file.modified().ok(), other_time)
        });
        Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(state))
    }
}

struct BytesProvider {
    bytes: Arc<[u8]>,
    serial: u64,
}

impl ImageProvider for BytesProvider {
    fn key(&self) -> ImageKey {
        ImageKey::new(format!("{} bytes in memory", self.bytes.len()), self.serial)
    }

    fn provide(&self, delivery: ImageDelivery) {
        delivery.complete(Ok(ImageData::from_bytes(self.bytes.clone())));
    }
}
