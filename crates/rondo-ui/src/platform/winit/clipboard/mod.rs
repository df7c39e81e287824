//! Each window system's clipboard.

#[cfg(not(freedesktop))]
mod system;
#[cfg(wayland)]
mod wayland;
#[cfg(x11)]
mod x11;

use std::rc::Rc;

use winit::event_loop::OwnedDisplayHandle;

use crate::error::Error;
use crate::platform::Clipboard;

const READ: &str = "read the clipboard";
const WRITE: &str = "write to the clipboard";

#[cfg_attr(not(wayland), expect(unused_variables, reason = "only Wayland's clipboard shares winit's connection"))]
pub(super) fn for_display(display: OwnedDisplayHandle) -> Result<Clipboard, Error> {
    #[cfg(wayland)]
    if let Some(wayland) = wayland::WaylandClipboard::new(display) {
        return Ok(Clipboard::new(Rc::new(wayland)));
    }
    cfg_select! {
        x11 => Ok(Clipboard::new(Rc::new(x11::X11Clipboard::default()))),
        wayland => Err(Error::DisplayLost),
        _ => Ok(Clipboard::new(Rc::new(system::SystemClipboard::default()))),
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    std::thread::Builder::new().name("rondo-clipboard".into()).spawn(work).map(drop)
}
