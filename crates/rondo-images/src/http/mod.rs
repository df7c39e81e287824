//! Pictures from http and https URLs.

mod limits;
mod proxy;
mod request;

use std::cell::Cell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Read;

use ureq::Agent;

pub use self::limits::DownloadLimits;
use super::error::ImageErrorKind;
use super::provider::{ImageData, ImageDelivery, ImageKey, ImagePace, ImageProgress, ImageProvider};
use super::source::ImageSource;

impl ImageSource {
    /// The picture at an http or https URL, within the default [`DownloadLimits`]. Needs the feature `http`.
    pub fn from_url(url: impl Into<String>) -> Self {
        Self::from_url_with_limits(url, DownloadLimits::default())
    }

    /// As [`from_url`](Self::from_url). Sources with different limits are not equal.
    pub fn from_url_with_limits(url: impl Into<String>, limits: DownloadLimits) -> Self {
        Self::from_provider(UrlProvider { url: url.into(), limits })
    }
}

struct UrlProvider {
    url: String,
    limits: DownloadLimits,
}

impl ImageProvider for UrlProvider {
    /// Errors are logged, so the name leaves out any user and password.
    fn key(&self) -> ImageKey {
        let authority = self.url.split_once("://").and_then(|(_, rest)| rest.split(['/', '?', '#']).next());
        let credentials = authority.and_then(|authority| authority.get(..=authority.rfind('@')?));
        let version = BuildHasherDefault::<DefaultHasher>::new().hash_one((&self.url, self.limits));
        ImageKey::new(self.url.replacen(credentials.unwrap_or_default(), "", 1), version)
    }

    fn pace(&self) -> ImagePace {
        ImagePace::Slow
    }

    fn provide(&self, delivery: ImageDelivery) {
        // Cancelling shuts a whole agent down, so each thread has its own, with the connections that it keeps open.
        thread_local!(static AGENT: Cell<Option<Agent>> = const { Cell::new(None) });
        let agent = AGENT.take().unwrap_or_else(Agent::new_with_defaults);
        let (cancellation, to_shut_down) = (&delivery.cancellation, agent.clone());
        let body = cancellation.interrupting(move || to_shut_down.shutdown(), || self.download(&agent, &delivery));
        if let Some(body) = body {
            AGENT.set(Some(agent));
            delivery.complete(body.map(ImageData::from_original));
        }
    }
}

impl UrlProvider {
    fn download(&self, agent: &Agent, delivery: &ImageDelivery) -> Result<Vec<u8>, ImageErrorKind> {
        let body = request::get(agent, &self.url, self.limits)?.into_body();
        let (total, mut reader) = (body.content_length(), body.into_reader());
        let (mut bytes, mut buffer) = (Vec::new(), [0; 32 << 10]);
        loop {
            let received = bytes.len() as u64;
            if received.max(total.unwrap_or(0)) > self.limits.bytes {
                return Err(ImageErrorKind::DownloadTooLarge(self.limits.bytes));
            }
            delivery.report_progress(ImageProgress { received, total });
            match reader.read(&mut buffer).map_err(|error| request::cause(error.into()))? {
                0 => return Ok(bytes),
                count => bytes.extend_from_slice(&buffer[..count]),
            }
        }
    }
}
