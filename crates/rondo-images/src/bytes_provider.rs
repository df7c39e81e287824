//! Pictures from bytes in memory.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::provider::{ImageData, ImageDelivery, ImageKey, ImageProvider};

/// Provides a picture from the bytes of an image file in memory.
/// [`ImageSource::from_bytes`](crate::ImageSource::from_bytes) uses it.
///
/// Each new provider counts as a different picture. Only its clones share its place in the cache.
#[derive(Clone)]
pub struct BytesProvider {
    bytes: Arc<[u8]>,
    serial: u64,
}

impl BytesProvider {
    /// Creates a provider for `bytes`, the content of an image file.
    pub fn new(bytes: impl Into<Arc<[u8]>>) -> Self {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
        Self { bytes: bytes.into(), serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed) }
    }

    /// The content of the image file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl ImageProvider for BytesProvider {
    fn key(&self) -> ImageKey {
        ImageKey::new(format!("{} bytes in memory", self.bytes.len()), self.serial)
    }

    fn provide(&self, delivery: ImageDelivery) {
        delivery.complete(Ok(ImageData::from_bytes(self.bytes.clone())));
    }
}

impl fmt::Debug for BytesProvider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("BytesProvider").field(&self.key()).finish()
    }
}
