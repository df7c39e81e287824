//! Real windows, real input events and the pixels that a display server shows.

mod clipboard;
mod controls;
mod desktop;
mod gallery;
mod hosted;
mod portal;
mod scrolling;
mod soak;
mod startup;
mod sway;
mod x11_frames;
mod xvfb;
