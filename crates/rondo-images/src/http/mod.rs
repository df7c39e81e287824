//! Pictures from http and https URLs.

mod address;
mod body;
mod connection;
mod download;
mod headers;
mod limits;
mod proxy;
mod retries;
mod roots;
mod stored;
mod url_provider;

pub use self::limits::DownloadLimits;
pub use self::retries::DownloadRetries;
pub use self::url_provider::UrlProvider;
