//! A winit window with its surface.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use accesskit::TreeUpdate;
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};
use winit::window::Window;

use super::convert::next_frame;
use super::frames::{Frames, WindowSurface};
use super::native::NativeWindow;
use super::pump::Pump;
use crate::color::Appearance;
use crate::error::Error;
use crate::geometry::PixelSize;
use crate::pixels::Scale;
use crate::platform::{EventQueue, Frame, NextFrame, PlatformWindow, WindowChange, WindowId};

pub(super) struct WinitWindow {
    surface: RefCell<Box<dyn WindowSurface>>,
    window: Rc<Window>,
    native: Rc<NativeWindow>,
    next_frame: NextFrame,
    pump: Rc<Pump>,
}

impl WinitWindow {
    pub(super) fn new(native: Rc<NativeWindow>, frames: &dyn Frames, pump: Rc<Pump>) -> Result<Self, Error> {
        let window = native.window.clone();
        let surface = frames.surface(&window)?;
        Ok(Self { surface: RefCell::new(surface), next_frame: next_frame(&window), window, native, pump })
    }
}

impl Drop for WinitWindow {
    fn drop(&mut self) {
        let native = self.native.clone();
        self.pump.defer(move || drop(native));
    }
}

impl HasWindowHandle for WinitWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.window.window_handle()
    }
}

impl HasDisplayHandle for WinitWindow {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.window.display_handle()
    }
}

impl PlatformWindow for WinitWindow {
    fn id(&self) -> WindowId {
        self.native.id()
    }

    fn queue(&self) -> &EventQueue {
        &self.native.queue
    }

    fn has_quit_key(&self) -> bool {
        cfg!(target_os = "macos")
    }

    fn size(&self) -> PixelSize {
        let size = self.window.inner_size();
        PixelSize::new(size.width, size.height)
    }

    fn scale(&self) -> Scale {
        Scale::new(self.window.scale_factor())
    }

    fn appearance(&self) -> Appearance {
        self.pump.preference().or_else(|| self.native.appearance()).unwrap_or_default()
    }

    fn refresh_interval(&self) -> Option<Duration> {
        let millihertz = self.window.current_monitor()?.refresh_rate_millihertz()?;
        // Virtual displays report 0 or 1 Hz for "unknown".
        (millihertz >= 20_000).then(|| Duration::from_secs(1000) / millihertz)
    }

    fn change(&self, change: WindowChange) {
        let native = self.native.clone();
        self.pump.defer(move || native.apply(change));
    }

    fn update_accessibility(&self, update: TreeUpdate) {
        self.native.update_accessibility(update);
    }

    fn present(&self, frame: &Frame<'_>) -> Result<NextFrame, Error> {
        self.surface.borrow_mut().present(frame)?;
        if self.next_frame == NextFrame::AfterDisplayReady {
            self.window.request_redraw();
        }
        Ok(self.next_frame)
    }
}
