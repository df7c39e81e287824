//! Real windows, real input events and the pixels that a display server shows.

mod clipboard;
mod controls;
mod desktop;
mod gallery;
mod hosted;
mod mail;
mod portal;
mod screen_reader;
mod scrolling;
mod session_bus;
mod soak;
mod startup;
mod sway;
mod x11_frames;
mod xvfb;
