//! A connection to the X server that carries only frames.
//!
//! softbuffer follows each frame with a request, whose reply tells it that the server has read the buffer. On winit's
//! connection that reply would wake the loop, once per frame and for nothing.

use std::ptr::NonNull;
use std::rc::Rc;

use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, RawDisplayHandle, XcbDisplayHandle};
use winit::event_loop::OwnedDisplayHandle;
use x11rb::connection::Connection;
use x11rb::xcb_ffi::XCBConnection;

use super::frames::FrameChannel;
use crate::error::Error;

struct X11Frames {
    connection: XCBConnection,
    screen: i32,
}

/// A connection of its own if `display` is an X server, and otherwise winit's.
pub(super) fn channel(display: OwnedDisplayHandle) -> Result<Rc<dyn FrameChannel>, Error> {
    let Ok(RawDisplayHandle::Xlib(xlib)) = display.display_handle().map(|handle| handle.as_raw()) else {
        return Ok(Rc::new(display));
    };
    let (connection, _) = XCBConnection::connect(None).map_err(Error::platform("draw on this display"))?;
    Ok(Rc::new(X11Frames { connection, screen: xlib.screen }))
}

impl FrameChannel for X11Frames {
    fn receive(&self) {
        // Every client is told when the keyboard's mapping changes, and unread events would pile up.
        while let Ok(Some(_)) = self.connection.poll_for_raw_event() {}
    }

    fn flush(&self) -> Result<(), Error> {
        self.connection.flush().map_err(Error::platform("present a frame"))
    }
}

impl HasDisplayHandle for X11Frames {
    #[expect(unsafe_code, reason = "the only way to give softbuffer a connection, which halves an idle app's wake-ups")]
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        let raw = XcbDisplayHandle::new(NonNull::new(self.connection.get_raw_xcb_connection()), self.screen);
        // SAFETY: the handle borrows `self`, which keeps the connection open.
        Ok(unsafe { DisplayHandle::borrow_raw(raw.into()) })
    }
}
