//! The X11 requests that Rondo makes itself, beside winit's: to send frames, and to follow the window manager.
//!
//! The server scrolls pixels that it already has, and is sent only what was painted. Frames have a connection of their
//! own, so that its replies do not wake the loop.

mod connection;
mod extensions;
mod format;
mod manager;
mod shared_memory;
mod surface;
mod wheel_buttons;
mod wire;

pub(super) use self::extensions::connect_checked;
pub(super) use self::manager::WindowManager;
pub(super) use self::surface::X11Frames;
pub(super) use self::wheel_buttons::WheelButtons;
