//! Tests of decoding and of the loader, on files that they generate.

mod bad_input;
mod bmp;
mod formats;
mod gif;
mod jpeg;
mod loader;
mod memory;
mod reducing;
mod regions;
mod sizes;
mod support;
mod tiff;
