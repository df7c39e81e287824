//! Playing animated pictures.
//!
//! On workers, a [`frame_stream`] has the [`frame_decoder`] decode a few frames ahead from a [`shared_reader`] of the file's bytes. On the
//! loop's thread, each animation is a [`playhead`] on a stream, and the [`animator`] moves them all with one timer.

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
