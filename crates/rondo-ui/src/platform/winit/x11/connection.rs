//! The connection that carries frames, and the requests that both ways of sending them make.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use x11rb::connection::Connection;
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt, Drawable, Gcontext, Visibility, Window};
use x11rb::rust_connection::RustConnection;

use crate::paint::PixelMove;
use crate::pixels::PixelRect;

pub(super) type Outcome<T = ()> = Result<T, ReplyOrIdError>;

/// What the server has said about a window.
#[derive(Clone, Copy, Default)]
pub(super) struct Exposure {
    /// Whether nothing covers it, so that the server has every pixel that a move needs. Always so under a compositor.
    pub(super) is_whole: bool,
    /// A move was made before we learnt that the window is covered, so some of its pixels were not copied.
    pub(super) has_holes: bool,
}

pub(super) struct FrameConnection {
    pub(super) connection: RustConnection,
    pub(super) windows: RefCell<FxHashMap<Window, Exposure>>,
}

impl FrameConnection {
    /// Handles the server's events, and returns the state of `window`. Holes are reported only once.
    pub(super) fn exposure(&self, window: Window) -> Outcome<Exposure> {
        let mut windows = self.windows.borrow_mut();
        while let Some(event) = self.connection.poll_for_event()? {
            match event {
                Event::VisibilityNotify(event) => {
                    windows
                        .entry(event.window)
                        .and_modify(|known| known.is_whole = event.state == Visibility::UNOBSCURED);
                }
                Event::GraphicsExposure(event) => {
                    _ = windows.entry(event.drawable).and_modify(|known| known.has_holes = true)
                }
                Event::Error(error) => log::debug!("the X server refused part of a frame: {error:?}"),
                _ => {}
            }
        }
        let known = windows.entry(window).or_default();
        Ok(std::mem::replace(known, Exposure { has_holes: false, ..*known }))
    }
}

/// A window, with what it takes to draw in it.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub(super) connection: &'a RustConnection,
    pub(super) window: Window,
    pub(super) context: Gcontext,
    pub(super) depth: u8,
}

impl Target<'_> {
    /// Makes `moves` and then has `put` fill in the rest, with no other client between, so that none sees half a frame.
    /// `put` must only queue short requests.
    pub(super) fn show(self, moves: &[PixelMove], put: impl FnOnce() -> Outcome) -> Outcome {
        self.connection.grab_server()?;
        let moved =
            moves.iter().try_for_each(|each| self.copy(self.window, each.destination + -each.shift, each.destination));
        let outcome = moved.and_then(|()| put());
        self.connection.ungrab_server()?;
        outcome
    }

    pub(super) fn copy(self, source: Drawable, from: PixelRect, to: PixelRect) -> Outcome {
        let [from_x, from_y, x, y] = [from.left, from.top, to.left, to.top].map(|at| at as i16);
        let (width, height) = (to.size().width as u16, to.size().height as u16);
        self.connection.copy_area(source, self.window, self.context, from_x, from_y, x, y, width, height)?;
        Ok(())
    }
}
