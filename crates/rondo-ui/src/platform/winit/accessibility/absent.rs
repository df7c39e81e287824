//! Without the `accessibility` feature no screen reader ever connects.

use accesskit::TreeUpdate;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::event::Report;

pub(in crate::platform::winit) struct Adapter;

impl Adapter {
    pub(in crate::platform::winit) fn new(_: &ActiveEventLoop, _: &Window, _: Report) -> Self {
        Self
    }

    pub(in crate::platform::winit) fn start(&mut self, _: &Window) {}

    pub(in crate::platform::winit) fn observe(&mut self, _: &Window, _: &WindowEvent) {}

    pub(in crate::platform::winit) fn set_connected(&mut self, _: &Window, _: bool) {}

    pub(in crate::platform::winit) fn update(&mut self, _: TreeUpdate) {}

    pub(in crate::platform::winit) fn reader_hears_announcements() -> bool {
        true
    }
}
