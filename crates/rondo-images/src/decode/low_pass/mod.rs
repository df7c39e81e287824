//! A part of a JPEG at any size, from only those coefficients of each block in that part which would show.
//!
//! Scaling a picture down removes its high frequencies, so they need not be decoded. In a sequential file they are
//! passed over by their code lengths. A progressive file starts with the low ones, and the rest of it is not even read.
//! The coefficients that are kept go straight to the result's pixels, with no picture in between.
//!
//! This takes Huffman-coded frames of 8 bits a sample, and recovers from nothing: the caller gives a file that is
//! declined to a full decoder. It uses nothing else of this crate, so that `fuzz/` can build it alone. Section numbers are
//! those of ITU-T T.81.

mod bits;
mod bookmarks;
mod decoder;
mod ending;
mod failure;
mod filter;
mod frame;
mod huffman;
mod locator;
mod passband;
mod plane;
mod predictions;
mod progressive;
mod reader;
mod resampler;
mod scan;
mod segments;
mod sequential;
mod skipper;
mod stream;
#[cfg(test)]
mod tests;

pub(super) use self::bookmarks::{Bookmarks, Route};
pub(super) use self::decoder::{Decoder, View};
pub(super) use self::ending::mend_ending;
pub(super) use self::failure::Failure;
pub(super) use self::filter::Span;
