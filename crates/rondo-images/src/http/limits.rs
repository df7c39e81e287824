//! The limits of a download.

use std::time::Duration;

/// The time-outs and the size limit of a download. Pass them to
/// [`UrlProvider::with_limits`](crate::UrlProvider::with_limits).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DownloadLimits {
    /// The longest wait for a name lookup, for a connection, or for more data. The default is 15 seconds.
    pub stall: Duration,
    /// The longest time for the whole download, with its redirects and retries. The default is 5 minutes.
    pub total: Duration,
    /// The largest file, in bytes once it is unpacked. The default is 64 MiB.
    pub bytes: u64,
}

impl Default for DownloadLimits {
    fn default() -> Self {
        Self { stall: Duration::from_secs(15), total: Duration::from_secs(300), bytes: 64 << 20 }
    }
}
