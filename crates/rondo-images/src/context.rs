//! What all the jobs of one loader share.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use parking_lot::Mutex;
use rondo_loop::{Handle, RunLoop, WorkerPool};
use rustc_hash::FxHashSet;

use crate::allowance::Allowance;
use crate::cache::Cache;
use crate::cancellation::Cancellation;
use crate::disk_cache::{DiskCache, SourceEntries};
use crate::fetch::Fetches;
use crate::freshness::Hits;
use crate::pending_frame::PendingFrame;
use crate::priority::{ImagePriority, Rank};
use crate::source::SourceId;

/// How long quitting may wait for the disk cache's last writes.
const LAST_WRITES: Duration = Duration::from_secs(2);

pub(crate) struct LoaderContext {
    pub(crate) workers: WorkerPool<Rank>,
    pub(crate) fetches: Arc<Fetches>,
    pub(crate) cache: Arc<Cache>,
    disk_cache: Mutex<Option<DiskCache>>,
    pub(crate) allowance: Allowance,
    /// The bytes that the decoders of animations hold between frames.
    pub(crate) animation_decoders: Arc<AtomicUsize>,
    pub(crate) pending_frame: PendingFrame,
    pub(crate) run_loop: Handle,
}

impl LoaderContext {
    /// A context that reports to this thread's loop.
    pub(crate) fn new(workers: WorkerPool<Rank>) -> Arc<Self> {
        let (run_loop, allowance) = (RunLoop::current().handle(), Allowance::new(workers.max_workers()));
        let (fetches, pending_frame) = (Fetches::new(), PendingFrame::default());
        Arc::new(Self {
            workers,
            fetches,
            cache: Cache::new(),
            disk_cache: Mutex::default(),
            allowance,
            animation_decoders: Arc::default(),
            pending_frame,
            run_loop,
        })
    }

    pub(crate) fn close(&self) {
        self.workers.close();
        self.fetches.close();
        if self.disk_cache().is_some_and(|disk_cache| !disk_cache.flush(LAST_WRITES)) {
            log::debug!("the disk cache is still being written");
        }
    }

    pub(crate) fn disk_cache(&self) -> Option<DiskCache> {
        self.disk_cache.lock().clone()
    }

    pub(crate) fn set_disk_cache(&self, disk_cache: Option<DiskCache>) {
        *self.disk_cache.lock() = disk_cache;
    }

    /// The entries of `source` in the disk cache, if there is one. Nothing is written to them after `cancellation`.
    pub(crate) fn disk_entries(&self, source: &SourceId, cancellation: &Cancellation) -> Option<SourceEntries> {
        Some(self.disk_cache()?.entries_of(&source.key.to_string(), cancellation.clone()))
    }

    pub(crate) fn forget_on_disk(&self, source: &SourceId) {
        if let Some(disk_cache) = self.disk_cache() {
            disk_cache.forget(&source.key.to_string());
        }
    }

    /// Drops from the cache those of these pictures whose stamp has changed, and reports their sources, if any.
    pub(crate) fn revalidate(self: &Arc<Self>, hits: Hits, report: impl FnOnce(FxHashSet<SourceId>) + Send + 'static) {
        let (context, place) = (self.clone(), self.workers.job(ImagePriority::Ahead(0).into()));
        let step = move || {
            let mut changed = FxHashSet::default();
            for (request, stamp_at_hit) in hits {
                let stamp = request.source.provider.stamp();
                if stamp != Some(stamp_at_hit) {
                    context.cache.validate(&request.source.id, stamp);
                    changed.insert(request.source.id);
                }
            }
            if !changed.is_empty() {
                report(changed);
            }
        };
        // With no worker, the pictures stay as they are until their next check.
        _ = place.post(step);
        place.detach();
    }
}
