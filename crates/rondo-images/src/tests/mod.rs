//! Tests of decoding and of the loader, on files that they generate.

mod bad_input;
mod bmp;
mod formats;
mod gif;
#[cfg(feature = "ico")]
mod ico;
mod info;
mod jpeg;
mod loader;
mod memory;
mod raw;
mod reducing;
mod regions;
mod sizes;
mod support;
mod svg;
mod tags;
mod tiff;
