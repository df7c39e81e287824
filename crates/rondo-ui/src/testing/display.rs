//! The display of a test window: what it shows, and how frames reach it.

use std::time::Duration;

use rondo_images::Bitmap;

use super::window::TestWindow;
use crate::geometry::Rect;
use crate::paint::window_bitmap;
use crate::pixels::Scale;
use crate::platform::PlatformEvent;
use crate::platform::headless::Display;

impl TestWindow {
    /// Returns what the display shows. Each frame has updated only the pixels that it reported as changed, so compare
    /// this with [`Window::snapshot`](crate::Window::snapshot) to find a missed redraw.
    pub fn screenshot(&self) -> Bitmap {
        let Display { size, screen, .. } = &*self.platform.display.borrow();
        window_bitmap(*size, screen.clone())
    }

    /// Returns how many frames have been presented.
    pub fn frames(&self) -> u64 {
        self.platform.display.borrow().frames
    }

    /// Returns the rectangles that the last frame reported as changed.
    pub fn damage(&self) -> Vec<Rect> {
        let scale = Scale::new(self.scale_factor());
        self.platform.display.borrow().last_damage.rects().map(|rect| scale.logical_rect(rect)).collect()
    }

    /// Returns how many pixels have been sent to the display so far. Pixels that the display [moves by
    /// itself](Self::let_display_scroll) do not count.
    pub fn pixels_sent(&self) -> u64 {
        self.platform.display.borrow().pixels_sent
    }

    /// Sets how many frames old the pixels are in the buffer that each frame is painted into. Windows has 1, which is
    /// the default, and Wayland has 2. 0 means a new buffer each time, as on macOS.
    pub fn set_buffer_age(&self, age: usize) {
        self.platform.display.borrow_mut().set_buffer_age(Some(age));
    }

    /// Makes the display move scrolled pixels by itself, as an X server does. [`set_buffer_age`](Self::set_buffer_age)
    /// turns this off again.
    pub fn let_display_scroll(&self) {
        self.platform.display.borrow_mut().set_buffer_age(None);
    }

    /// Sets the time between the display's refreshes. The default is that of 60 Hz.
    pub fn set_refresh_interval(&self, interval: Duration) {
        self.platform.display.borrow_mut().refresh_interval = Some(interval);
        self.send(PlatformEvent::Moved);
    }
}
