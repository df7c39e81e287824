//! Screen readers on Windows and macOS.

use accesskit::TreeUpdate;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::event::Report;
use super::handler::Handler;

pub(in crate::platform::winit) struct Adapter(accesskit_winit::Adapter);

impl Adapter {
    /// The window must not have been shown yet.
    pub(in crate::platform::winit) fn new(event_loop: &ActiveEventLoop, window: &Window, report: Report) -> Self {
        let handler = Handler { window: window.id(), report };
        Self(accesskit_winit::Adapter::with_direct_handlers(event_loop, window, handler.clone(), handler.clone(), handler))
    }

    /// It has started already.
    pub(in crate::platform::winit) fn start(&mut self, _: &Window) {}

    pub(in crate::platform::winit) fn observe(&mut self, window: &Window, event: &WindowEvent) {
        self.0.process_event(window, event);
    }

    /// The system knows where the window is, so a new reader needs nothing but the tree.
    pub(in crate::platform::winit) fn set_connected(&mut self, _: &Window, _: bool) {}

    pub(in crate::platform::winit) fn update(&mut self, update: TreeUpdate) {
        self.0.update_if_active(|| update);
    }

    pub(in crate::platform::winit) fn reader_hears_announcements() -> bool {
        true
    }
}
