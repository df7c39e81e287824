//! Getting a window's pixels onto the display, with softbuffer.

use std::num::NonZeroU32;
use std::rc::Rc;

use raw_window_handle::HasDisplayHandle;
use softbuffer::{Context, Surface};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use crate::error::Error;
use crate::geometry::PixelSize;
use crate::pixels::PixelRect;
use crate::platform::interface::PaintBuffer;

/// The connection over which frames are sent. winit looks after its own, so by default there is nothing to do.
pub(super) trait FrameChannel: HasDisplayHandle {
    fn receive(&self) {}

    fn flush(&self) -> Result<(), Error> {
        Ok(())
    }
}

impl FrameChannel for OwnedDisplayHandle {}

/// What the surfaces of one display share.
pub(super) struct Frames {
    context: Context<Rc<dyn FrameChannel>>,
    channel: Rc<dyn FrameChannel>,
}

impl Frames {
    pub(super) fn new(channel: Rc<dyn FrameChannel>) -> Result<Self, Error> {
        Ok(Self { context: Context::new(channel.clone()).map_err(Error::platform("draw on this display"))?, channel })
    }

    pub(super) fn surface(&self, window: Rc<Window>) -> Result<WindowSurface, Error> {
        let surface = Surface::new(&self.context, window).map_err(Error::platform("draw in a window"))?;
        Ok(WindowSurface { surface, channel: FlushOnDrop(self.channel.clone()) })
    }
}

pub(super) struct WindowSurface {
    surface: Surface<Rc<dyn FrameChannel>, Rc<Window>>,
    /// Dropped after the surface, so that the display hears at once that it can free the buffer.
    channel: FlushOnDrop,
}

struct FlushOnDrop(Rc<dyn FrameChannel>);

impl Drop for FlushOnDrop {
    fn drop(&mut self) {
        self.0.flush().ok();
    }
}

impl WindowSurface {
    pub(super) fn present(&mut self, size: PixelSize, paint: PaintBuffer<'_>) -> Result<(), Error> {
        let (failed, window) = (Error::platform("present a frame"), self.surface.window().clone());
        self.channel.0.receive();
        self.surface.resize(non_zero(size.width), non_zero(size.height)).map_err(&failed)?;
        let mut buffer = self.surface.buffer_mut().map_err(&failed)?;
        let age = buffer.age().into();
        let damage: Vec<_> = paint(&mut buffer, age).rects().map(buffer_rect).collect();
        window.pre_present_notify();
        buffer.present_with_damage(&damage).map_err(&failed)?;
        self.channel.0.flush()
    }
}

fn non_zero(length: u32) -> NonZeroU32 {
    NonZeroU32::new(length).unwrap_or(NonZeroU32::MIN)
}

fn buffer_rect(rect: PixelRect) -> softbuffer::Rect {
    let size = rect.size();
    softbuffer::Rect {
        x: rect.left as u32,
        y: rect.top as u32,
        width: non_zero(size.width),
        height: non_zero(size.height),
    }
}
