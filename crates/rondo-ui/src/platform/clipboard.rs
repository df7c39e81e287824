//! Copying and pasting text.

use std::rc::Rc;

use crate::error::Error;

pub(super) trait PlatformClipboard {
    fn text(&self) -> Result<String, Error>;
    fn set_text(&self, text: &str) -> Result<(), Error>;
}

/// The system's clipboard, from [`App::clipboard`](crate::App::clipboard) or
/// [`View::clipboard`](crate::View::clipboard). Each [`Harness`](crate::testing::Harness) has one of its own.
///
/// It connects at its first use. Wayland allows it only while one of the app's windows has the keyboard.
#[derive(Clone)]
pub struct Clipboard(pub(super) Rc<dyn PlatformClipboard>);

impl Clipboard {
    /// The clipboard's text, which is empty if it holds none. This waits for the program that copied it.
    ///
    /// # Errors
    /// If the system refuses.
    pub fn text(&self) -> Result<String, Error> {
        self.0.text()
    }

    /// Puts `text` on the clipboard.
    ///
    /// # Errors
    /// If the system refuses.
    pub fn set_text(&self, text: &str) -> Result<(), Error> {
        self.0.set_text(text)
    }
}

impl std::fmt::Debug for Clipboard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Clipboard").finish_non_exhaustive()
    }
}
