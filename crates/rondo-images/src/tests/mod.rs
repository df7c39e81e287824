//! Tests of decoding and of the loader, on files that they generate.

mod animations;
mod bad_input;
mod bmp;
mod counted_download;
mod formats;
mod frames;
mod gif;
mod hdr;
#[cfg(feature = "heic")]
mod heif;
#[cfg(feature = "ico")]
mod ico;
mod info;
mod jpeg;
mod loader;
mod memory;
mod optional_formats;
mod own_decoder;
mod playing;
mod raw;
mod reducing;
mod regions;
mod sizes;
mod support;
mod svg;
mod tags;
mod tiff;
