//! Asking for a URL and following its redirects. ureq would keep the first hop's proxy for all of them.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use ureq::http::{Response, StatusCode, Uri, header};
use ureq::{Agent, Body};
use url::Url;

use super::limits::DownloadLimits;
use super::proxy::proxy_for;
use crate::error::ImageErrorKind;

const MOST_REDIRECTS: usize = 10;
/// A redirect's body is read, so that its connection can serve again, unless it is longer than this.
const REDIRECT_BODY_LIMIT: u64 = 64 << 10;
/// A longer time could overflow the clock.
const FOR_EVER: Duration = Duration::from_secs(u32::MAX as u64);

/// The first response that is no redirect. Its body is still bound by the time limits.
pub(super) fn get(agent: &Agent, url: &str, limits: DownloadLimits) -> Result<Response<Body>, ImageErrorKind> {
    let deadline = Instant::now() + limits.total.min(FOR_EVER);
    let mut uri = http_uri(url).ok_or_else(|| invalid("it is not an http or https URL"))?;
    for _ in 0..=MOST_REDIRECTS {
        let response = get_once(agent, &uri, limits.stall.min(FOR_EVER), deadline)?;
        if !response.status().is_redirection() || response.status() == StatusCode::NOT_MODIFIED {
            return Ok(response);
        }
        uri = destination(&uri, &response).ok_or_else(|| invalid("a redirect leads to no http or https URL"))?;
        // A failure costs only the connection.
        _ = io::copy(&mut response.into_body().into_reader().take(REDIRECT_BODY_LIMIT), &mut io::sink());
    }
    Err(cause(ureq::Error::TooManyRedirects))
}

/// One hop. Nothing carries over from the one before, so whatever depends on the host is decided here.
fn get_once(agent: &Agent, uri: &Uri, stall: Duration, deadline: Instant) -> Result<Response<Body>, ImageErrorKind> {
    let (stall, left) = (Some(stall), Some(deadline.saturating_duration_since(Instant::now())));
    let config = agent.get(uri).config().proxy(proxy_for(uri)?).max_redirects(0);
    let config = config.timeout_global(left).timeout_resolve(stall).timeout_connect(stall);
    config.timeout_per_write(stall).timeout_per_read(stall).build().call().map_err(cause)
}

/// Only a relative location keeps the user and password of `from`.
fn destination(from: &Uri, redirect: &Response<Body>) -> Option<Uri> {
    let location = redirect.headers().get_all(header::LOCATION).iter().next_back()?;
    let location = str::from_utf8(location.as_bytes()).ok().filter(|location| !location.is_empty())?;
    http_uri(Url::parse(&from.to_string()).ok()?.join(location).ok()?.as_str())
}

fn http_uri(url: &str) -> Option<Uri> {
    url.parse().ok().filter(|uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https")))
}

fn invalid(reason: &'static str) -> ImageErrorKind {
    io::Error::new(io::ErrorKind::InvalidInput, reason).into()
}

pub(super) fn cause(error: ureq::Error) -> ImageErrorKind {
    match error {
        ureq::Error::StatusCode(status) => ImageErrorKind::HttpStatus(status),
        ureq::Error::Timeout(_) => ImageErrorKind::TimedOut,
        other => other.into_io().into(),
    }
}
