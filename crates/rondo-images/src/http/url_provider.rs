//! The provider that downloads.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::address;
use super::download::{Download, invalid};
use super::headers::{self, Headers};
use super::limits::DownloadLimits;
use super::retries::DownloadRetries;
use crate::error::ImageErrorKind;
use crate::provider::{ImageDelivery, ImageKey, ImagePace, ImageProvider};
use crate::source::ImageSource;

impl ImageSource {
    /// The picture at an http or https URL, within the default [`DownloadLimits`]. Needs the feature `http`.
    pub fn from_url(url: impl Into<String>) -> Self {
        UrlProvider::new(url).into()
    }

    /// As [`from_url`](Self::from_url). Sources with different limits are not equal.
    pub fn from_url_with_limits(url: impl Into<String>, limits: DownloadLimits) -> Self {
        UrlProvider::new(url).with_limits(limits).into()
    }
}

/// The provider behind [`ImageSource::from_url`], which can also send headers. Needs the feature `http`.
///
/// ```
/// # use rondo_images::*; let token = "";
/// let source: ImageSource = UrlProvider::new("https://example.com/a b.png")
///     .with_header("Authorization", format!("Bearer {token}"))
///     .into();
/// ```
///
/// Providers that differ in any setting have different keys.
#[derive(Clone)]
pub struct UrlProvider {
    url: String,
    headers: Headers,
    limits: DownloadLimits,
    retries: DownloadRetries,
}

impl UrlProvider {
    /// Downloads `url`, which is read as a browser reads it. One that is no http or https URL fails its load.
    pub fn new(url: impl Into<String>) -> Self {
        Self { url: url.into(), headers: Headers::default(), limits: Default::default(), retries: Default::default() }
    }

    /// Sends a header, in place of an earlier one of that name, to the URL's own scheme, host and port and to no other.
    ///
    /// A name or value that HTTP forbids fails the load with [`ImageErrorKind::BadHeader`].
    #[must_use]
    pub fn with_header(mut self, name: impl AsRef<str>, value: impl AsRef<str>) -> Self {
        self.headers.set(name.as_ref(), value.as_ref());
        self
    }

    /// Sets when the download is given up.
    #[must_use]
    pub fn with_limits(self, limits: DownloadLimits) -> Self {
        Self { limits, ..self }
    }

    /// Sets how a busy server is asked again.
    #[must_use]
    pub fn with_retries(self, retries: DownloadRetries) -> Self {
        Self { retries, ..self }
    }

    fn download(&self) -> Result<Download, ImageErrorKind> {
        let url = address::parse(&self.url).ok_or_else(|| invalid("it is not an http or https URL"))?;
        let headers = self.headers.checked().map_err(ImageErrorKind::BadHeader)?;
        Ok(Download::new(url, headers.clone(), self.limits, self.retries))
    }
}

impl ImageProvider for UrlProvider {
    fn key(&self) -> ImageKey {
        let settings =
            (address::parse(&self.url), self.headers.checked().map(headers::sorted), self.limits, self.retries);
        ImageKey::new(address::public_name(&self.url), BuildHasherDefault::<DefaultHasher>::new().hash_one(settings))
    }

    fn pace(&self) -> ImagePace {
        ImagePace::Slow
    }

    /// This never asks for the size or the mode, so that one download serves all of them.
    fn provide(&self, delivery: ImageDelivery) {
        match self.download() {
            Ok(download) => download.run(delivery),
            Err(error) => delivery.complete(Err(error)),
        }
    }
}

impl From<UrlProvider> for ImageSource {
    fn from(provider: UrlProvider) -> Self {
        Self::from_provider(provider)
    }
}

impl fmt::Debug for UrlProvider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UrlProvider")
            .field("url", &address::public_name(&self.url))
            .field("headers", &self.headers)
            .field("limits", &self.limits)
            .field("retries", &self.retries)
            .finish()
    }
}
