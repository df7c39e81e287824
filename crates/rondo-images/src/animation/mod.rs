//! Playing animated pictures.
//!
//! On workers, a [`frame_stream`] has a [`frame_decoder`] decode a few frames ahead into a [`frame_buffer`]. On the
//! loop's thread, each animation is a [`playhead`] that takes frames from a stream. The [`animator`] moves all the
//! playheads of a loader with one timer.

mod animator;
mod frame_buffer;
mod frame_decoder;
mod frame_stream;
mod handle;
mod memory;
mod playhead;
mod shared_reader;

pub use self::animator::AnimationPolicy;
pub(crate) use self::animator::Animator;
pub use self::handle::ImageAnimation;
