//! The clipboard of X11, Windows and macOS.

use std::cell::RefCell;
use std::rc::Rc;

use winit::event_loop::OwnedDisplayHandle;

use crate::error::Error;
use crate::platform::clipboard::{Clipboard, PlatformClipboard};

#[cfg_attr(any(windows, target_vendor = "apple"), expect(unused_variables, reason = "only Wayland needs it"))]
pub(super) fn for_display(display: OwnedDisplayHandle) -> Clipboard {
    #[cfg(all(unix, not(target_vendor = "apple")))]
    if let Some(wayland) = super::wayland_clipboard::WaylandClipboard::new(display) {
        return Clipboard(Rc::new(wayland));
    }
    Clipboard(Rc::new(SystemClipboard::default()))
}

/// Kept once made, because on X11 it serves what was copied.
#[derive(Default)]
struct SystemClipboard(RefCell<Option<arboard::Clipboard>>);

impl SystemClipboard {
    fn with<R>(
        &self,
        action: impl FnOnce(&mut arboard::Clipboard) -> Result<R, arboard::Error>,
    ) -> Result<R, arboard::Error> {
        match &mut *self.0.borrow_mut() {
            Some(clipboard) => action(clipboard),
            unmade => action(unmade.insert(arboard::Clipboard::new()?)),
        }
    }
}

impl PlatformClipboard for SystemClipboard {
    fn text(&self) -> Result<String, Error> {
        match self.with(arboard::Clipboard::get_text) {
            Err(arboard::Error::ContentNotAvailable) => Ok(String::new()),
            outcome => outcome.map_err(Error::platform("read the clipboard")),
        }
    }

    fn set_text(&self, text: &str) -> Result<(), Error> {
        self.with(|clipboard| clipboard.set_text(text)).map_err(Error::platform("write to the clipboard"))
    }
}
