//! The side of a test window that a screen reader has.

use accesskit::{ActionRequest, TreeUpdate};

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

    /// Returns the updates that the screen reader has been sent since the last call.
    pub fn take_accessibility_updates(&self) -> Vec<TreeUpdate> {
        std::mem::take(&mut self.platform.properties.borrow_mut().accessibility_updates)
    }

    /// Returns what the screen reader has been asked to say since the last call, by live regions and by
    /// [`announce`](crate::View::announce).
    pub fn take_announcements(&self) -> Vec<String> {
        std::mem::take(&mut self.platform.properties.borrow_mut().announcements)
    }

    /// Sets whether the screen reader supports announcements. With `false` it acts like Orca before version 45, and
    /// Rondo puts each announcement into the focused view's description instead.
    pub fn set_reader_hears_announcements(&self, hears: bool) {
        self.platform.properties.borrow_mut().reader_misses_announcements = !hears;
    }

    /// Sends a screen reader's request, such as to click or focus a view.
    pub fn request_action(&self, request: ActionRequest) {
        self.send(PlatformEvent::Accessibility(request));
    }
}
