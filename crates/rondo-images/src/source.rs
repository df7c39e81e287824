//! Where a picture comes from, and a request for it at one size.

use std::any::TypeId;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::bytes_provider::BytesProvider;
use crate::file_provider::FileProvider;
use crate::pixel_rect::PixelRect;
use crate::pixel_size::PixelSize;
use crate::provider::{ImageKey, ImageProvider};
use crate::target::{ContentMode, Fidelity, Target};

/// Where a picture comes from: a file, bytes in memory, a URL or a provider. It is cheap to clone.
///
/// ```
/// # use rondo_images::*; use std::path::Path;
/// let file = ImageSource::from(Path::new("photo.jpg"));
/// let bytes = ImageSource::from_bytes(b"GIF89a".as_slice());
/// ```
///
/// Equal sources share their cached pictures. Two sources are equal if their providers have the same type and equal
/// keys. For files, that means the same spelling of the path.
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
    /// Creates a source that gets its picture from `provider`.
    pub fn from_provider<P: ImageProvider>(provider: P) -> Self {
        Self { id: SourceId { provider: TypeId::of::<P>(), key: provider.key() }, provider: Arc::new(provider) }
    }

    /// Creates a source from the content of an image file.
    ///
    /// The source equals only its own clones. Keep it and clone it, or each use decodes the picture again.
    pub fn from_bytes(bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::from_provider(BytesProvider::new(bytes))
    }
}

impl From<PathBuf> for ImageSource {
    fn from(path: PathBuf) -> Self {
        Self::from_provider(FileProvider::new(path))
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

/// A request for a picture at one size. Pass it to [`ImageLoader::load`](crate::ImageLoader::load), or call
/// [`decode_blocking`](Self::decode_blocking).
///
/// Equal requests share one job and one place in the cache.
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
    /// Creates a request for `source`, turned upright and scaled to `size` device pixels as `mode` says.
    pub fn new(source: impl Into<ImageSource>, size: PixelSize, mode: ContentMode) -> Self {
        Self { source: source.into(), target: Target::new(size, mode, Fidelity::Exact) }
    }

    /// Creates a request for one `region` of `source`, after the picture has been turned upright and scaled to exactly
    /// `size`.
    ///
    /// Only the region is made, so `size` may be far larger than would fit in memory. Regions of the same `size` join
    /// without a seam. The part of a region that lies outside `size` is left off, and a region with nothing inside
    /// fails with [`ZeroSize`](crate::ImageErrorKind::ZeroSize).
    pub fn for_region(source: impl Into<ImageSource>, size: PixelSize, region: PixelRect) -> Self {
        let (x, y) = (region.x.min(size.width), region.y.min(size.height));
        let region = Some(PixelRect::new(x, y, region.width.min(size.width - x), region.height.min(size.height - y)));
        Self {
            source: source.into(),
            target: Target { region, ..Target::new(size, ContentMode::Fill, Fidelity::Exact) },
        }
    }

    /// Tells the loader that you will stretch the result to the requested size when you draw it.
    ///
    /// The result then has the requested shape, but never more pixels than the source has. The loader may also make it
    /// by reducing a larger picture from the cache. This has no effect on a request for a region.
    #[must_use]
    pub fn for_display(self) -> Self {
        let fidelity = if self.target.region.is_some() { Fidelity::Exact } else { Fidelity::ForDisplay };
        Self { target: Target { fidelity, ..self.target }, ..self }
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

    /// The part that is wanted, if the request is [for a region](Self::for_region).
    pub fn region(&self) -> Option<PixelRect> {
        self.target.region
    }

    pub(crate) fn id(&self) -> RequestId {
        RequestId { source: self.source.id.clone(), target: self.target }
    }
}
