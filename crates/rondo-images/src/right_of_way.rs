//! Letting frames go before decoding.
//!
//! A low priority is not enough: Linux lets a worker finish its time slice, of some milliseconds, before the UI thread
//! or the display server that has woken on the same core. So while frames are coming, workers offer their cores often.
//! At other times they do not, since on a busy machine each offer costs them their turn.

use std::sync::atomic::{AtomicBool, Ordering};

static FRAME_IS_COMING: AtomicBool = AtomicBool::new(false);

pub(crate) fn set_frame_is_coming(is_coming: bool) {
    FRAME_IS_COMING.store(is_coming, Ordering::Relaxed);
}

/// For a worker to call several times a millisecond.
pub(crate) fn give_way() {
    if FRAME_IS_COMING.load(Ordering::Relaxed) {
        std::thread::yield_now();
    }
}
