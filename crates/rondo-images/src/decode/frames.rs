//! The interface through which a format yields the frames of an animation.

use std::num::NonZeroU32;
use std::time::Duration;

use super::decoding::Decoding;
use super::output::DecodedImage;
use crate::error::ImageErrorKind;

/// How often an animation plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plays {
    /// It loops without end.
    Forever,
    /// So many times in all. Its last frame then stays.
    Times(NonZeroU32),
}

impl Plays {
    /// For a count in which zero means for ever, as most formats store it.
    pub fn from_count(count: u32) -> Self {
        NonZeroU32::new(count).map_or(Self::Forever, Self::Times)
    }
}

/// One pass through the frames of an animation, which [`ImageDecoder::frames`](crate::ImageDecoder::frames) begins.
///
/// Its methods run on workers, one call at a time, with pauses of any length between them.
pub trait ImageFrames: Send {
    /// How often the file asks to be played.
    fn plays(&self) -> Plays;

    /// Goes on to the next frame, at first to the first, and returns its delay as stored. `None` is the end. After an
    /// error, the frames before it are played as if they were all.
    fn advance(&mut self) -> Result<Option<Duration>, ImageErrorKind>;

    /// The whole picture as it is during the present frame. It is not asked for if the frame is skipped.
    fn picture(&mut self, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind>;
}
