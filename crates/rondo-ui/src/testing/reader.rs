//! The side of a test window that a screen reader has.

use accesskit::TreeUpdate;

use super::window::TestWindow;
use crate::platform::PlatformEvent;

impl TestWindow {
    /// Starts a screen reader.
    pub fn connect_screen_reader(&self) {
        self.send(PlatformEvent::ScreenReaderConnected);
    }

    /// Stops the screen reader.
    pub fn disconnect_screen_reader(&self) {
        self.send(PlatformEvent::ScreenReaderDisconnected);
    }

    /// What the screen reader has been told since the last call.
    pub fn take_accessibility_updates(&self) -> Vec<TreeUpdate> {
        std::mem::take(&mut self.platform.properties.borrow_mut().accessibility_updates)
    }

    /// What live regions and [`announce`](crate::View::announce) have had the screen reader say since the last call.
    pub fn take_announcements(&self) -> Vec<String> {
        std::mem::take(&mut self.platform.properties.borrow_mut().announcements)
    }

    /// With `false` the screen reader is like Orca before version 45, which is told news in the focus's description.
    pub fn set_reader_hears_announcements(&self, hears: bool) {
        self.platform.properties.borrow_mut().reader_misses_announcements = !hears;
    }
}
