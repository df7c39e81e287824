//! The cache, and the byte budget that it shares with the decodes in flight.

use std::sync::Arc;

use hashlink::LruCache;
use parking_lot::{Condvar, Mutex};

use crate::bitmap::Bitmap;
use crate::cancellation::Cancellation;
use crate::source::{RequestId, SourceId};

/// Each entry's share of the cache's own records, so that tiny ones cannot pile up without bound.
const RECORDS: usize = 256;

/// A decoded picture, and the stamp that its provider had just before.
#[derive(Clone)]
pub(crate) struct Picture {
    pub(crate) bitmap: Arc<Bitmap>,
    pub(crate) stamp: Option<u64>,
}

impl Picture {
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(self.bitmap.pixels()) + RECORDS
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) budget: usize,
    pub(crate) cached: usize,
    /// Reserved by running decodes.
    pub(crate) decoding: usize,
    /// Held by pictures that wait for their install.
    pub(crate) waiting: usize,
}

pub(crate) struct Memory {
    state: Mutex<State>,
    decode_ended: Condvar,
    /// Held while waiting for room, so that small decodes cannot overtake a large one for ever.
    turnstile: Mutex<()>,
}

struct State {
    cache: LruCache<RequestId, Picture>,
    /// Downloaded files, with their stamps. They count as cached, take at most half of the budget, and are evicted first.
    originals: LruCache<SourceId, (Arc<[u8]>, Option<u64>)>,
    original_bytes: usize,
    usage: Usage,
}

impl State {
    /// Returns what it evicts, so that freeing it does not hold up the thread that wants the lock next.
    fn trim(&mut self) -> Vec<Picture> {
        let Usage { budget, decoding, waiting, .. } = self.usage;
        // No eviction would make room for a decode larger than the budget.
        let room = budget.saturating_sub(waiting + if decoding > budget { 0 } else { decoding });
        while (self.usage.cached > room || self.original_bytes > budget / 2)
            && let Some(oldest) = self.originals.iter().next().map(|(source, _)| source.clone())
        {
            self.remove_original(&oldest);
        }
        let mut evicted = Vec::new();
        while self.usage.cached > room
            && let Some((_, picture)) = self.cache.remove_lru()
        {
            self.usage.cached -= picture.bytes();
            evicted.push(picture);
        }
        evicted
    }

    fn remove(&mut self, id: &RequestId) {
        self.usage.cached -= self.cache.remove(id).map_or(0, |picture| picture.bytes());
    }

    fn remove_original(&mut self, source: &SourceId) {
        let bytes = self.originals.remove(source).map_or(0, |(file, _)| file.len() + RECORDS);
        self.usage.cached -= bytes;
        self.original_bytes -= bytes;
    }
}

impl Memory {
    pub(crate) fn new(budget: usize) -> Arc<Self> {
        let state = State {
            cache: LruCache::new_unbounded(),
            originals: LruCache::new_unbounded(),
            original_bytes: 0,
            usage: Usage { budget, ..Usage::default() },
        };
        Arc::new(Self { state: Mutex::new(state), decode_ended: Condvar::new(), turnstile: Mutex::new(()) })
    }

    pub(crate) fn usage(&self) -> Usage {
        self.state.lock().usage
    }

    pub(crate) fn set_budget(&self, budget: usize) {
        self.change(|state| state.usage.budget = budget);
        self.wake_waiter();
    }

    /// Makes a decode that waits for room look again, at the budget and at its cancellation.
    pub(crate) fn wake_waiter(&self) {
        // Passing through the lock ensures that the waiter is not between looking and falling asleep.
        drop(self.state.lock());
        self.decode_ended.notify_all();
    }

    pub(crate) fn get(&self, id: &RequestId) -> Option<Picture> {
        self.state.lock().cache.get(id).cloned()
    }

    /// A picture larger than the budget is not kept, and evicts nothing.
    pub(crate) fn insert(&self, id: RequestId, picture: Picture) {
        self.change(|state| {
            state.remove(&id);
            if picture.bytes() <= state.usage.budget {
                state.usage.cached += picture.bytes();
                state.cache.insert(id, picture);
            }
        });
    }

    /// Drops the cached picture unless it has this stamp, and otherwise returns it.
    pub(crate) fn validate(&self, id: &RequestId, stamp: Option<u64>) -> Option<Picture> {
        let mut state = self.state.lock();
        let fresh = state.cache.peek(id).filter(|picture| picture.stamp == stamp).cloned();
        if fresh.is_none() {
            state.remove(id);
        }
        fresh
    }

    pub(crate) fn original(&self, source: &SourceId, stamp: Option<u64>) -> Option<Arc<[u8]>> {
        self.state.lock().originals.get(source).filter(|kept| kept.1 == stamp).map(|(file, _)| file.clone())
    }

    /// Keeps a file for decodes at other sizes, unless its load was cancelled, as by an invalidation.
    pub(crate) fn keep_original(&self, source: &SourceId, file: Arc<[u8]>, stamp: Option<u64>, load: &Cancellation) {
        let bytes = file.len() + RECORDS;
        self.change(|state| {
            if !load.is_cancelled() && bytes <= state.usage.budget / 2 {
                state.remove_original(source);
                state.originals.insert(source.clone(), (file, stamp));
                state.usage.cached += bytes;
                state.original_bytes += bytes;
            }
        });
    }

    pub(crate) fn remove_source(&self, source: &SourceId) {
        let mut state = self.state.lock();
        state.remove_original(source);
        let sizes: Vec<_> = state.cache.iter().map(|(id, _)| id).filter(|id| id.source == *source).cloned().collect();
        sizes.iter().for_each(|id| state.remove(id));
    }

    /// Blocks until a decode of so many bytes may run, and evicts to make room for it, unless it is cancelled.
    ///
    /// Decodes run side by side within half of the budget, which leaves the cache the other half. One that needs more
    /// runs alone. Only decodes are ever waited for: installs may be held back for as long as a scroll lasts.
    pub(crate) fn reserve(self: &Arc<Self>, bytes: usize, cancellation: &Cancellation) -> Option<Claim> {
        let _first_in_line = self.turnstile.lock();
        let mut state = self.state.lock();
        self.decode_ended.wait_while(&mut state, |State { usage, .. }| {
            usage.decoding > 0 && usage.decoding + bytes > usage.budget / 2 && !cancellation.is_cancelled()
        });
        drop(state);
        (!cancellation.is_cancelled()).then(|| self.claim(bytes, |usage| &mut usage.decoding))
    }

    /// Counts a finished picture until it is installed.
    pub(crate) fn hold(self: &Arc<Self>, picture: &Picture) -> Claim {
        self.claim(picture.bytes(), |usage| &mut usage.waiting)
    }

    fn claim(self: &Arc<Self>, bytes: usize, account: Account) -> Claim {
        self.change(|state| *account(&mut state.usage) += bytes);
        Claim { memory: self.clone(), bytes, account }
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock();
        change(&mut state);
        let _evicted = state.trim();
        drop(state);
    }
}

type Account = fn(&mut Usage) -> &mut usize;

/// A part of the budget, which is given back on drop.
pub(crate) struct Claim {
    memory: Arc<Memory>,
    bytes: usize,
    account: Account,
}

impl Drop for Claim {
    fn drop(&mut self) {
        *(self.account)(&mut self.memory.state.lock().usage) -= self.bytes;
        self.memory.decode_ended.notify_all();
    }
}
