//! One window's frames: whether they go through shared memory or in requests, and when the server may scroll for us.

use std::rc::Rc;

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, CreateGCAux, EventMask, Gcontext, Window};
use x11rb::rust_connection::RustConnection;

use super::connection::{Exposure, FrameConnection, Outcome, Target};
use super::format::Format;
use super::shared_memory::SharedMemory;
use super::wire::Wire;
use crate::error::Error;
use crate::paint::Damage;
use crate::platform::frame::Frame;
use crate::platform::winit::convert::x11_window_id;
use crate::platform::winit::frames::{Frames, WindowSurface};

pub(in crate::platform::winit) struct X11Frames(Rc<FrameConnection>);

impl X11Frames {
    pub(in crate::platform::winit) fn connect() -> Result<Self, Error> {
        let (connection, _) = RustConnection::connect(None).map_err(Error::platform("draw on this display"))?;
        Ok(Self(Rc::new(FrameConnection { connection, windows: Default::default() })))
    }
}

impl Frames for X11Frames {
    fn surface(&self, window: &Rc<winit::window::Window>) -> Result<Box<dyn WindowSurface>, Error> {
        const ACTION: &str = "draw in a window";
        let window = x11_window_id(window).ok_or_else(|| Error::platform(ACTION)("it is not an X11 window"))?;
        Ok(Box::new(X11Surface::new(self.0.clone(), window).map_err(Error::platform(ACTION))?))
    }
}

enum Transport {
    Shared(SharedMemory),
    Wire(Wire),
}

struct X11Surface {
    frames: Rc<FrameConnection>,
    window: Window,
    context: Gcontext,
    depth: u8,
    format: Format,
    transport: Option<Transport>,
}

impl X11Surface {
    /// The window must not have been shown yet.
    fn new(frames: Rc<FrameConnection>, window: Window) -> Outcome<Self> {
        let (connection, events) =
            (&frames.connection, ChangeWindowAttributesAux::new().event_mask(EventMask::VISIBILITY_CHANGE));
        let context = connection.generate_id()?;
        connection.create_gc(context, window, &CreateGCAux::new().graphics_exposures(1))?;
        connection.change_window_attributes(window, &events)?;
        let (geometry, attributes) = (connection.get_geometry(window)?, connection.get_window_attributes(window)?);
        let depth = geometry.reply()?.depth;
        let format = Format::of(connection.setup(), depth, attributes.reply()?.visual)?;
        frames.windows.borrow_mut().insert(window, Exposure::default());
        Ok(Self { frames, window, context, depth, format, transport: None })
    }

    fn send(&mut self, frame: &Frame<'_>) -> Outcome {
        let frames = self.frames.clone();
        let target = self.target(&frames);
        let mut transport = self.transport_for(target, frame)?;
        let outcome = self.send_by(&mut transport, target, frame);
        self.transport = Some(transport);
        outcome.and(frames.connection.flush().map_err(Into::into))
    }

    fn send_by(&self, transport: &mut Transport, target: Target<'_>, frame: &Frame<'_>) -> Outcome {
        if let Transport::Shared(memory) = transport {
            memory.wait_for_server(target.connection)?;
        }
        let (exposure, damage) = (self.frames.exposure(self.window)?, frame.damage());
        let damage = match exposure {
            Exposure { has_holes: true, .. } => Damage::everything(frame.size),
            Exposure { is_whole: false, .. } => Damage { moves: Vec::new(), repaint: damage.changed() },
            _ => damage,
        };
        match transport {
            Transport::Shared(memory) => memory.present(target, frame, damage),
            Transport::Wire(wire) => {
                wire.present(target, &self.format, frame, damage, frame.is_first() || exposure.has_holes)
            }
        }
    }

    fn transport_for(&mut self, target: Target<'_>, frame: &Frame<'_>) -> Outcome<Transport> {
        let may_share = self.format.is_ours && !matches!(self.transport, Some(Transport::Wire(_)));
        let fits = |transport: &mut Transport| match transport {
            Transport::Shared(memory) => memory.holds(frame.size),
            Transport::Wire(wire) => wire.holds(frame.size),
        };
        if let Some(transport) = self.transport.take_if(fits) {
            return Ok(transport);
        }
        self.free_transport(target)?;
        Ok(match may_share.then(|| SharedMemory::new(target.connection, frame.size)).flatten() {
            Some(memory) => Transport::Shared(memory),
            None => Transport::Wire(Wire::new(target, frame.size)?),
        })
    }

    fn free_transport(&mut self, target: Target<'_>) -> Outcome {
        match self.transport.take() {
            Some(Transport::Shared(memory)) => memory.free(target.connection),
            Some(Transport::Wire(wire)) => wire.free(target),
            None => Ok(()),
        }
    }

    fn target<'a>(&self, frames: &'a FrameConnection) -> Target<'a> {
        Target { connection: &frames.connection, window: self.window, context: self.context, depth: self.depth }
    }
}

impl WindowSurface for X11Surface {
    fn present(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        self.send(frame).map_err(Error::platform("present a frame"))
    }
}

impl Drop for X11Surface {
    fn drop(&mut self) {
        let frames = self.frames.clone();
        frames.windows.borrow_mut().remove(&self.window);
        // A server that has gone has freed it all.
        _ = self.free_transport(self.target(&frames));
        _ = frames.connection.free_gc(self.context);
        _ = frames.connection.flush();
    }
}
