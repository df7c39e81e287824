//! Runs the examples as their users would. Those tests that need a display server start their own, and are ignored
//! unless asked for: `just test-windows`.

mod controls;
mod custom_view;
mod gallery;
mod mail;
mod playlists;
mod run_loop;
mod slicing;
mod support;
mod thumbnails;
#[cfg(target_os = "linux")]
mod windows;
