//! Windows, input and presenting: through winit and softbuffer, or with no display at all.

pub(crate) mod headless;
mod interface;
mod queue;
pub(crate) mod winit;

pub(crate) use interface::{Input, NextFrame, Platform, PlatformEvent, PlatformWindow, WindowId};
pub(crate) use queue::{EventQueue, QueuedEvent};
