//! The loader as its users see it.

use std::num::NonZeroUsize;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;
use std::{fmt, thread};

use rondo_loop::{Mode, Modes};

use crate::bitmap::Bitmap;
use crate::error::ImageError;
use crate::freshness::Watch;
use crate::job::Workshop;
use crate::loads::{Callback, Loads};
use crate::pool::{ImagePriority, Pool};
use crate::source::{ImageRequest, ImageSource};
use crate::task::ImageTask;

thread_local! {
    static CURRENT: ImageLoader = ImageLoader::new();
}

/// When finished pictures reach the cache and their requesters. Decoding goes on either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InstallPolicy {
    /// In all common modes, and so during a scroll too.
    #[default]
    Always,
    /// Only in [`Mode::DEFAULT`] and [`Mode::MODAL`], and so not in [`Mode::TRACKING`].
    AfterTracking,
}

/// A snapshot of an [`ImageLoader`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageStatistics {
    /// Jobs that are queued, running or waiting for their install.
    pub jobs: usize,
    /// Those of them that wait for their install: the backlog of the loader's slicer.
    pub waiting_installs: usize,
    /// Installs so far, those of errors included.
    pub installs: u64,
    /// Calls of [`ImageLoader::cached`] that found a picture.
    pub cache_hits: u64,
    /// Calls of [`ImageLoader::cached`] that found none.
    pub cache_misses: u64,
    /// Bytes in the cache.
    pub cached_bytes: usize,
    /// Bytes reserved by running decodes.
    pub decoding_bytes: usize,
    /// Bytes of finished pictures that wait for their install.
    pub waiting_bytes: usize,
    /// The budget that those three share.
    pub budget_bytes: usize,
}

/// Decodes pictures on worker threads, caches them, and hands them over one per turn of this thread's loop.
///
/// Clones are the same loader. Dropping the last one cancels all loads and ends the workers. The loader keeps the
/// common modes from being empty exactly while it has work.
#[derive(Clone)]
pub struct ImageLoader(Rc<Loads>);

impl ImageLoader {
    /// The budget of a new loader, in bytes.
    pub const DEFAULT_BUDGET: usize = 32 << 20;

    /// This thread's shared loader, which is made on first use and lasts as long as the thread.
    pub fn current() -> Self {
        CURRENT.with(Self::clone)
    }

    /// A loader with a cache of its own, and up to one worker per core.
    pub fn new() -> Self {
        Self::with_workers(thread::available_parallelism().unwrap_or(NonZeroUsize::MIN))
    }

    /// A loader with a cache of its own, and up to so many workers. They start when there is work for them.
    pub fn with_workers(workers: NonZeroUsize) -> Self {
        Self::with_pool(Pool::new(workers.get(), || thread::Builder::new().name("rondo-images".into())))
    }

    pub(crate) fn with_pool(pool: Arc<Pool>) -> Self {
        Self(Loads::new(Workshop::new(pool, Self::DEFAULT_BUDGET)))
    }

    /// The picture, if it is in the cache. This does not touch the file system.
    ///
    /// Within half a second of a hit, a worker checks whether the file has changed, and if so drops the picture.
    pub fn cached(&self, request: &ImageRequest) -> Option<Arc<Bitmap>> {
        self.0.cached(request)
    }

    /// Loads a picture, or joins the job that is loading it. A cached picture is used if its source has not changed.
    ///
    /// `callback` runs on this thread during the install, never inside this call, and may start a nested run. Dropping
    /// the task cancels the load, and the callback then never runs.
    pub fn load(
        &self,
        request: ImageRequest,
        priority: ImagePriority,
        callback: impl FnOnce(Result<Arc<Bitmap>, ImageError>) + 'static,
    ) -> ImageTask {
        self.start(request, priority, Some(Box::new(callback)))
    }

    /// Brings a picture into the cache once nothing more urgent is waiting. Errors go unreported.
    pub fn prefetch(&self, request: ImageRequest) -> ImageTask {
        self.start(request, ImagePriority::Prefetch, None)
    }

    /// Forgets `source` at every size. Loads of it that are under way start again, for the same requesters, and the
    /// views that show it load it anew.
    pub fn invalidate(&self, source: &ImageSource) {
        self.0.invalidate(&source.id);
    }

    /// Calls `on_change` when `source` is invalidated, or when a cache hit of it turns out to be outdated.
    pub fn watch(&self, source: &ImageSource, on_change: impl Fn() + 'static) -> Watch {
        self.0.freshness.watch(source, Rc::new(on_change))
    }

    /// Chooses whether pictures appear during a scroll, which they do by default.
    pub fn set_install_policy(&self, policy: InstallPolicy) {
        self.0.slicer.set_modes(match policy {
            InstallPolicy::Always => Modes::from(Mode::COMMON),
            InstallPolicy::AfterTracking => [Mode::DEFAULT, Mode::MODAL].into(),
        });
    }

    /// Sets the bytes that the cache and the decodes in flight share. A decode that needs more than that runs alone.
    pub fn set_budget(&self, bytes: usize) {
        self.0.workshop.memory.set_budget(bytes);
    }

    /// Whether no job is queued, running or waiting for its install. A cancelled job no longer counts.
    pub fn is_idle(&self) -> bool {
        self.0.len() == 0
    }

    /// The present use of memory, and counts since the loader was made.
    pub fn statistics(&self) -> ImageStatistics {
        let usage = self.0.workshop.memory.usage();
        ImageStatistics {
            jobs: self.0.len(),
            waiting_installs: self.0.slicer.len(),
            installs: self.0.installs.get(),
            cache_hits: self.0.cache_hits.get(),
            cache_misses: self.0.cache_misses.get(),
            cached_bytes: usage.cached,
            decoding_bytes: usage.decoding,
            waiting_bytes: usage.waiting,
            budget_bytes: usage.budget,
        }
    }

    /// Keeps installs out of the moments just before the next frame.
    pub fn set_next_frame(&self, time: Option<Instant>) {
        self.0.slicer.set_deadline(time);
        self.0.workshop.right_of_way.set_frame_is_coming(time.is_some());
    }

    fn start(&self, request: ImageRequest, priority: ImagePriority, callback: Option<Callback>) -> ImageTask {
        ImageTask::new(&self.0, &self.0.join(request, priority, callback))
    }
}

impl Default for ImageLoader {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for ImageLoader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ImageLoader").field(&self.statistics()).finish()
    }
}
