//! Text on its way from the program that copied it. A platform feeds it from any thread, and the loop's thread waits.

use std::sync::{Arc, Weak};
use std::task::{Poll, Waker};

use parking_lot::Mutex;

use crate::error::Error;

/// An owner that never stops sending must not use up the memory.
pub(super) const MAX_BYTES: usize = 1 << 30;

#[derive(Default)]
struct Shared {
    outcome: Option<Result<String, Error>>,
    has_advanced: bool,
    waker: Option<Waker>,
}

pub(super) enum Progress {
    Advanced,
    Ended(Result<String, Error>),
}

/// The receiving end. Dropping it gives the text up.
pub(super) struct Transfer(Arc<Mutex<Shared>>);

impl Transfer {
    pub(super) fn new() -> (Feed, Self) {
        let shared = Arc::default();
        (Feed { shared: Arc::downgrade(&shared), bytes: Vec::new() }, Self(shared))
    }

    /// What has happened since the last call.
    pub(super) fn poll(&self, waker: &Waker) -> Poll<Progress> {
        let mut shared = self.0.lock();
        shared.waker = Some(waker.clone());
        match shared.outcome.take() {
            Some(outcome) => Poll::Ready(Progress::Ended(outcome)),
            None if std::mem::take(&mut shared.has_advanced) => Poll::Ready(Progress::Advanced),
            None => Poll::Pending,
        }
    }
}

/// The sending end. Dropping it unfinished interrupts the transfer.
pub(super) struct Feed {
    shared: Weak<Mutex<Shared>>,
    bytes: Vec<u8>,
}

impl Feed {
    pub(super) fn is_wanted(&self) -> bool {
        self.shared.strong_count() > 0
    }

    pub(super) fn push(&mut self, piece: &[u8]) {
        if self.bytes.len() + piece.len() > MAX_BYTES {
            self.end(Err(Error::ClipboardTooLarge));
        }
        if self.is_wanted() {
            self.bytes.extend_from_slice(piece);
            self.tell(|shared| shared.has_advanced = true);
        } else {
            self.bytes = Vec::new();
        }
    }

    /// `decode` is given all that was pushed.
    pub(super) fn finish(mut self, decode: impl FnOnce(Vec<u8>) -> Result<String, Error>) {
        let outcome = decode(std::mem::take(&mut self.bytes));
        self.end(outcome);
    }

    pub(super) fn fail(mut self, error: Error) {
        self.end(Err(error));
    }

    fn end(&mut self, outcome: Result<String, Error>) {
        self.tell(|shared| shared.outcome = Some(outcome));
        self.shared = Weak::new();
    }

    fn tell(&self, change: impl FnOnce(&mut Shared)) {
        let waker = self.shared.upgrade().and_then(|shared| {
            let mut shared = shared.lock();
            change(&mut shared);
            shared.waker.take()
        });
        waker.into_iter().for_each(Waker::wake);
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.end(Err(Error::ClipboardInterrupted));
    }
}

pub(super) fn utf8(bytes: Vec<u8>) -> Result<String, Error> {
    String::from_utf8(bytes).map_err(Error::platform("read the clipboard"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_beyond_the_limit_is_an_error_whatever_follows() {
        let (mut feed, transfer) = Transfer::new();
        feed.push(b"a");
        feed.push(&vec![0; MAX_BYTES]);
        feed.push(b"b");
        feed.finish(utf8);
        assert!(matches!(transfer.poll(Waker::noop()), Poll::Ready(Progress::Ended(Err(Error::ClipboardTooLarge)))));
    }
}
