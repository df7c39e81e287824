//! A stand-in for a URL.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{ImageData, ImageDelivery, ImageKey, ImagePace, ImageProvider};

/// A slow provider of these bytes, which counts how often it is asked.
pub(super) struct Download(pub(super) Vec<u8>, pub(super) Arc<AtomicUsize>);

impl ImageProvider for Download {
    fn key(&self) -> ImageKey {
        ImageKey::new("download", 0)
    }

    fn pace(&self) -> ImagePace {
        ImagePace::Slow
    }

    fn provide(&self, delivery: ImageDelivery) {
        self.1.fetch_add(1, Ordering::Relaxed);
        delivery.complete(Ok(ImageData::from_original(&self.0[..])));
    }
}
