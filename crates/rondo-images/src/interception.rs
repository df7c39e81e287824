//! Lets one provider see and change the answer of another.

use std::sync::Arc;
use std::thread;
#[cfg(feature = "http")]
use std::time::Duration;

use parking_lot::Mutex;

use crate::error::ImageErrorKind;
use crate::provider::{Answer, ImageData, ImageDelivery, ImageProgress, Recipient};

impl ImageDelivery {
    /// Returns a delivery to hand to another provider. `handler` gets that provider's answer, and this delivery.
    ///
    /// The handler can change the data, or ask a third provider after an error. It runs on the thread that answers,
    /// unless the load was cancelled. Progress and cancellation pass through.
    ///
    /// ```
    /// # use rondo_images::*; fn decrypt(bytes: Vec<u8>) -> Vec<u8> { bytes }
    /// # fn provide(file: &FileProvider, delivery: ImageDelivery) {
    /// file.provide(delivery.intercept(|answer, delivery| {
    ///     let bytes = answer.and_then(ImageData::into_bytes);
    ///     delivery.complete(bytes.map(decrypt).map(ImageData::from_bytes));
    /// }));
    /// # }
    /// ```
    #[must_use = "dropping a delivery abandons the load"]
    pub fn intercept(self, handler: impl FnOnce(Result<ImageData, ImageErrorKind>, Self) + Send + 'static) -> Self {
        self.redirect(|outer, delivery| {
            Arc::new(Interception { outer, pending: Mutex::new(Some((delivery, handler))) })
        })
    }
}

struct Interception<F> {
    outer: Arc<dyn Recipient>,
    pending: Mutex<Option<(ImageDelivery, F)>>,
}

impl<F: FnOnce(Answer, ImageDelivery) + Send> Recipient for Interception<F> {
    fn progress(&self, progress: ImageProgress) {
        self.outer.progress(progress);
    }

    fn size_matters(&self) {
        self.outer.size_matters();
    }

    fn answer(self: Arc<Self>, answer: Answer) {
        let Some((delivery, handler)) = self.pending.lock().take() else { return };
        // Cancelling drops deliveries on the loop's thread, and a second panic would abort.
        if !delivery.is_cancelled() && !thread::panicking() {
            handler(answer, delivery);
        }
    }

    #[cfg(feature = "http")]
    fn run_after(self: Arc<Self>, wait: Duration, step: Box<dyn FnOnce() + Send>) {
        self.outer.clone().run_after(wait, step);
    }
}
