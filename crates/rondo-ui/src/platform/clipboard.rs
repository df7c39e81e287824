//! Copying and pasting text.

use std::future::poll_fn;
use std::ops::{Index, IndexMut};
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use rondo_loop::{RunLoop, timeout};

use super::transfer::{Feed, Progress, Transfer};
use crate::error::Error;

const BLOCKING: Timeouts = Timeouts { silence: Duration::from_secs(2), in_all: Duration::from_secs(5) };
const AWAITING: Timeouts = Timeouts { silence: Duration::from_secs(4), in_all: Duration::from_secs(30) };

/// One of the places where programs leave text for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Board {
    Clipboard,
    Primary,
}

/// A value for each [`Board`].
#[derive(Default)]
pub(super) struct PerBoard<T>([T; 2]);

impl<T> Index<Board> for PerBoard<T> {
    type Output = T;

    fn index(&self, board: Board) -> &T {
        &self.0[board as usize]
    }
}

impl<T> IndexMut<Board> for PerBoard<T> {
    fn index_mut(&mut self, board: Board) -> &mut T {
        &mut self.0[board as usize]
    }
}

pub(super) trait PlatformClipboard {
    /// Asks for the text, and returns without waiting for its owner.
    fn read(&self, board: Board, feed: Feed);

    fn set_text(&self, board: Board, text: &str) -> Result<(), Error>;

    /// If not, it is never asked about [`Board::Primary`].
    fn has_primary(&self) -> bool {
        true
    }

    /// Lets at most `duration` pass on the loop's clock with no turn of the loop. Unparking the thread ends it.
    fn pause(&self, duration: Duration) {
        thread::park_timeout(duration);
    }
}

/// How long the program that owns the clipboard may take.
struct Timeouts {
    silence: Duration,
    in_all: Duration,
}

impl Timeouts {
    /// When to give up on an owner that was heard from just now.
    fn deadline(&self, start: Instant) -> Instant {
        (now() + self.silence).min(start + self.in_all)
    }
}

/// The system's clipboard for text. Get it from [`App::clipboard`](crate::App::clipboard) or
/// [`View::clipboard`](crate::View::clipboard).
///
/// ```
/// # use rondo_ui::{Clipboard, Error};
/// async fn shout(clipboard: &Clipboard) -> Result<(), Error> {
///     let text = clipboard.text_async().await?;
///     clipboard.set_text(&text.to_uppercase())
/// }
/// ```
///
/// On Wayland, the clipboard works only while one of the app's windows is active. In tests, each
/// [`Harness`](crate::testing::Harness) has its own clipboard.
#[derive(Clone)]
pub struct Clipboard {
    platform: Rc<dyn PlatformClipboard>,
    board: Board,
}

impl Clipboard {
    pub(super) fn new(platform: Rc<dyn PlatformClipboard>) -> Self {
        Self { platform, board: Board::Clipboard }
    }

    /// The second clipboard of X11 and Wayland, which holds the text that the user last selected. A middle click pastes
    /// it.
    ///
    /// This returns `None` on Windows and macOS. A test harness always has a primary selection.
    ///
    /// In a view, use [`offer_primary_selection`](crate::View::offer_primary_selection) and
    /// [`paste_primary_selection`](crate::View::paste_primary_selection).
    pub fn primary_selection(&self) -> Option<Self> {
        self.platform.has_primary().then(|| Self { platform: self.platform.clone(), board: Board::Primary })
    }

    /// Reads the clipboard's text. The result is empty if the clipboard holds no text.
    ///
    /// This blocks the run loop until the program that owns the clipboard has sent the text, so prefer
    /// [`text_async`](Self::text_async).
    ///
    /// # Errors
    /// - [`Error::ClipboardTimedOut`] if that program sends nothing for 2 seconds, or has not finished after 5.
    /// - [`Error::ClipboardInterrupted`] if that program exits first.
    /// - [`Error::ClipboardTooLarge`] if the text is larger than 1 GiB.
    /// - [`Error::Platform`] if the system refuses.
    pub fn text(&self) -> Result<String, Error> {
        let (transfer, start, waker) = (self.read(), now(), Waker::from(Arc::new(Unpark(thread::current()))));
        let mut deadline = BLOCKING.deadline(start);
        loop {
            match transfer.poll(&waker) {
                Poll::Ready(Progress::Ended(outcome)) => return outcome,
                Poll::Ready(Progress::Advanced) => deadline = BLOCKING.deadline(start),
                Poll::Pending if now() >= deadline => return Err(Error::ClipboardTimedOut),
                Poll::Pending => self.platform.pause(deadline.saturating_duration_since(now())),
            }
        }
    }

    /// Reads the clipboard's text without blocking the run loop. The request is sent at once, and dropping the future
    /// cancels it.
    ///
    /// # Errors
    /// Fails as [`text`](Self::text) does, except that the other program may pause for 4 seconds and take 30 in all.
    pub fn text_async(&self) -> impl Future<Output = Result<String, Error>> + use<> {
        let (transfer, platform) = (self.read(), self.platform.clone());
        async move {
            let (start, _connection) = (now(), platform);
            loop {
                let left = AWAITING.deadline(start).saturating_duration_since(now());
                match timeout(left, poll_fn(|context| transfer.poll(context.waker()))).await {
                    Ok(Progress::Ended(outcome)) => return outcome,
                    Ok(Progress::Advanced) if !left.is_zero() => {}
                    _ => return Err(Error::ClipboardTimedOut),
                }
            }
        }
    }

    /// Puts `text` on the clipboard.
    ///
    /// # Errors
    /// Fails if the system refuses.
    pub fn set_text(&self, text: &str) -> Result<(), Error> {
        self.platform.set_text(self.board, text)
    }

    fn read(&self) -> Transfer {
        let (feed, transfer) = Transfer::new();
        self.platform.read(self.board, feed);
        transfer
    }
}

impl std::fmt::Debug for Clipboard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Clipboard").field("board", &self.board).finish_non_exhaustive()
    }
}

fn now() -> Instant {
    RunLoop::current().now()
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}
