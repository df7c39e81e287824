//! Real windows. The main loop sleeps in winit's pump, whose handler only queues events.

mod alarm;
mod clipboard;
mod connect;
mod convert;
mod frames;
mod input;
#[cfg(target_os = "macos")]
mod menu;
mod native;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod portal;
mod pump;
mod rounds;
mod window;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod x11;

use std::rc::Rc;

use raw_window_handle::HasDisplayHandle;
use rondo_loop::RunLoop;

use self::frames::Frames;
use self::pump::{Pump, PumpWaiter};
use self::window::WinitWindow;
use super::{Clipboard, EventQueue, Platform, PlatformWindow};
use crate::error::Error;
use crate::geometry::Size;

pub(crate) struct Winit {
    pump: Rc<Pump>,
    frames: Box<dyn Frames>,
    clipboard: Clipboard,
}

impl Winit {
    /// Connects to the display, and makes this thread's loop wait for it.
    pub(crate) fn connect(queue: Rc<EventQueue>) -> Result<Self, Error> {
        let event_loop = connect::event_loop()?;
        let frames = match event_loop.display_handle().map(|handle| handle.as_raw()) {
            #[cfg(all(unix, not(target_vendor = "apple")))]
            Ok(raw_window_handle::RawDisplayHandle::Xlib(_)) => Box::new(x11::X11Frames::connect()?),
            _ => frames::soft_frames(event_loop.owned_display_handle())?,
        };
        let clipboard = clipboard::for_display(event_loop.owned_display_handle());
        #[cfg(all(unix, not(target_vendor = "apple")))]
        {
            let proxy = event_loop.create_proxy();
            portal::watch_appearance(move |preference| _ = proxy.send_event(pump::Message::Preference(preference)));
        }
        let pump = Rc::new(Pump::new(event_loop, queue));
        RunLoop::current().set_waiter(Box::new(PumpWaiter(pump.clone()))).map_err(|_| Error::AppExists)?;
        Ok(Self { pump, frames, clipboard })
    }
}

impl Platform for Winit {
    fn open_window(&self, title: &str, size: Size) -> Result<Rc<dyn PlatformWindow>, Error> {
        let attributes = winit::window::Window::default_attributes()
            .with_title(convert::title_text(title))
            .with_inner_size(convert::logical_size(size));
        Ok(Rc::new(WinitWindow::new(self.pump.open_window(attributes)?, &*self.frames, self.pump.clone())?))
    }

    fn clipboard(&self) -> Clipboard {
        self.clipboard.clone()
    }

    fn flush(&self) {
        self.pump.flush();
    }
}
