//! Converting winit's wheel deltas, which count lines, into notches.

use winit::window::Window;

use crate::geometry::Point;

/// macOS reports lines of text, which it has accelerated. Other systems scroll three of them for a notch.
const NOTCHES_PER_LINE: f64 = if cfg!(target_os = "macos") { 1.0 / 3.0 } else { 1.0 };

pub(super) struct Wheel {
    #[cfg(x11)]
    buttons: Option<super::x11::WheelButtons>,
}

impl Wheel {
    #[cfg_attr(not(x11), expect(unused_variables, reason = "only X11 differs"))]
    pub(super) fn new(window: &Window) -> Self {
        Self {
            #[cfg(x11)]
            buttons: super::convert::is_on_x11(window).then(Default::default),
        }
    }

    /// `None` if the wheel has not turned.
    pub(super) fn notches(&mut self, lines: Point) -> Option<Point> {
        #[cfg(x11)]
        if self.buttons.as_mut().is_some_and(|buttons| buttons.is_release(lines)) {
            return None;
        }
        Some(Point::new(lines.x * NOTCHES_PER_LINE, lines.y * NOTCHES_PER_LINE))
    }
}
