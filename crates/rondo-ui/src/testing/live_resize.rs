//! A drag of a window's border that takes time.

use std::rc::Rc;
use std::time::Duration;

use super::window::TestWindow;
use crate::geometry::Size;
use crate::platform::headless_resize::BorderDrag;

const LONGEST_DRAG: Duration = Duration::from_secs(3600);

impl TestWindow {
    /// Drags the window's border to `size` over `duration` (at most an hour), while the system keeps the thread as
    /// Windows and macOS do.
    ///
    /// The drag begins when the loop next waits with no input queued. The [`advance`](super::Harness::advance) or
    /// [`settle`](super::Harness::settle) call in which that happens returns only after the drag has ended. Meanwhile
    /// the loop runs in [`Mode::TRACKING`](rondo_loop::Mode::TRACKING), and the window gets a new size every 20 ms.
    pub fn live_resize(&self, size: Size, duration: Duration) {
        let (window, duration) = (Rc::downgrade(&self.platform), duration.min(LONGEST_DRAG));
        self.border_drags.push(BorderDrag { window, to: size.clamped(), duration });
    }
}
