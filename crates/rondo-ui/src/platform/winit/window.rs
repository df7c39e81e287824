//! A winit window with its surface.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use accesskit::TreeUpdate;
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};
use winit::window::Window;

use super::accessibility::Adapter;
use super::convert::next_frame;
use super::frames::{Frames, WindowSurface};
use super::native::NativeWindow;
use super::open_url::open_url;
use super::placing::{self, Placer};
use super::pump::Pump;
use crate::color::Appearance;
use crate::error::Error;
use crate::geometry::PixelSize;
use crate::pixels::Scale;
use crate::platform::{
    Chosen, EventQueue, FileRequest, Frame, NextFrame, OpenUrlError, Pending, PlatformWindow, Screen, Url,
    WindowChange, WindowGeometry, WindowId, WindowStates,
};

pub(super) struct WinitWindow {
    surface: RefCell<Box<dyn WindowSurface>>,
    window: Rc<Window>,
    native: Rc<NativeWindow>,
    next_frame: NextFrame,
    first_geometry: WindowGeometry,
    pump: Rc<Pump>,
}

impl WinitWindow {
    /// `native` was made for `asked`, and has not been shown.
    pub(super) fn new(
        native: Rc<NativeWindow>,
        asked: WindowGeometry,
        frames: &dyn Frames,
        placer: Rc<dyn Placer>,
        pump: Rc<Pump>,
    ) -> Result<Self, Error> {
        let window = native.window.clone();
        let (surface, next_frame) = (RefCell::new(frames.surface(&window)?), next_frame(&window));
        let states = native.placer.get_or_init(|| placer).adopt(&window, asked.states())?;
        // Only a window or the pump's handler can list the screens.
        let first_geometry = match asked.position {
            Some(_) if window.inner_position().is_ok() => asked.fitted(&placing::screens(&window)),
            _ => WindowGeometry { position: None, ..asked },
        };
        let this = Self { surface, next_frame, first_geometry, window, native, pump };
        let changes = [
            first_geometry.position.filter(|_| first_geometry != asked).map(WindowChange::Position),
            (first_geometry.size != asked.size).then_some(WindowChange::Size(first_geometry.size)),
            states.contains(WindowStates::MAXIMIZED).then_some(WindowChange::Maximized(true)),
            states.contains(WindowStates::FULL_SCREEN).then_some(WindowChange::FullScreen(true)),
        ];
        changes.into_iter().flatten().for_each(|change| this.change(change));
        Ok(this)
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
        self.native.appearance().unwrap_or_default()
    }

    fn refresh_interval(&self) -> Option<Duration> {
        let millihertz = self.window.current_monitor()?.refresh_rate_millihertz()?;
        // Virtual displays report 0 or 1 Hz for "unknown".
        (millihertz >= 20_000).then(|| Duration::from_secs(1000) / millihertz)
    }

    fn first_geometry(&self) -> WindowGeometry {
        self.first_geometry
    }

    fn screens(&self) -> Vec<Screen> {
        placing::screens(&self.window)
    }

    #[cfg_attr(not(feature = "file-dialogs"), expect(unused_variables, reason = "there is no dialog to show"))]
    fn choose_files(&self, request: FileRequest) -> Pending<Chosen> {
        cfg_select! {
            feature = "file-dialogs" => super::file_dialog::choose_files(request, &self.window, &self.pump),
            _ => Box::pin(std::future::ready(Err(crate::platform::FileDialogError::FeatureOff))),
        }
    }

    fn open_url(&self, url: Url) -> Pending<Result<(), OpenUrlError>> {
        open_url(url)
    }

    fn change(&self, change: WindowChange) {
        if let WindowChange::DiscardComposition = change {
            self.native.text_input.will_discard();
        }
        let native = self.native.clone();
        self.pump.defer(move || native.apply(change));
    }

    fn update_accessibility(&self, update: TreeUpdate, _: Vec<String>) {
        self.native.update_accessibility(update);
    }

    fn reader_hears_announcements(&self) -> bool {
        Adapter::reader_hears_announcements()
    }

    fn present(&self, frame: &Frame<'_>) -> Result<NextFrame, Error> {
        self.surface.borrow_mut().present(frame)?;
        if self.next_frame == NextFrame::AfterDisplayReady {
            self.window.request_redraw();
        }
        Ok(self.next_frame)
    }
}
