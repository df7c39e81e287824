//! The flag by which a load learns that nobody wants it any more.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use crate::error::ImageErrorKind;
use crate::pending_frame::PendingFrame;

/// Tells whether a load has lost its last requester. Clones share one flag, which any thread may read.
#[derive(Clone, Default)]
pub(crate) struct Cancellation(Arc<Shared>);

#[derive(Default)]
struct Shared {
    cancelled: AtomicBool,
    pending_frame: PendingFrame,
    interrupt: Mutex<Option<Box<dyn FnOnce() + Send>>>,
}

impl Cancellation {
    pub(crate) fn new(pending_frame: PendingFrame) -> Self {
        Self(Arc::new(Shared { pending_frame, ..Shared::default() }))
    }

    /// Yields this thread's core if a frame is due. A worker calls this several times a millisecond.
    pub(crate) fn yield_to_frame(&self) {
        self.0.pending_frame.yield_to_frame();
    }

    /// Whether the result would be thrown away. Cheap enough for an inner loop.
    pub(crate) fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::Relaxed)
    }

    pub(crate) fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
        let interrupt = self.0.interrupt.lock().take();
        interrupt.into_iter().for_each(|interrupt| interrupt());
    }

    pub(crate) fn check(&self) -> Result<(), ImageErrorKind> {
        if self.is_cancelled() { Err(ImageErrorKind::Abandoned) } else { Ok(()) }
    }

    /// Runs blocking `work`. If the load is cancelled meanwhile, `interrupt` is called and the result is `None`.
    #[cfg(feature = "http")]
    pub(crate) fn interrupting<R>(
        &self,
        interrupt: impl FnOnce() + Send + 'static,
        work: impl FnOnce() -> R,
    ) -> Option<R> {
        *self.0.interrupt.lock() = Some(Box::new(interrupt));
        let result = (!self.is_cancelled()).then(work);
        self.0.interrupt.lock().take().and(result)
    }
}
