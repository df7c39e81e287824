//! Each window system's clipboard.

#[cfg(any(windows, target_vendor = "apple"))]
mod system;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod wayland;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod x11;

use std::rc::Rc;

use winit::event_loop::OwnedDisplayHandle;

use crate::platform::Clipboard;

const READ: &str = "read the clipboard";
const WRITE: &str = "write to the clipboard";

#[cfg(all(unix, not(target_vendor = "apple")))]
pub(super) fn for_display(display: OwnedDisplayHandle) -> Clipboard {
    match wayland::WaylandClipboard::new(display) {
        Some(wayland) => Clipboard::new(Rc::new(wayland)),
        None => Clipboard::new(Rc::new(x11::X11Clipboard::default())),
    }
}

#[cfg(any(windows, target_vendor = "apple"))]
pub(super) fn for_display(_: OwnedDisplayHandle) -> Clipboard {
    Clipboard::new(Rc::new(system::SystemClipboard::default()))
}

fn spawn(work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    std::thread::Builder::new().name("rondo-clipboard".into()).spawn(work).map(drop)
}
