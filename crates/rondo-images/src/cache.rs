//! The pictures and downloaded files in memory, and their budget.

use std::sync::Arc;

use hashlink::{LinkedHashMap, LruCache};
use parking_lot::Mutex;

use crate::cancellation::Cancellation;
use crate::decode::DecodeHints;
use crate::picture::Picture;
use crate::source::{RequestId, SourceId};

pub(crate) const LEAST_DEFAULT_BUDGET: usize = 32 << 20;
/// The default budget, in windows full of pixels. A list has cells for up to five viewports while it scrolls fast.
const SCREENFULS: usize = 5;
/// The bytes that each entry is charged for the cache's own records, so that tiny entries cannot pile up without bound.
const ENTRY_OVERHEAD: usize = 256;
/// How many pictures in use an eviction passes over before it gives up. Without this limit, a program that holds on to
/// every picture would pay for all of them at each load.
const MOST_SKIPPED: usize = 1024;
/// The most bytes of unused regions that one source keeps. Panning makes endless regions, and they are quick to decode
/// again.
const SPARE_REGION_BYTES: usize = 12 << 20;
/// The number of sources whose [`DecodeHints`] are kept. Each takes at most a few hundred kilobytes.
const SOURCES_WITH_HINTS: usize = 16;

fn bytes_of(picture: &Picture) -> usize {
    size_of_val(picture.bitmap.pixels()) + ENTRY_OVERHEAD
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) budget: usize,
    pub(crate) cached: usize,
    /// Held by pictures that wait for their install.
    pub(crate) waiting: usize,
    /// Held by the frames of animations.
    pub(crate) frames: usize,
}

/// A downloaded file.
struct Original {
    file: Arc<[u8]>,
    stamp: Option<u64>,
}

/// All that is kept of one source.
#[derive(Default)]
struct Entry {
    /// The least recently used first.
    pictures: Vec<Picture>,
    original: Option<Original>,
}

impl Entry {
    fn drop_spare_regions(&mut self) {
        let is_spare = |picture: &Picture| picture.is_region() && !picture.is_in_use();
        let mut spare: usize = self.pictures.iter().filter(|picture| is_spare(picture)).map(bytes_of).sum();
        self.pictures.retain(|picture| {
            let goes = spare > SPARE_REGION_BYTES && is_spare(picture);
            spare = spare.saturating_sub(if goes { bytes_of(picture) } else { 0 });
            !goes
        });
    }
}

/// What has left the cache. It is freed outside the lock, so that other threads need not wait for that.
type Evicted = Entry;

#[derive(Default)]
struct State {
    /// The least recently used first.
    entries: LinkedHashMap<SourceId, Entry>,
    original_bytes: usize,
    usage: Usage,
    is_budget_chosen: bool,
    /// Each with the stamp of the file that it is about.
    hints: Option<LruCache<SourceId, (Option<u64>, DecodeHints)>>,
}

impl State {
    /// Changes the entry of `source`, and updates the byte counts.
    fn edit<R>(&mut self, source: &SourceId, edit: impl FnOnce(&mut Entry) -> R) -> R {
        let weigh = |entry: &Entry| {
            let original = entry.original.as_ref().map_or(0, |original| original.file.len() + ENTRY_OVERHEAD);
            (original + entry.pictures.iter().map(bytes_of).sum::<usize>(), original)
        };
        if !self.entries.contains_key(source) {
            self.entries.insert(source.clone(), Entry::default());
        }
        let entry = &mut self.entries[source];
        let (before, result, after) = (weigh(entry), edit(entry), weigh(entry));
        self.usage.cached = self.usage.cached - before.0 + after.0;
        self.original_bytes = self.original_bytes - before.1 + after.1;
        if after.0 == 0 {
            self.entries.remove(source);
        }
        result
    }

    fn is_over_budget(&self) -> bool {
        self.usage.cached + self.usage.waiting + self.usage.frames > self.usage.budget
    }

    /// Evicts what nobody uses. A file whose picture is in use goes last, since a resize would download it again.
    fn trim(&mut self, most_skipped: usize) -> Vec<Evicted> {
        let (mut evicted, mut skipped) = (Vec::new(), 0);
        while self.is_over_budget()
            && skipped < self.entries.len().min(most_skipped)
            && let Some(oldest) = self.entries.front().map(|(source, _)| source.clone())
        {
            let gone = self.edit(&oldest, |entry| match entry.pictures.iter().position(|each| !each.is_in_use()) {
                Some(unused) => Some(Evicted { pictures: vec![entry.pictures.remove(unused)], original: None }),
                None => entry.pictures.is_empty().then(|| std::mem::take(entry)),
            });
            if gone.is_none() {
                self.entries.to_back(&oldest);
                skipped += 1;
            }
            evicted.extend(gone);
        }
        while (self.original_bytes > self.usage.budget / 2 || self.original_bytes > 0 && self.is_over_budget())
            && let Some((oldest, _)) = self.entries.iter().find(|(_, entry)| entry.original.is_some())
        {
            let original = self.edit(&oldest.clone(), |entry| entry.original.take());
            evicted.push(Evicted { pictures: Vec::new(), original });
        }
        evicted
    }
}

pub(crate) struct Cache(Mutex<State>);

impl Cache {
    pub(crate) fn new() -> Arc<Self> {
        let usage = Usage { budget: LEAST_DEFAULT_BUDGET, ..Usage::default() };
        Arc::new(Self(Mutex::new(State { usage, ..State::default() })))
    }

    pub(crate) fn usage(&self) -> Usage {
        self.0.lock().usage
    }

    pub(crate) fn set_budget(&self, budget: usize) {
        self.change(usize::MAX, |state| (state.usage.budget, state.is_budget_chosen) = (budget, true));
    }

    /// Sets the default budget for windows with this many pixels. Also evicts what has gone out of use since the last
    /// trim.
    pub(crate) fn fit_to_screen(&self, pixels: usize) {
        self.change(MOST_SKIPPED, |state| {
            if !state.is_budget_chosen {
                state.usage.budget = pixels.saturating_mul(SCREENFULS * size_of::<u32>()).max(LEAST_DEFAULT_BUDGET);
            }
        });
    }

    pub(crate) fn get(&self, id: &RequestId) -> Option<Picture> {
        let mut state = self.0.lock();
        let pictures = &mut state.entries.to_back(&id.source)?.pictures;
        let found = pictures.iter().position(|picture| picture.serves(id.target))?;
        pictures[found..].rotate_left(1);
        pictures.last().cloned()
    }

    /// The cached picture of the same source that looks most like the requested one.
    pub(crate) fn nearest(&self, id: &RequestId) -> Option<Picture> {
        self.best(id, |_| true)
    }

    pub(crate) fn reducible(&self, id: &RequestId) -> Option<Picture> {
        self.best(id, |picture| picture.can_be_reduced_for(id.target))
    }

    fn best(&self, id: &RequestId, admits: impl Fn(&Picture) -> bool) -> Option<Picture> {
        let state = self.0.lock();
        let pictures =
            state.entries.get(&id.source)?.pictures.iter().filter(|picture| !picture.is_region() && admits(picture));
        pictures.max_by_key(|picture| picture.likeness(id.target)).cloned()
    }

    /// A picture larger than the budget is not kept, and evicts nothing.
    pub(crate) fn insert(&self, source: &SourceId, picture: Picture) {
        self.change(MOST_SKIPPED, |state| {
            let fits = bytes_of(&picture) <= state.usage.budget;
            state.edit(source, |entry| {
                entry.pictures.retain(|old| old.stamp == picture.stamp && old.target != picture.target);
                entry.pictures.extend(fits.then_some(picture));
                entry.drop_spare_regions();
            });
            state.entries.to_back(source);
        });
    }

    /// Drops whatever of `source` has another stamp.
    pub(crate) fn validate(&self, source: &SourceId, stamp: Option<u64>) {
        self.0.lock().edit(source, |entry| {
            entry.pictures.retain(|picture| picture.stamp == stamp);
            entry.original.take_if(|original| original.stamp != stamp);
        });
    }

    pub(crate) fn original(&self, source: &SourceId) -> Option<Arc<[u8]>> {
        Some(self.0.lock().entries.get(source)?.original.as_ref()?.file.clone())
    }

    /// Keeps a file for decodes at other sizes, unless its load was cancelled, as by an invalidation.
    pub(crate) fn keep_original(&self, source: &SourceId, file: Arc<[u8]>, stamp: Option<u64>, load: &Cancellation) {
        self.change(MOST_SKIPPED, |state| {
            if !load.is_cancelled() && file.len() + ENTRY_OVERHEAD <= state.usage.budget / 2 {
                state.edit(source, |entry| entry.original = Some(Original { file, stamp }));
                state.entries.to_back(source);
            }
        });
    }

    /// The hints that earlier decodes of `source` have left while it had this stamp.
    pub(crate) fn hints(&self, source: &SourceId, stamp: Option<u64>) -> DecodeHints {
        let mut state = self.0.lock();
        let all = state.hints.get_or_insert_with(|| LruCache::new(SOURCES_WITH_HINTS));
        let hints = all.remove(source).filter(|(known, _)| *known == stamp).unwrap_or_default().1;
        all.insert(source.clone(), (stamp, hints.clone()));
        hints
    }

    pub(crate) fn remove_source(&self, source: &SourceId) {
        let mut state = self.0.lock();
        state.hints.as_mut().and_then(|all| all.remove(source));
        let _evicted = state.edit(source, std::mem::take);
        drop(state);
    }

    /// Counts a finished picture until it is installed.
    pub(crate) fn hold(self: &Arc<Self>, picture: &Picture) -> Waiting {
        let bytes = if picture.is_in_use() { 0 } else { bytes_of(picture) };
        self.change(MOST_SKIPPED, |state| state.usage.waiting += bytes);
        Waiting { cache: self.clone(), bytes }
    }

    /// Counts an animation's frame until it is [removed](Self::remove_frame).
    pub(crate) fn add_frame(&self, bytes: usize) {
        self.change(MOST_SKIPPED, |state| state.usage.frames += bytes);
    }

    pub(crate) fn remove_frame(&self, bytes: usize) {
        self.0.lock().usage.frames -= bytes;
    }

    fn change(&self, most_skipped: usize, change: impl FnOnce(&mut State)) {
        let mut state = self.0.lock();
        change(&mut state);
        let _evicted = state.trim(most_skipped);
        drop(state);
    }
}

/// Counts a finished picture towards the budget until this is dropped.
pub(crate) struct Waiting {
    cache: Arc<Cache>,
    bytes: usize,
}

impl Drop for Waiting {
    fn drop(&mut self) {
        self.cache.0.lock().usage.waiting -= self.bytes;
    }
}
