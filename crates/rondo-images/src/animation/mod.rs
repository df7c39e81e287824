//! Playing animated pictures.
//!
//! On workers, a [`reel`] has the [`projector`] decode a few frames ahead from a [`spool`] of the file's bytes. On the
//! loop's thread, each animation is a [`playhead`] on a reel, and the [`metronome`] moves them all with one timer.

mod footage;
mod handle;
mod memory;
mod metronome;
mod playhead;
mod projector;
mod reel;
mod spool;

pub use self::handle::ImageAnimation;
pub use self::metronome::AnimationPolicy;
pub(crate) use self::metronome::Metronome;
