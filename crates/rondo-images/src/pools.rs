//! The settings of this crate's worker pools. Their threads all run below normal priority.

use std::num::NonZeroUsize;
use std::thread;
use std::time::Duration;

use rondo_loop::{RunLoop, WorkerPool, WorkerPoolBuilder};

use crate::priority::{ImagePriority, Rank, Ticket};
use crate::worker_priority::lower_priority;

/// So many decodes may wait for their input before others have to wait with them.
const MAX_STALLED: usize = 32;
/// As many as a browser opens connections to one host.
const MAX_DOWNLOADS: NonZeroUsize = NonZeroUsize::new(6).unwrap();

/// Downloads of one priority start in the order in which their pictures were requested.
pub(crate) type DownloadOrder = (ImagePriority, Ticket);

/// The pool that reads and decodes for a loader on this thread.
pub(crate) fn for_decoding(workers: NonZeroUsize) -> WorkerPoolBuilder<Rank> {
    let off_screen = ImagePriority::Ahead(0).into();
    for_loader("rondo-images", workers).spare_workers(MAX_STALLED).share_time(off_screen, Rank::Frame)
}

/// The pool that asks slow providers for a loader on this thread.
pub(crate) fn for_downloads() -> WorkerPool<DownloadOrder> {
    for_loader("rondo-downloads", MAX_DOWNLOADS).build()
}

/// The thread that changes a disk cache. It ends as soon as it has nothing to do.
pub(crate) fn for_disk_cache() -> WorkerPool {
    low_priority("rondo-disk", NonZeroUsize::MIN).idle_timeout(Duration::ZERO).build()
}

/// The threads last as long as the loader, because a timeout would wake an idle app.
fn for_loader<P: Copy + Ord>(name: &str, workers: NonZeroUsize) -> WorkerPoolBuilder<P> {
    low_priority(name, workers).idle_timeout(Duration::MAX).hold_clock_of(RunLoop::current().handle())
}

fn low_priority<P: Copy + Ord>(name: &str, workers: NonZeroUsize) -> WorkerPoolBuilder<P> {
    WorkerPool::builder(name).max_workers(workers).on_thread_start(|| {
        if let Err(error) = lower_priority() {
            log::debug!("{} keeps its priority: {error}", thread::current().name().unwrap_or_default());
        }
        // It was born with the UI thread's priority, and may have taken that thread's core for a whole time slice.
        thread::yield_now();
    })
}
