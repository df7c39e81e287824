//! Pictures from http and https URLs.

use std::cell::Cell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Read;
use std::time::Duration;

use ureq::Agent;

use super::error::ImageErrorKind;
use super::provider::{ImageData, ImageDelivery, ImageKey, ImagePace, ImageProgress, ImageProvider};
use super::source::ImageSource;

/// When a download is given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DownloadLimits {
    /// The longest wait for a name lookup, for a connection, or for more data. The default is 15 seconds.
    pub stall: Duration,
    /// The longest time for the whole download, with its redirects. The default is 5 minutes.
    pub total: Duration,
    /// The largest file, in bytes. The default is 64 MiB.
    pub bytes: u64,
}

impl Default for DownloadLimits {
    fn default() -> Self {
        Self { stall: Duration::from_secs(15), total: Duration::from_secs(300), bytes: 64 << 20 }
    }
}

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
            delivery.complete(body.map(ImageData::from_original).map_err(cause));
        }
    }
}

impl UrlProvider {
    fn download(&self, agent: &Agent, delivery: &ImageDelivery) -> Result<Vec<u8>, ureq::Error> {
        // A longer time could overflow the clock.
        const FOR_EVER: Duration = Duration::from_secs(u32::MAX as u64);
        let [stall, total] = [self.limits.stall, self.limits.total].map(|limit| Some(limit.min(FOR_EVER)));
        let config = agent.get(&self.url).config().timeout_global(total).timeout_resolve(stall).timeout_connect(stall);
        let body = config.timeout_per_write(stall).timeout_per_read(stall).build().call()?.into_body();

        let (total, mut reader) = (body.content_length(), body.into_reader());
        let (mut bytes, mut buffer) = (Vec::new(), [0; 32 << 10]);
        loop {
            let received = bytes.len() as u64;
            if received.max(total.unwrap_or(0)) > self.limits.bytes {
                return Err(ureq::Error::BodyExceedsLimit(self.limits.bytes));
            }
            delivery.report_progress(ImageProgress { received, total });
            match reader.read(&mut buffer)? {
                0 => return Ok(bytes),
                count => bytes.extend_from_slice(&buffer[..count]),
            }
        }
    }
}

fn cause(error: ureq::Error) -> ImageErrorKind {
    match error {
        ureq::Error::StatusCode(status) => ImageErrorKind::HttpStatus(status),
        ureq::Error::Timeout(_) => ImageErrorKind::TimedOut,
        ureq::Error::BodyExceedsLimit(limit) => ImageErrorKind::DownloadTooLarge(limit),
        other => other.into_io().into(),
    }
}
