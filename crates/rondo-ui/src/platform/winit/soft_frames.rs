//! Presenting frames with softbuffer, which every window system but X11 uses.

use std::num::NonZeroU32;
use std::rc::Rc;

use softbuffer::{Context, Surface};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::frames::{Frames, WindowSurface};
use crate::error::Error;
use crate::pixels::PixelRect;
use crate::platform::frame::{BufferFiller, Frame};

pub(super) fn connect(display: OwnedDisplayHandle) -> Result<Box<dyn Frames>, Error> {
    Ok(Box::new(Context::new(display).map_err(Error::platform("draw on this display"))?))
}

impl Frames for Context<OwnedDisplayHandle> {
    fn surface(&self, window: &Rc<Window>) -> Result<Box<dyn WindowSurface>, Error> {
        let surface = Surface::new(self, window.clone()).map_err(Error::platform("draw in a window"))?;
        Ok(Box::new(SoftSurface { surface, filler: BufferFiller::default() }))
    }
}

struct SoftSurface {
    surface: Surface<OwnedDisplayHandle, Rc<Window>>,
    filler: BufferFiller,
}

impl WindowSurface for SoftSurface {
    fn present(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        let (failed, window) = (Error::platform("present a frame"), self.surface.window().clone());
        self.surface.resize(non_zero(frame.size.width), non_zero(frame.size.height)).map_err(&failed)?;
        let mut buffer = self.surface.buffer_mut().map_err(&failed)?;
        let age = buffer.age().into();
        self.filler.fill(frame, &mut buffer, age);
        let damage: Vec<_> = frame.damage().changed().rects().map(buffer_rect).collect();
        window.pre_present_notify();
        buffer.present_with_damage(&damage).map_err(&failed)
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
