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
    /// It plays this many times in all, and then stays on its last frame.
    Times(NonZeroU32),
}

impl Plays {
    /// Converts a count in which zero means for ever, which is how most formats store it.
    pub fn from_count(count: u32) -> Self {
        NonZeroU32::new(count).map_or(Self::Forever, Self::Times)
    }
}

/// One pass through the frames of an animation. [`ImageDecoder::frames`](crate::ImageDecoder::frames) returns it.
///
/// The methods run on worker threads, one call at a time, with pauses of any length between the calls.
pub trait ImageFrames: Send {
    /// Returns how often the file asks to be played.
    fn plays(&self) -> Plays;

    /// Moves to the next frame, and returns its delay as the file states it. The first call moves to the first frame,
    /// and `None` means that there are no more.
    ///
    /// After an error, the animation loops over the frames before it.
    fn advance(&mut self) -> Result<Option<Duration>, ImageErrorKind>;

    /// Returns the whole picture as it looks during the present frame. This is not called for a frame that is skipped.
    fn picture(&mut self, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind>;
}
