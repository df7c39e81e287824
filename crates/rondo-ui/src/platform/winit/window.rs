//! A winit window with its softbuffer surface.

use std::cell::RefCell;
use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::Duration;

use accesskit::TreeUpdate;
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::convert::next_frame;
use super::native::NativeWindow;
use super::pump::Pump;
use crate::color::Appearance;
use crate::error::Error;
use crate::geometry::PixelSize;
use crate::pixels::{PixelRect, Scale};
use crate::platform::interface::PaintBuffer;
use crate::platform::{NextFrame, PlatformWindow, WindowChange, WindowId};

pub(super) type Context = softbuffer::Context<OwnedDisplayHandle>;

pub(super) struct WinitWindow {
    surface: RefCell<softbuffer::Surface<OwnedDisplayHandle, Rc<Window>>>,
    window: Rc<Window>,
    native: Rc<NativeWindow>,
    next_frame: NextFrame,
    pump: Rc<Pump>,
}

impl WinitWindow {
    pub(super) fn new(native: Rc<NativeWindow>, context: &Context, pump: Rc<Pump>) -> Result<Self, Error> {
        let window = native.window.clone();
        let surface = softbuffer::Surface::new(context, window.clone()).map_err(Error::platform("draw in a window"))?;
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

    fn present(&self, size: PixelSize, paint: PaintBuffer<'_>) -> Result<NextFrame, Error> {
        let failed = Error::platform("present a frame");
        let mut surface = self.surface.borrow_mut();
        surface.resize(non_zero(size.width), non_zero(size.height)).map_err(&failed)?;
        let mut buffer = surface.buffer_mut().map_err(&failed)?;
        let age = buffer.age().into();
        let damage: Vec<_> = paint(&mut buffer, age).rects().map(buffer_rect).collect();
        self.window.pre_present_notify();
        buffer.present_with_damage(&damage).map_err(&failed)?;
        if self.next_frame == NextFrame::AfterDisplayReady {
            self.window.request_redraw();
        }
        Ok(self.next_frame)
    }
}

fn non_zero(length: u32) -> NonZeroU32 {
    NonZeroU32::new(length).unwrap_or(NonZeroU32::MIN)
}

fn buffer_rect(rect: PixelRect) -> softbuffer::Rect {
    let size = rect.size();
    softbuffer::Rect {
        x: rect.left as u32,
        y: rect.top as u32,
        width: non_zero(size.width),
        height: non_zero(size.height),
    }
}
