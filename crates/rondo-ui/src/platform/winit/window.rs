//! A winit window with its softbuffer surface.

use std::cell::RefCell;
use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::Duration;

use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::{Theme, Window};

use crate::color::Appearance;
use crate::error::Error;
use crate::geometry::PixelSize;
use crate::pixels::{PixelRect, Scale};
use crate::platform::interface::PaintBuffer;
use crate::platform::{NextFrame, PlatformWindow, WindowId};

/// Wayland ends the connection when one message passes 4096 bytes.
const MAX_TITLE_BYTES: usize = 1024;

pub(super) type Context = softbuffer::Context<OwnedDisplayHandle>;

pub(super) struct WinitWindow {
    surface: RefCell<softbuffer::Surface<OwnedDisplayHandle, Rc<Window>>>,
    window: Rc<Window>,
    next_frame: NextFrame,
}

impl WinitWindow {
    pub(super) fn new(window: Window, context: &Context) -> Result<Self, Error> {
        let window = Rc::new(window);
        let surface = softbuffer::Surface::new(context, window.clone()).map_err(Error::platform("draw in a window"))?;
        Ok(Self { surface: RefCell::new(surface), next_frame: next_frame(&window), window })
    }
}

impl PlatformWindow for WinitWindow {
    fn id(&self) -> WindowId {
        WindowId(self.window.id().into())
    }

    fn size(&self) -> PixelSize {
        let size = self.window.inner_size();
        PixelSize::new(size.width, size.height)
    }

    fn scale(&self) -> Scale {
        Scale::new(self.window.scale_factor())
    }

    fn appearance(&self) -> Appearance {
        self.window.theme().map_or(Appearance::Light, appearance)
    }

    fn refresh_interval(&self) -> Option<Duration> {
        let millihertz = self.window.current_monitor()?.refresh_rate_millihertz()?;
        // Virtual displays report 0 or 1 Hz for "unknown".
        (millihertz >= 20_000).then(|| Duration::from_secs(1000) / millihertz)
    }

    fn set_title(&self, title: &str) {
        self.window.set_title(&title_text(title));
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

/// Only on Wayland does a redraw request wait for the compositor's frame callback.
pub(super) fn next_frame(window: &Window) -> NextFrame {
    match window.window_handle().map(|handle| handle.as_raw()) {
        Ok(RawWindowHandle::Wayland(_)) => NextFrame::AfterDisplayReady,
        _ => NextFrame::AfterRefreshInterval,
    }
}

pub(super) fn appearance(theme: Theme) -> Appearance {
    match theme {
        Theme::Light => Appearance::Light,
        Theme::Dark => Appearance::Dark,
    }
}

/// One short line. A NUL in a title would make winit panic.
pub(super) fn title_text(title: &str) -> String {
    title[..title.floor_char_boundary(MAX_TITLE_BYTES)].replace(char::is_control, " ")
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
