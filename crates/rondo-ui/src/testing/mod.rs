//! Driving an app with no display, on a virtual clock.

mod gestures;
mod harness;
mod live_resize;
mod reader;
mod services;
mod window;

pub use harness::Harness;
pub use services::TestFileDialog;
pub use window::TestWindow;

pub use crate::platform::headless_clipboard::ClipboardOwner;
