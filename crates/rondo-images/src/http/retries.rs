//! When to ask a busy server again.

use std::time::{Duration, SystemTime};

use ureq::http::{HeaderMap, header};

/// How a download is retried after status 429 or 503. Pass this to
/// [`UrlProvider::with_retries`](crate::UrlProvider::with_retries).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DownloadRetries {
    /// The number of retries. The default is 3.
    pub count: u32,
    /// The wait before the first retry. It doubles each time, and up to a half is added at random, so that the pictures
    /// of a grid do not all retry at once. The default is 250 milliseconds.
    pub first_wait: Duration,
    /// The longest wait. If `Retry-After` asks for more, the download fails at once. The default is 30 seconds.
    pub longest_wait: Duration,
}

impl Default for DownloadRetries {
    fn default() -> Self {
        Self { count: 3, first_wait: Duration::from_millis(250), longest_wait: Duration::from_secs(30) }
    }
}

impl DownloadRetries {
    /// The wait before the next retry, when so many are `done`, or `None` to give up.
    pub(super) fn wait(self, done: u32, response: &HeaderMap) -> Option<Duration> {
        let back_off = self.first_wait.saturating_mul(2_u32.saturating_pow(done));
        let back_off = back_off.saturating_add((back_off / 2).mul_f64(fastrand::f64())).min(self.longest_wait);
        let wait = retry_after(response).unwrap_or_default().max(back_off);
        (done < self.count && wait <= self.longest_wait).then_some(wait)
    }
}

fn retry_after(response: &HeaderMap) -> Option<Duration> {
    let text = |name| Some(response.get(name)?.to_str().ok()?.trim()).filter(|text| !text.is_empty());
    let date = |name| httpdate::parse_http_date(text(name)?).ok();
    let value = text(header::RETRY_AFTER)?;
    if value.bytes().all(|digit| digit.is_ascii_digit()) {
        return Some(value.parse().map_or(Duration::MAX, Duration::from_secs));
    }
    // By the server's clock, since ours may be off.
    date(header::RETRY_AFTER)?.duration_since(date(header::DATE).unwrap_or_else(SystemTime::now)).ok()
}
