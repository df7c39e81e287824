//! What all the jobs of one loader share.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use parking_lot::Mutex;
use rondo_loop::{Handle, RunLoop};
use rustc_hash::FxHashSet;

use crate::allowance::Allowance;
use crate::cache::Cache;
use crate::disk_cache::DiskCache;
use crate::fetch::Fetches;
use crate::freshness::Hits;
use crate::pool::{ImagePriority, Pool, Ticket};
use crate::right_of_way::RightOfWay;
use crate::source::SourceId;

/// How long quitting may wait for the disk cache's last writes.
const LAST_WRITES: Duration = Duration::from_secs(2);

pub(crate) struct Workshop {
    pub(crate) workers: Arc<Pool>,
    pub(crate) fetches: Arc<Fetches>,
    pub(crate) cache: Arc<Cache>,
    disk_cache: Mutex<Option<DiskCache>>,
    pub(crate) allowance: Allowance,
    /// The bytes that the decoders of animations hold between frames.
    pub(crate) animation_decoders: Arc<AtomicUsize>,
    pub(crate) right_of_way: RightOfWay,
    pub(crate) home: Handle,
}

impl Workshop {
    /// A workshop that reports to this thread's loop.
    pub(crate) fn new(workers: Arc<Pool>) -> Arc<Self> {
        let (home, allowance) = (RunLoop::current().handle(), Allowance::new(workers.max_workers()));
        let (fetches, right_of_way) = (Fetches::new(home.clone()), RightOfWay::default());
        Arc::new(Self {
            workers,
            fetches,
            cache: Cache::new(),
            disk_cache: Mutex::default(),
            allowance,
            animation_decoders: Arc::default(),
            right_of_way,
            home,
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

    pub(crate) fn forget_on_disk(&self, source: &SourceId) {
        if let Some(disk_cache) = self.disk_cache() {
            disk_cache.forget(&source.key.to_string());
        }
    }

    /// Drops from the cache those of these pictures whose stamp has changed, and reports their sources, if any.
    pub(crate) fn revalidate(self: &Arc<Self>, hits: Hits, report: impl FnOnce(FxHashSet<SourceId>) + Send + 'static) {
        let (workshop, ticket) = (self.clone(), Ticket::next());
        let step = move || {
            workshop.workers.revoke(ticket);
            let mut changed = FxHashSet::default();
            for (request, stamp_at_hit) in hits {
                let stamp = request.source.provider.stamp();
                if stamp != Some(stamp_at_hit) {
                    workshop.cache.validate(&request.source.id, stamp);
                    changed.insert(request.source.id);
                }
            }
            if !changed.is_empty() {
                report(changed);
            }
        };
        self.workers.admit(ticket, ImagePriority::Ahead(0));
        if self.workers.submit(ticket, &self.home, step).is_err() {
            self.workers.revoke(ticket);
        }
    }
}
