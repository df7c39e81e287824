//! Why an image did not load.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::format::ImageFormat;
use crate::pixel_size::PixelSize;

/// The error of a failed load. It displays as the name of the source and then the cause, as in `a.jpg: is cut short`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{name}: {kind}")]
pub struct ImageError {
    name: String,
    kind: ImageErrorKind,
}

impl ImageError {
    pub(crate) fn new(name: String, kind: ImageErrorKind) -> Self {
        Self { name, kind }
    }

    /// The file's path, or the name in the provider's key.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The cause.
    pub fn kind(&self) -> &ImageErrorKind {
        &self.kind
    }
}

/// The cause of an [`ImageError`].
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImageErrorKind {
    /// Opening or reading failed.
    #[error("cannot be read: {0}")]
    Io(Arc<io::Error>),
    /// The path names a folder, a pipe, a socket or a device.
    #[error("is not a regular file")]
    NotAFile,
    /// There are no bytes at all.
    #[error("is empty")]
    Empty,
    /// The content is in none of the supported formats.
    #[error("is not a JPEG, PNG, WebP, GIF, BMP or TIFF image, nor in another known format")]
    UnknownFormat,
    /// The format's decoder was left out of the build.
    #[error("is in the {format} format, which needs the cargo feature `{feature}` of rondo-images or rondo-ui")]
    FeatureOff {
        /// What the content was recognised as.
        format: ImageFormat,
        /// The cargo feature that adds its decoder.
        feature: &'static str,
    },
    /// The data ends before the picture does.
    #[error("is cut short")]
    Truncated,
    /// The data breaks the rules of its format.
    #[error("is damaged: {0}")]
    Damaged(String),
    /// The format is supported, but not this variant of it.
    #[error("is not supported: {0}")]
    Unsupported(String),
    /// The picture has more than [`MAX_IMAGE_PIXELS`](super::MAX_IMAGE_PIXELS), or decoding it at the requested size
    /// would take more than [`MAX_DECODE_BYTES`](super::MAX_DECODE_BYTES). An SVG that would take too long to draw at
    /// that size fails in the same way.
    #[error("is too large to decode ({} x {} pixels)", .0.width, .0.height)]
    TooLarge(PixelSize),
    /// The request's width or height is zero.
    #[error("was requested with a width or height of zero")]
    ZeroSize,
    /// The server answered with this HTTP status, and not with the picture.
    #[error("cannot be downloaded: the server answered with status {0}")]
    HttpStatus(u16),
    /// The environment variable with this name applies to the URL, but its value is not a usable proxy. The value is
    /// left out, because it may hold a password.
    #[error("cannot be downloaded: {0} is not the URL of an http, https or SOCKS proxy")]
    BadProxy(&'static str),
    /// A request header cannot be sent.
    #[error("cannot be downloaded: {0}")]
    BadHeader(HeaderError),
    /// The download stalled, or took too long as a whole.
    #[error("cannot be downloaded: it timed out")]
    TimedOut,
    /// The download is larger than its limit, which is this many bytes.
    #[error("is larger than the download limit of {0} bytes")]
    DownloadTooLarge(u64),
    /// A decoder or a provider panicked, with this message.
    #[error("caused a panic while loading: {0}")]
    Panicked(String),
    /// The system refused to start a worker thread.
    #[error("cannot be loaded, because no worker thread could start: {0}")]
    NoWorker(Arc<io::Error>),
    /// The provider dropped its [`ImageDelivery`](super::ImageDelivery) without answering.
    #[error("was abandoned by its provider")]
    Abandoned,
    /// A provider's own error.
    #[error("{0}")]
    Provider(Arc<dyn std::error::Error + Send + Sync>),
}

/// What is wrong with a request header. It never holds a value, nor a name that is invalid, since either may be a secret.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum HeaderError {
    /// A name is empty, or has a character that HTTP forbids.
    #[error("a header's name is empty or has a character that HTTP forbids, such as a space, a colon or a line break")]
    Name,
    /// The value of the header of this name has a control character.
    #[error("the value of the header {0} has a line break or another control character")]
    Value(String),
    /// The header of this name describes a request's body, and a download sends none.
    #[error("the header {0} cannot be set")]
    Reserved(String),
}

impl ImageErrorKind {
    /// Wraps a provider's own error or message.
    pub fn provider(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Provider(error.into().into())
    }

    /// Creates a [`Damaged`](Self::Damaged) from a decoder's own error or message.
    pub fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string().trim().to_owned())
    }

    /// Whether the data itself is at fault, as with a server's error page or half a file.
    pub(crate) fn is_bad_content(&self) -> bool {
        matches!(self, Self::Damaged(_) | Self::Empty | Self::Truncated | Self::UnknownFormat)
    }

    /// Runs a decoder or a provider, and turns its panic into an error.
    pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T, Self>) -> Result<T, Self> {
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            let message = formatted.or_else(|| panic.downcast_ref::<&str>().copied());
            Err(Self::Panicked(message.unwrap_or("no message").to_owned()))
        })
    }
}

impl From<io::Error> for ImageErrorKind {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Truncated,
            _ => Self::Io(Arc::new(error)),
        }
    }
}
