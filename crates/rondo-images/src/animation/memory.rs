//! The memory that animations hold between frames.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::cache::Cache;

/// What the decoders of one loader's animations may hold together. It is mostly their full-size canvases.
const MOST_FOR_DECODERS: usize = 512 << 20;

/// Counts a frame towards the cache's budget until this is dropped.
pub(super) struct FrameShare {
    cache: Arc<Cache>,
    bytes: usize,
}

impl FrameShare {
    pub(super) fn new(cache: &Arc<Cache>, bytes: usize) -> Self {
        cache.add_frame(bytes);
        Self { cache: cache.clone(), bytes }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for FrameShare {
    fn drop(&mut self) {
        self.cache.remove_frame(self.bytes);
    }
}

/// What one decoder holds, as part of a total.
pub(super) struct DecoderShare {
    total: Arc<AtomicUsize>,
    bytes: usize,
}

impl DecoderShare {
    pub(super) fn new(total: Arc<AtomicUsize>) -> Self {
        Self { total, bytes: 0 }
    }

    /// Returns whether there is room. If not, the share stays as it was.
    pub(super) fn resize(&mut self, bytes: usize) -> bool {
        let change = |total: usize| Some(total - self.bytes + bytes).filter(|&total| total <= MOST_FOR_DECODERS);
        let has_room = self.total.fetch_update(Ordering::Relaxed, Ordering::Relaxed, change).is_ok();
        if has_room {
            self.bytes = bytes;
        }
        has_room
    }
}

impl Drop for DecoderShare {
    fn drop(&mut self) {
        self.resize(0);
    }
}
