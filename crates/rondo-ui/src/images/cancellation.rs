//! The flag by which a load learns that nobody wants it any more.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::error::ImageErrorKind;

/// Tells whether a load has lost its last requester. Clones share one flag, which any thread may read.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// Whether the result would be thrown away. Cheap enough for an inner loop.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(super) fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(super) fn check(&self) -> Result<(), ImageErrorKind> {
        if self.is_cancelled() { Err(ImageErrorKind::Abandoned) } else { Ok(()) }
    }
}
