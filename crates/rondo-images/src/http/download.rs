//! One download, through its redirects, the disk cache and its retries.

use std::io::{self, Read};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ureq::http::{HeaderMap, Request, Response, StatusCode};
use url::Url;

use super::connection::{self, Timeouts};
use super::limits::DownloadLimits;
use super::retries::DownloadRetries;
use super::stored::{self, Reply, Slot, Stored};
use super::{address, body};
use crate::error::ImageErrorKind;
use crate::provider::{ImageData, ImageDelivery};

const MOST_REDIRECTS: usize = 10;
/// A redirect's body is read, so that its connection can serve again, unless it is longer than this.
const REDIRECT_BODY_LIMIT: u64 = 64 << 10;
/// A longer time could overflow the clock.
const FOR_EVER: Duration = Duration::from_secs(u32::MAX as u64);

pub(super) struct Download {
    url: Url,
    headers: HeaderMap,
    byte_limit: u64,
    timeouts: Timeouts,
    retries: DownloadRetries,
    retries_done: u32,
    redirects_done: usize,
}

enum Outcome {
    File(Arc<[u8]>),
    RetryAfter(Duration),
}

impl Download {
    pub(super) fn new(url: Url, headers: HeaderMap, limits: DownloadLimits, retries: DownloadRetries) -> Self {
        let deadline = Instant::now() + limits.total.min(FOR_EVER);
        let timeouts = Timeouts { stall: limits.stall.min(FOR_EVER), deadline };
        Self { url, headers, byte_limit: limits.bytes, timeouts, retries, retries_done: 0, redirects_done: 0 }
    }

    pub(super) fn run(mut self, delivery: ImageDelivery) {
        match self.follow_redirects(&delivery) {
            Ok(Outcome::File(bytes)) => delivery.complete(Ok(ImageData::from_original(bytes))),
            Ok(Outcome::RetryAfter(wait)) => delivery.resume_after(wait, |delivery| self.run(delivery)),
            Err(error) => delivery.complete(Err(error)),
        }
    }

    fn follow_redirects(&mut self, delivery: &ImageDelivery) -> Result<Outcome, ImageErrorKind> {
        loop {
            let reply = self.get(delivery)?;
            let failure = ImageErrorKind::HttpStatus(reply.status().as_u16());
            match reply.status() {
                StatusCode::NOT_MODIFIED => return Err(failure),
                StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                    let left = self.timeouts.deadline.saturating_duration_since(Instant::now());
                    let wait = self.retries.wait(self.retries_done, reply.headers()).filter(|&wait| wait < left);
                    self.retries_done = self.retries_done.saturating_add(1);
                    return wait.map(Outcome::RetryAfter).ok_or(failure);
                }
                status if status.is_redirection() => self.redirect(reply.headers())?,
                status if !status.is_success() => return Err(failure),
                // It was stored under a more generous limit.
                _ if reply.body().len() as u64 > self.byte_limit => {
                    return Err(ImageErrorKind::DownloadTooLarge(self.byte_limit));
                }
                _ => return Ok(Outcome::File(reply.into_body())),
            }
        }
    }

    fn redirect(&mut self, response: &HeaderMap) -> Result<(), ImageErrorKind> {
        let next = address::destination(&self.url, response);
        let next = next.ok_or_else(|| invalid("a redirect leads to no http or https URL"))?;
        if self.redirects_done == MOST_REDIRECTS {
            return Err(connection::cause(ureq::Error::TooManyRedirects));
        }
        // The headers stay cleared even after a redirect back, so that another origin cannot choose where they go.
        if next.origin() != self.url.origin() {
            self.headers.clear();
        }
        (self.url, self.redirects_done) = (next, self.redirects_done + 1);
        Ok(())
    }

    /// One hop, from the disk cache as far as HTTP allows.
    fn get(&self, delivery: &ImageDelivery) -> Result<Reply, ImageErrorKind> {
        let mut request = Request::get(self.url.as_str()).body(()).map_err(|error| connection::cause(error.into()))?;
        *request.headers_mut() = self.headers.clone();
        let Some(slot) = delivery.disk_entries.as_ref().map(|disk_entries| Slot::new(disk_entries, &request)) else {
            return self.ask_server(&request, delivery);
        };
        match slot.read() {
            Some(Stored::Fresh(reply)) => Ok(reply),
            Some(Stored::Stale(stale, conditions)) => {
                let reply = self.revalidate(&request, stale, conditions, delivery)?;
                // A server in trouble says nothing about the picture.
                let is_passing = reply.status().is_server_error() || reply.status() == StatusCode::TOO_MANY_REQUESTS;
                if !is_passing && !slot.write(&reply) {
                    slot.remove();
                }
                Ok(reply)
            }
            None => self.ask_server(&request, delivery).inspect(|reply| _ = slot.write(reply)),
        }
    }

    fn revalidate(
        &self,
        request: &Request<()>,
        stale: Reply,
        conditions: HeaderMap,
        delivery: &ImageDelivery,
    ) -> Result<Reply, ImageErrorKind> {
        let mut conditional = request.clone();
        conditional.headers_mut().extend(conditions);
        let reply = self.ask_server(&conditional, delivery)?;
        if reply.status() != StatusCode::NOT_MODIFIED {
            return Ok(reply);
        }
        stored::refreshed(stale, reply.headers()).map_or_else(|| self.ask_server(request, delivery), Ok)
    }

    fn ask_server(&self, request: &Request<()>, delivery: &ImageDelivery) -> Result<Reply, ImageErrorKind> {
        connection::exchange(request, self.timeouts, &delivery.cancellation, |response| {
            let ((head, body), mut bytes) = (response.into_parts(), Vec::new());
            if head.status.is_success() {
                bytes =
                    body::read(&head.headers, body, self.byte_limit, |progress| delivery.report_progress(progress))?;
            } else if head.status.is_redirection() {
                // A failure costs only the connection.
                _ = io::copy(&mut body.into_reader().take(REDIRECT_BODY_LIMIT), &mut io::sink());
            }
            Ok(Response::from_parts(head, bytes.into()))
        })
    }
}

pub(super) fn invalid(reason: &'static str) -> ImageErrorKind {
    io::Error::new(io::ErrorKind::InvalidInput, reason).into()
}
