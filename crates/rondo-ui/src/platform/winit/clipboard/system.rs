//! The clipboard of Windows and macOS. Reading may have to wait for the program that copied, so it runs on a thread.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::{READ, WRITE, spawn};
use crate::error::Error;
use crate::platform::clipboard::{Board, PlatformClipboard};
use crate::platform::transfer::{Feed, utf8};

const LOCK_TIMEOUT: Duration = Duration::from_secs(1);

/// Neither system lets two threads use the clipboard at once.
#[derive(Default)]
pub(super) struct SystemClipboard(Arc<Mutex<()>>);

fn with_clipboard<R>(
    lock: &Mutex<()>,
    action: impl FnOnce(&mut arboard::Clipboard) -> Result<R, arboard::Error>,
) -> Result<R, arboard::Error> {
    let _guard = lock.try_lock_for(LOCK_TIMEOUT).ok_or(arboard::Error::ClipboardOccupied)?;
    action(&mut arboard::Clipboard::new()?)
}

impl PlatformClipboard for SystemClipboard {
    fn read(&self, _: Board, mut feed: Feed) {
        let lock = self.0.clone();
        let read = move || match with_clipboard(&lock, arboard::Clipboard::get_text) {
            Ok(text) => {
                feed.push(text.as_bytes());
                feed.finish(utf8);
            }
            Err(arboard::Error::ContentNotAvailable) => feed.finish(utf8),
            Err(error) => feed.fail(Error::platform(READ)(error)),
        };
        spawn(read).unwrap_or_else(|error| log::warn!("cannot {READ}: {error}"));
    }

    fn has_primary(&self) -> bool {
        false
    }

    fn set_text(&self, _: Board, text: &str) -> Result<(), Error> {
        with_clipboard(&self.0, |clipboard| clipboard.set_text(text)).map_err(Error::platform(WRITE))
    }
}
