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
    /// Creates a source that downloads an http or https URL, within the default [`DownloadLimits`]. Needs the feature
    /// `http`.
    pub fn from_url(url: impl Into<String>) -> Self {
        UrlProvider::new(url).into()
    }

    /// Like [`from_url`](Self::from_url), with other limits. Sources with different limits do not share their pictures.
    pub fn from_url_with_limits(url: impl Into<String>, limits: DownloadLimits) -> Self {
        UrlProvider::new(url).with_limits(limits).into()
    }
}

/// Downloads a picture, as [`ImageSource::from_url`] does, and can also send headers. Needs the feature `http`.
///
/// ```
/// # use rondo_images::*; let token = "";
/// let source: ImageSource = UrlProvider::new("https://example.com/a b.png")
///     .with_header("Authorization", format!("Bearer {token}"))
///     .into();
/// ```
///
/// Providers that differ in any setting count as different pictures.
#[derive(Clone)]
pub struct UrlProvider {
    url: String,
    headers: Headers,
    limits: DownloadLimits,
    retries: DownloadRetries,
}

impl UrlProvider {
    /// Creates a provider for `url`, which is parsed as a browser would. If it is not an http or https URL, the load
    /// fails.
    pub fn new(url: impl Into<String>) -> Self {
        Self { url: url.into(), headers: Headers::default(), limits: Default::default(), retries: Default::default() }
    }

    /// Adds a request header, which replaces an earlier one of the same name. It is sent only to the URL's own scheme,
    /// host and port, and not after a redirect to any other.
    ///
    /// A name or value that HTTP forbids fails the load with [`ImageErrorKind::BadHeader`].
    #[must_use]
    pub fn with_header(mut self, name: impl AsRef<str>, value: impl AsRef<str>) -> Self {
        self.headers.set(name.as_ref(), value.as_ref());
        self
    }

    /// Sets the time-outs and the size limit.
    #[must_use]
    pub fn with_limits(self, limits: DownloadLimits) -> Self {
        Self { limits, ..self }
    }

    /// Sets how the download is retried when the server is busy.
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
