//! Tests an app with no display, on a virtual clock.
//!
//! Start with a [`Harness`], which runs the app and lets time pass. Each of its windows is a [`TestWindow`], on which
//! you click, type and take screenshots.

mod display;
mod finding;
mod gestures;
mod harness;
mod input;
mod live_resize;
mod reader;
mod services;
mod window;

pub use harness::Harness;
pub use services::TestFileDialog;
pub use window::TestWindow;

pub use crate::platform::headless_clipboard::ClipboardOwner;
