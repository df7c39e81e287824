//! Windows, input and presenting: through winit, or with no display at all.

mod clipboard;
mod frame;
pub(crate) mod headless;
pub(crate) mod headless_clipboard;
pub(crate) mod headless_resize;
mod hold;
mod interface;
mod queue;
mod transfer;
pub(crate) mod winit;

pub use clipboard::Clipboard;
pub(crate) use frame::Frame;
pub(crate) use interface::{
    Input, NextFrame, Platform, PlatformEvent, PlatformWindow, Touch, TouchPhase, WindowChange, WindowId,
};
pub(crate) use queue::{EventQueue, QueuedEvent};
