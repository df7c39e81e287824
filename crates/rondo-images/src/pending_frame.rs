//! Lets a window's frames go before decoding.
//!
//! A low thread priority is not enough. Linux lets a worker finish its time slice, of some milliseconds, before it runs
//! the UI thread or the display server on the same core. So while frames are coming, workers yield their cores often.
//! At other times they do not, since on a busy machine each yield costs them their turn.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether a frame is coming on a loader's thread. Clones share one flag.
#[derive(Clone, Default)]
pub(crate) struct PendingFrame(Arc<AtomicBool>);

impl PendingFrame {
    pub(crate) fn set(&self, is_coming: bool) {
        self.0.store(is_coming, Ordering::Relaxed);
    }

    pub(crate) fn yield_to_frame(&self) {
        if self.0.load(Ordering::Relaxed) {
            std::thread::yield_now();
        }
    }
}
