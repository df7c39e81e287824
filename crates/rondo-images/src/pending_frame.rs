//! Letting frames go before decoding.
//!
//! A low priority is not enough: Linux lets a worker finish its time slice, of some milliseconds, before the UI thread
//! or the display server that has woken on the same core. So while frames are coming, workers offer their cores often.
//! At other times they do not, since on a busy machine each offer costs them their turn.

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
