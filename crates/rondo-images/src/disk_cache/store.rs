//! A folder behind a queue of changes, which a thread of its own works off so that nobody else waits for the disk.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use bytemuck::Pod;
use parking_lot::{Condvar, Mutex, MutexGuard};
use rondo_loop::WorkerPool;

use super::entry::{self, Entry, Name};
use super::folder::Folder;
use crate::digest::Digest;
use crate::pools;

/// Writes are dropped while this many bytes wait for a slow disk.
const BACKLOG_LIMIT: u64 = 64 << 20;
/// How long a reader waits for an entry that is about to be written.
const READERS_PATIENCE: Duration = Duration::from_millis(250);

/// Counts since a [`DiskCache`](super::DiskCache) was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DiskCacheStatistics {
    /// Look-ups that found a sound entry.
    pub hits: u64,
    /// Look-ups that found none.
    pub misses: u64,
    /// Entries written.
    pub writes: u64,
    /// Writes and removals that failed, as on a full disk. The first is logged as a warning.
    pub failures: u64,
}

/// The bytes of a body, shared with whoever shows or decodes them.
pub(super) type Body = Box<dyn AsRef<[u8]> + Send + Sync>;

pub(super) enum Change {
    Write { name: Name, head: Vec<u8>, body: Body },
    Remove(Name),
    RemoveSource(Digest),
    Clear,
    Tidy,
}

impl Change {
    fn length(&self) -> u64 {
        match self {
            Self::Write { head, body, .. } => entry::length(head, (**body).as_ref()),
            _ => 0,
        }
    }

    fn concerns(&self, other: Name) -> bool {
        match *self {
            Self::Write { name, .. } | Self::Remove(name) => name == other,
            Self::RemoveSource(source) => source == other.source,
            Self::Clear => true,
            Self::Tidy => false,
        }
    }

    fn apply(&self, folder: &Folder) -> io::Result<()> {
        match self {
            Self::Write { name, head, body } => folder.write(*name, head, (**body).as_ref()),
            Self::Remove(name) => folder.remove(*name),
            Self::RemoveSource(source) => folder.remove_source(*source),
            Self::Clear => folder.clear(),
            Self::Tidy => folder.tidy(),
        }
    }
}

pub(super) struct Store {
    pub(super) folder: Folder,
    state: Mutex<State>,
    progressed: Condvar,
    writer: WorkerPool,
}

#[derive(Default)]
struct State {
    /// The first stays here while it is applied.
    changes: VecDeque<Arc<Change>>,
    backlog: u64,
    has_writer: bool,
    statistics: DiskCacheStatistics,
}

impl Store {
    pub(super) fn new(folder: Folder) -> Arc<Self> {
        Arc::new(Self { folder, state: Mutex::default(), progressed: Condvar::new(), writer: pools::for_disk_cache() })
    }

    pub(super) fn statistics(&self) -> DiskCacheStatistics {
        self.state.lock().statistics
    }

    /// Never returns an entry that a queued change is about to replace or remove.
    pub(super) fn read<T: Pod>(&self, name: Name) -> Option<Entry<T>> {
        let last_change = |state: &State| state.changes.iter().rfind(|change| change.concerns(name)).cloned();
        let is_coming = |state: &mut State| matches!(last_change(state).as_deref(), Some(Change::Write { .. }));
        let mut state = self.state.lock();
        self.progressed.wait_while_for(&mut state, is_coming, READERS_PATIENCE);
        let is_settled = last_change(&state).is_none();
        let entry = MutexGuard::unlocked(&mut state, || is_settled.then(|| self.folder.read(name))?);
        *if entry.is_some() { &mut state.statistics.hits } else { &mut state.statistics.misses } += 1;
        entry
    }

    pub(super) fn queue(self: &Arc<Self>, change: Change) {
        self.queue_if(change, || true);
    }

    /// No other change is queued between the call of `is_wanted` and this one.
    pub(super) fn queue_if(self: &Arc<Self>, change: Change, is_wanted: impl FnOnce() -> bool) {
        let (mut state, length) = (self.state.lock(), change.length());
        if !is_wanted() || !self.folder.admits(length) || (length > 0 && state.backlog >= BACKLOG_LIMIT) {
            return;
        }
        state.backlog += length;
        state.changes.push_back(Arc::new(change));
        if !state.has_writer {
            let store = self.clone();
            // If none can start, the next change tries again.
            state.has_writer = self.writer.post(move || store.work()).is_ok();
        }
    }

    /// Returns how many changes are left.
    pub(super) fn flush(&self, timeout: Duration) -> usize {
        let mut state = self.state.lock();
        self.progressed.wait_while_for(&mut state, |state| state.has_writer, timeout);
        state.changes.len()
    }

    fn work(&self) {
        while let Some(change) = self.next_change() {
            let outcome = change.apply(&self.folder);
            let mut state = self.state.lock();
            state.changes.pop_front();
            state.backlog -= change.length();
            state.statistics.writes += u64::from(outcome.is_ok() && matches!(*change, Change::Write { .. }));
            state.statistics.failures += u64::from(outcome.is_err());
            let level = if state.statistics.failures == 1 { log::Level::Warn } else { log::Level::Debug };
            drop(state);
            self.progressed.notify_all();
            if let Err(error) = outcome {
                log::log!(level, "the disk cache in {} cannot be changed: {error}", self.folder.path().display());
            }
        }
        self.progressed.notify_all();
    }

    fn next_change(&self) -> Option<Arc<Change>> {
        let mut state = self.state.lock();
        state.has_writer = !state.changes.is_empty();
        state.changes.front().cloned()
    }
}
