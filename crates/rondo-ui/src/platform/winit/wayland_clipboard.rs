//! The clipboard through Wayland's core protocol, which every compositor has.

use std::cell::OnceCell;
use std::ffi::c_void;
use std::io::{self, ErrorKind};
use std::ptr::NonNull;
use std::time::Duration;

use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::event_loop::OwnedDisplayHandle;

use crate::error::Error;
use crate::platform::clipboard::PlatformClipboard;

const STARTUP_CHECKS: usize = 100;
const STARTUP_PAUSE: Duration = Duration::from_millis(2);

pub(super) struct WaylandClipboard {
    /// Made at the first use, because its thread then wakes for everything that the compositor sends.
    worker: OnceCell<smithay_clipboard::Clipboard>,
    display: NonNull<c_void>,
    _connection: OwnedDisplayHandle,
}

impl WaylandClipboard {
    /// `None` if the display is not Wayland's.
    pub(super) fn new(connection: OwnedDisplayHandle) -> Option<Self> {
        let RawDisplayHandle::Wayland(handle) = connection.display_handle().ok()?.as_raw() else { return None };
        Some(Self { worker: OnceCell::new(), display: handle.display, _connection: connection })
    }

    fn worker(&self) -> &smithay_clipboard::Clipboard {
        self.worker.get_or_init(|| {
            #[expect(unsafe_code, reason = "the library takes the display only as a pointer")]
            // SAFETY: `_connection` keeps the display open. It is declared last, so it outlives the worker, whose
            // `drop` joins its thread.
            let worker = unsafe { smithay_clipboard::Clipboard::new(self.display.as_ptr()) };
            // Until the compositor has told it of the keyboard focus, the worker drops requests without a word.
            for _ in 0..STARTUP_CHECKS {
                if load(&worker).is_ok() {
                    break;
                }
                std::thread::sleep(STARTUP_PAUSE);
            }
            worker
        })
    }
}

fn load(worker: &smithay_clipboard::Clipboard) -> io::Result<String> {
    match worker.load() {
        // The library gives an empty clipboard no kind of its own.
        Err(error) if error.kind() == ErrorKind::NotFound || error.to_string() == "selection is empty" => {
            Ok(String::new())
        }
        outcome => outcome,
    }
}

impl PlatformClipboard for WaylandClipboard {
    fn text(&self) -> Result<String, Error> {
        load(self.worker()).map_err(Error::platform("read the clipboard"))
    }

    fn set_text(&self, text: &str) -> Result<(), Error> {
        self.worker().store(text);
        Ok(())
    }
}
