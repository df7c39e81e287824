//! Handing a URL to the user's program for it.

use std::future::ready;
use std::pin::Pin;
use std::task::{Context, Poll};

use rondo_loop::{RunLoop, channel};

use super::handle::Window;
use crate::platform::{OpenUrlError, Pending, Url};

/// A future for the result of [`App::open_url`](crate::App::open_url). The URL opens whether or not you await it. If
/// you drop the future, a failure is logged.
pub struct UrlOpening(Pending<Result<(), OpenUrlError>>);

impl UrlOpening {
    pub(crate) fn start(url: &str, open: impl FnOnce(Url) -> Pending<Result<(), OpenUrlError>>) -> Self {
        let opened = Url::new(url).map_or_else(|error| -> Pending<_> { Box::pin(ready(Err(error))) }, open);
        let (sender, outcomes) = channel();
        let report = async move {
            if let Err(Err(error)) = sender.send(opened.await).map_err(|unheard| unheard.into_message()) {
                log::warn!("{error}");
            }
        };
        RunLoop::current().spawn(report).detach();
        let ended = || Err(OpenUrlError::Failed("the run loop has ended".into()));
        Self(Box::pin(async move { outcomes.recv().await.unwrap_or_else(ended) }))
    }
}

impl Future for UrlOpening {
    type Output = Result<(), OpenUrlError>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        self.0.as_mut().poll(context)
    }
}

impl std::fmt::Debug for UrlOpening {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("UrlOpening").finish_non_exhaustive()
    }
}

impl Window {
    /// Opens `url` as [`App::open_url`](crate::App::open_url) does, for a handler that has no `App` at hand. It fails
    /// after the window has closed.
    pub fn open_url(&self, url: &str) -> UrlOpening {
        UrlOpening::start(url, |url| match self.platform() {
            Some(platform) => platform.open_url(url),
            None => Box::pin(ready(Err(OpenUrlError::Failed("the window has closed".into())))),
        })
    }
}
