//! The two traits through which a window's pixels reach the display.

use std::rc::Rc;

use winit::window::Window;

use crate::error::Error;
use crate::platform::Frame;

/// What the surfaces of one display share.
pub(super) trait Frames {
    fn surface(&self, window: &Rc<Window>) -> Result<Box<dyn WindowSurface>, Error>;
}

pub(super) trait WindowSurface {
    fn present(&mut self, frame: &Frame<'_>) -> Result<(), Error>;
}
