//! One request and its response, over the connections that this thread keeps open.

use std::cell::Cell;
use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use ureq::http::{Request, Response, Uri, Version, header};
use ureq::{Agent, Body, Proxy, ProxyProtocol};

use super::proxy::proxy_for;
use super::roots;
use crate::cancellation::Cancellation;
use crate::error::ImageErrorKind;

/// More than an agent keeps connections.
const MOST_ROUTES: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Timeouts {
    pub(super) stall: Duration,
    pub(super) deadline: Instant,
}

/// Sends `request` and hands its response to `read`, which cancelling interrupts too. Redirects are left to the
/// caller, because ureq would keep the first hop's proxy and most of its headers for all of them.
pub(super) fn exchange<R>(
    request: &Request<()>,
    timeouts: Timeouts,
    cancellation: &Cancellation,
    read: impl FnOnce(Response<Body>) -> Result<R, ImageErrorKind>,
) -> Result<R, ImageErrorKind> {
    // Cancelling shuts a whole agent down, so each thread has its own. The plain one needs no certificates.
    thread_local! {
        static PLAIN: Cell<Option<Connections>> = const { Cell::new(None) };
        static SECURE: Cell<Option<Connections>> = const { Cell::new(None) };
    }
    let proxy = proxy_for(request.uri())?;
    let needs_tls = request.uri().scheme_str() == Some("https")
        || proxy.as_ref().is_some_and(|proxy| proxy.protocol() == ProxyProtocol::Https);
    let slot = if needs_tls { &SECURE } else { &PLAIN };
    let mut connections = slot.take().unwrap_or_else(|| {
        let config = Agent::config_builder().max_redirects(0).http_status_as_error(false).accept_encoding("gzip");
        let config = if needs_tls { config.tls_config(roots::tls_config()) } else { config };
        Connections { agent: config.build().into(), kept: VecDeque::new() }
    });
    let to_shut_down = connections.agent.clone();
    let work = || read(connections.send(request, proxy, timeouts).map_err(cause)?);
    let outcome = cancellation.interrupting(move || to_shut_down.shutdown(), work).ok_or(ImageErrorKind::Abandoned)?;
    slot.set(Some(connections));
    outcome
}

struct Connections {
    agent: Agent,
    /// The routes on which a connection may be open. ureq does not tell whether it has used one again.
    kept: VecDeque<String>,
}

impl Connections {
    fn send(
        &mut self,
        request: &Request<()>,
        proxy: Option<Proxy>,
        timeouts: Timeouts,
    ) -> Result<Response<Body>, ureq::Error> {
        let route = route(request.uri(), proxy.as_ref());
        let was_kept = self.kept.iter().position(|kept| *kept == route).and_then(|at| self.kept.remove(at)).is_some();
        let attempt = || {
            let (stall, left) = (Some(timeouts.stall), timeouts.deadline.saturating_duration_since(Instant::now()));
            let config = self.agent.configure_request(request.clone()).proxy(proxy.clone());
            let config = config.timeout_global(Some(left)).timeout_resolve(stall).timeout_connect(stall);
            self.agent.run(config.timeout_per_write(stall).timeout_per_read(stall).build())
        };
        let response = match attempt() {
            // The server closed it as the request went out, which says nothing against a new one.
            Err(ureq::Error::Io(error)) if was_kept && is_hang_up(&error) => attempt(),
            outcome => outcome,
        }?;
        if stays_open(&response) {
            self.kept.truncate(MOST_ROUTES - 1);
            self.kept.push_front(route);
        }
        Ok(response)
    }
}

/// A connection to a proxy serves every plain URL.
fn route(uri: &Uri, proxy: Option<&Proxy>) -> String {
    let end = proxy.filter(|_| uri.scheme_str() == Some("http")).map_or(uri, Proxy::uri);
    format!("{:?} {:?}", end.host(), end.port_u16())
}

fn is_hang_up(error: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(error.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof)
}

fn stays_open(response: &Response<Body>) -> bool {
    let says = |word: &[u8]| {
        response.headers().get_all(header::CONNECTION).iter().any(|value| value.as_bytes().eq_ignore_ascii_case(word))
    };
    !says(b"close") && (response.version() != Version::HTTP_10 || says(b"keep-alive"))
}

pub(super) fn cause(error: ureq::Error) -> ImageErrorKind {
    match error {
        ureq::Error::Timeout(_) => ImageErrorKind::TimedOut,
        other => other.into_io().into(),
    }
}
