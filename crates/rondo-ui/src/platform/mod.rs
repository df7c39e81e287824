//! Windows, input and presenting: through winit, or with no display at all.

mod clipboard;
mod frame;
pub(crate) mod headless;
pub(crate) mod headless_clipboard;
pub(crate) mod headless_desktop;
pub(crate) mod headless_resize;
mod hold;
mod identity;
mod interface;
pub(crate) mod key_layout;
mod placement;
mod queue;
mod services;
mod transfer;
pub(crate) mod winit;

pub use clipboard::Clipboard;
pub(crate) use frame::Frame;
pub(crate) use identity::Identity;
pub(crate) use interface::{
    Input, NextFrame, Platform, PlatformEvent, PlatformWindow, Touch, TouchPhase, WindowChange, WindowId,
};
pub(crate) use placement::{Placement, WindowStates, check_position, check_size};
pub use placement::{Screen, WindowGeometry};
pub(crate) use queue::{EventQueue, QueuedEvent};
pub(crate) use services::{Chosen, Pending, Url};
pub use services::{FileDialogError, FilePurpose, FileRequest, OpenUrlError};
