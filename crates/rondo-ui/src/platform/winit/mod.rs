//! Real windows, through winit.
//!
//! The main loop sleeps inside winit's `pump_app_events`, which is called "the pump" here. The pump's handler only queues
//! events, and the loop delivers them after the pump has returned. `build.rs` defines the names used in `cfg`.

mod accessibility;
mod alarm;
#[cfg(dbus)]
mod bus;
mod clipboard;
mod connect;
mod convert;
mod driver;
#[cfg(feature = "file-dialogs")]
mod file_dialog;
mod frames;
mod input;
#[cfg(target_os = "macos")]
mod menu;
mod native;
mod open_url;
mod placing;
mod pump;
mod settings;
#[cfg(any(wayland, not(freedesktop)))]
mod soft_frames;
mod text_input;
mod title_bar;
mod wheel;
mod window;
#[cfg(freedesktop)]
mod window_system;
#[cfg(x11)]
mod x11;

use std::cell::RefCell;
use std::rc::Rc;

use raw_window_handle::HasDisplayHandle;
use rondo_loop::RunLoop;

use self::frames::Frames;
use self::placing::Placer;
use self::pump::{Pump, PumpWaiter};
use self::settings::Settings;
use self::title_bar::TitleBar;
use self::window::WinitWindow;
use super::{Clipboard, EventQueue, Identity, OpenUrlError, Pending, Platform, PlatformWindow, Url, WindowGeometry};
use crate::error::Error;
use crate::theme::DesktopSettings;

pub(crate) struct Winit {
    pump: Rc<Pump>,
    frames: Box<dyn Frames>,
    placer: Rc<dyn Placer>,
    identity: RefCell<Identity>,
    clipboard: Clipboard,
    settings: Settings,
}

impl Winit {
    /// Connects to the display, and makes this thread's loop wait for it.
    pub(crate) fn connect(queue: Rc<EventQueue>) -> Result<Self, Error> {
        // First, so that the desktop answers while winit connects.
        let settings = Settings::watch(queue.clone());
        let (event_loop, placer) = connect::connect(&queue)?;
        let frames: Box<dyn Frames> = match event_loop.display_handle().map(|handle| handle.as_raw()) {
            #[cfg(x11)]
            Ok(raw_window_handle::RawDisplayHandle::Xlib(_)) => Box::new(x11::X11Frames::connect()?),
            #[cfg(any(wayland, not(freedesktop)))]
            _ => soft_frames::connect(event_loop.owned_display_handle())?,
            #[cfg(all(freedesktop, not(wayland)))]
            _ => return Err(Error::DisplayLost),
        };
        let clipboard = clipboard::for_display(event_loop.owned_display_handle())?;
        let pump = Rc::new(Pump::new(event_loop, queue));
        RunLoop::current().set_waiter(Box::new(PumpWaiter(pump.clone()))).map_err(|_| Error::AppExists)?;
        Ok(Self { pump, frames, placer, identity: RefCell::default(), clipboard, settings })
    }
}

impl Platform for Winit {
    fn open_window(&self, title: &str, geometry: WindowGeometry) -> Result<Rc<dyn PlatformWindow>, Error> {
        let attributes =
            placing::attributes(title, geometry, &self.identity.borrow()).with_theme(TitleBar::first_theme());
        let native = self.pump.open_window(self.placer.prepare(attributes, geometry.states()))?;
        Ok(Rc::new(WinitWindow::new(native, geometry, &*self.frames, self.placer.clone(), self.pump.clone())?))
    }

    fn identity(&self) -> &RefCell<Identity> {
        &self.identity
    }

    fn open_url(&self, url: Url) -> Pending<Result<(), OpenUrlError>> {
        open_url::open_url(url)
    }

    fn clipboard(&self) -> Clipboard {
        self.clipboard.clone()
    }

    fn settings(&self) -> DesktopSettings {
        self.settings.read()
    }

    fn flush(&self) {
        self.pump.flush();
    }
}
