//! Real windows. The main loop sleeps in winit's pump, whose handler only queues events.

mod connect;
mod input;
mod pump;
mod window;

use std::rc::Rc;

use rondo_loop::RunLoop;
use winit::dpi::LogicalSize;

use self::pump::{Pump, PumpWaiter};
use self::window::{Context, WinitWindow};
use super::{EventQueue, Platform, PlatformWindow};
use crate::error::Error;
use crate::geometry::Size;

pub(crate) struct Winit {
    pump: Rc<Pump>,
    context: Context,
}

impl Winit {
    /// Connects to the display, and makes this thread's loop wait for it.
    pub(crate) fn connect(queue: Rc<EventQueue>) -> Result<Self, Error> {
        let event_loop = connect::event_loop()?;
        let context =
            Context::new(event_loop.owned_display_handle()).map_err(Error::platform("draw on this display"))?;
        let pump = Rc::new(Pump::new(event_loop, queue));
        RunLoop::current().set_waiter(Box::new(PumpWaiter(pump.clone()))).map_err(|_| Error::AppExists)?;
        Ok(Self { pump, context })
    }
}

impl Platform for Winit {
    fn open_window(&self, title: &str, size: Size) -> Result<Rc<dyn PlatformWindow>, Error> {
        let attributes = winit::window::Window::default_attributes()
            .with_title(window::title_text(title))
            .with_inner_size(LogicalSize::new(size.width, size.height));
        let window = self.pump.inside(|event_loop| event_loop.create_window(attributes))?;
        let window = window.map_err(Error::platform("open a window"))?;
        self.pump.track(&window);
        Ok(Rc::new(WinitWindow::new(window, &self.context)?))
    }

    fn flush(&self) {
        self.pump.poll();
    }
}
