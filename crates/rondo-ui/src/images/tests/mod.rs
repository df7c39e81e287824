//! Tests of decoding and of the loader, on files that they generate.

mod bad_input;
mod formats;
mod jpeg;
mod loader;
mod memory;
mod support;
mod tiff;
