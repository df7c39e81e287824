//! Downloads and thumbnails that outlast the process.

mod entry;
mod folder;
mod private;
mod source_entries;
mod store;
#[cfg(test)]
mod tests;
mod thumbnail;
mod usage_file;

use std::fmt;
use std::path::{self, Path};
use std::sync::Arc;
use std::time::Duration;

use self::folder::Folder;
pub(crate) use self::source_entries::SourceEntries;
pub use self::store::DiskCacheStatistics;
use self::store::{Change, Store};
pub(crate) use self::thumbnail::Thumbnail;
use crate::cancellation::Cancellation;
use crate::digest::Digest;

/// A folder that keeps downloads, and thumbnails of files, from one launch to the next.
///
/// ```no_run
/// # use rondo_images::*;
/// ImageLoader::current().set_disk_cache(DiskCache::new("path/to/cache"));
/// ```
///
/// Clones are the same cache, and any number of loaders and processes may share a folder. The cache reads and writes
/// only on background threads, and a problem with the disk never fails a load.
#[derive(Clone)]
pub struct DiskCache(Arc<Store>);

impl DiskCache {
    /// The limit of [`new`](Self::new), in bytes.
    pub const DEFAULT_LIMIT: u64 = 512 << 20;

    /// Creates a cache in `folder`, with the [default limit](Self::DEFAULT_LIMIT). The folder is created when it is
    /// first needed, and anything else in it is left alone.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self::with_limit(folder, Self::DEFAULT_LIMIT)
    }

    /// Creates a cache that takes at most `bytes`. It removes the least recently used entries to stay within that.
    pub fn with_limit(folder: impl AsRef<Path>, bytes: u64) -> Self {
        // The working directory may change later.
        let folder = path::absolute(&folder).unwrap_or_else(|_| folder.as_ref().to_owned());
        let store = Store::new(Folder::within(&folder, bytes));
        store.queue(Change::Tidy);
        Self(store)
    }

    /// Removes every entry, in the background. No removed entry is used after this call. Pictures in memory are not
    /// affected.
    pub fn clear(&self) {
        self.0.queue(Change::Clear);
    }

    /// Waits up to `timeout` for the queued writes and removals, and returns whether they have finished.
    ///
    /// A loader does this when it is dropped, so you need it only before an exit that may run no destructors.
    pub fn flush(&self, timeout: Duration) -> bool {
        self.0.flush(timeout) == 0
    }

    /// Returns the counts of hits, misses, writes and failures since the cache was created.
    pub fn statistics(&self) -> DiskCacheStatistics {
        self.0.statistics()
    }

    /// `name` is the name in a source's key. The key's version need not be the same in the next build.
    pub(crate) fn entries_of(&self, name: &str, cancellation: Cancellation) -> SourceEntries {
        SourceEntries { store: self.0.clone(), source: Digest::of([name]), cancellation }
    }

    pub(crate) fn forget(&self, name: &str) {
        self.0.queue(Change::RemoveSource(Digest::of([name])));
    }
}

impl fmt::Debug for DiskCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("DiskCache").field(&self.0.folder).finish()
    }
}
