//! The loader as its users see it.

use std::num::NonZeroUsize;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;
use std::{fmt, thread};

use rondo_loop::{Mode, Modes, WorkerPool};

use crate::animation::{AnimationPolicy, ImageAnimation};
use crate::bitmap::Bitmap;
use crate::cache::LEAST_DEFAULT_BUDGET;
use crate::context::LoaderContext;
use crate::disk_cache::DiskCache;
use crate::error::ImageError;
use crate::freshness::Watch;
use crate::info::{ImageInfo, InfoTask};
use crate::loads::{Callback, Loads};
use crate::part::ImagePart;
use crate::pools;
use crate::priority::{ImagePriority, Rank};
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
    /// Bytes in the cache, which has the pictures in use too.
    pub cached_bytes: usize,
    /// Bytes reserved by running decodes, outside the budget.
    pub decoding_bytes: usize,
    /// Bytes of finished pictures that wait for their install.
    pub waiting_bytes: usize,
    /// The budget that the cache, the waiting pictures and the frames of animations share.
    pub budget_bytes: usize,
    /// Animations that are neither paused nor finished.
    pub playing_animations: usize,
    /// How often an animation has moved on by a frame so far.
    pub animation_frames: u64,
    /// Bytes of the decoded frames that animations hold.
    pub frame_bytes: usize,
    /// Bytes reserved by the decoders of animations between frames, outside the budget.
    pub animation_decoder_bytes: usize,
}

/// Decodes pictures on worker threads, caches them, and hands them over one per turn of this thread's loop.
///
/// Clones are the same loader. Dropping the last one cancels all loads and ends the workers. The loader keeps the
/// common modes from being empty exactly while it has work.
#[derive(Clone)]
pub struct ImageLoader(Rc<Loads>);

impl ImageLoader {
    /// The budget of a new loader, in bytes. [Windows](Self::set_screen_pixels) may raise it.
    pub const DEFAULT_BUDGET: usize = LEAST_DEFAULT_BUDGET;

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
        Self::with_pool(pools::for_decoding(workers).build())
    }

    pub(crate) fn with_pool(pool: WorkerPool<Rank>) -> Self {
        Self(Loads::new(LoaderContext::new(pool)))
    }

    /// The picture, if it is in the cache. This does not touch the file system.
    ///
    /// Within half a second of a hit, a worker checks whether the file has changed, and if so drops the picture.
    pub fn cached(&self, request: &ImageRequest) -> Option<Arc<Bitmap>> {
        self.cached_part(request).map(|part| part.bitmap)
    }

    /// The same as [`cached`](Self::cached), with the place of the pixels in their picture.
    pub fn cached_part(&self, request: &ImageRequest) -> Option<ImagePart> {
        self.0.cached(request)
    }

    /// The cached picture of the same source that looks most like the requested one when it is stretched, to show until
    /// that is ready. It may be of any size and shape, and is not checked against its file.
    pub fn nearest_cached(&self, request: &ImageRequest) -> Option<Arc<Bitmap>> {
        self.nearest_cached_part(request).map(|part| part.bitmap)
    }

    /// The same as [`nearest_cached`](Self::nearest_cached), with the place of the pixels in their picture. A region is
    /// never the answer, but a thumbnail that was cropped to fill may be.
    pub fn nearest_cached_part(&self, request: &ImageRequest) -> Option<ImagePart> {
        self.0.context.cache.nearest(&request.id()).map(ImagePart::from)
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
        self.start(request, priority, Some(Box::new(|result| callback(result.map(|part| part.bitmap)))))
    }

    /// Loads several pictures or [regions](ImageRequest::for_region), and returns a task for each. Regions of one source
    /// and size that lie near each other are decoded in one pass over the file, which ends once none of them is wanted.
    ///
    /// Each has an install of its own, in which `callback` gets its index. All else is as for [`load`](Self::load).
    pub fn load_parts(
        &self,
        requests: impl IntoIterator<Item = ImageRequest>,
        priority: ImagePriority,
        callback: impl Fn(usize, Result<ImagePart, ImageError>) + 'static,
    ) -> Vec<ImageTask> {
        let (requests, callback) = (Vec::from_iter(requests), Rc::new(callback));
        self.0.begin_together(&requests, priority);
        let start = |(index, request)| {
            let callback = callback.clone();
            self.start(request, priority, Some(Box::new(move |result| callback(index, result))))
        };
        requests.into_iter().enumerate().map(start).collect()
    }

    /// Brings a picture into the cache once nothing more urgent is waiting. Errors go unreported.
    pub fn prefetch(&self, request: ImageRequest) -> ImageTask {
        self.start(request, ImagePriority::Prefetch, None)
    }

    /// Reads a picture's format, size and date from its header, on a worker.
    ///
    /// `callback` runs on this thread in the common modes, never inside this call. Dropping the task cancels it.
    pub fn info(
        &self,
        source: impl Into<ImageSource>,
        callback: impl FnOnce(Result<ImageInfo, ImageError>) + 'static,
    ) -> InfoTask {
        self.infos([source], |mut infos| infos.pop().map_or((), callback))
    }

    /// The same as [`info`](Self::info) for many pictures. `callback` runs once, with a result for each in their order.
    ///
    /// Headers are read a few at a time, in turn with the pictures on screen and before all others.
    pub fn infos(
        &self,
        sources: impl IntoIterator<Item = impl Into<ImageSource>>,
        callback: impl FnOnce(Vec<Result<ImageInfo, ImageError>>) + 'static,
    ) -> InfoTask {
        let sources = sources.into_iter().map(Into::into).collect();
        self.0.header_jobs.start(self.0.context.clone(), sources, Box::new(callback))
    }

    /// The animation of a picture that [may have one](Bitmap::may_be_animated). `still` is what this loader gave for
    /// `request`. The result is paused, and reads nothing until it [plays](ImageAnimation::play).
    ///
    /// `on_frame` is called from a timer of this thread's loop with each picture to show in place of `still`, and may
    /// start a nested run. Frames are not installs, and do not keep the loader from being [idle](Self::is_idle).
    pub fn animate(
        &self,
        request: ImageRequest,
        still: Arc<Bitmap>,
        on_frame: impl Fn(Arc<Bitmap>) + 'static,
    ) -> ImageAnimation {
        ImageAnimation::new(&self.0.animator, request, still, Box::new(on_frame))
    }

    /// Chooses whether animated pictures move during a scroll, which they do by default, or at all.
    pub fn set_animation_policy(&self, policy: AnimationPolicy) {
        self.0.animator.set_policy(policy);
    }

    /// Forgets `source` at every size, on disk too. Loads of it that are under way start again, for the same
    /// requesters, and the views that show it load it anew.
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

    /// Sets the bytes that the cache may take, in place of the default. Pictures that are in use count towards it, but
    /// are not evicted. Decodes have an allowance of their own.
    pub fn set_budget(&self, bytes: usize) {
        self.0.context.cache.set_budget(bytes);
    }

    /// Keeps downloads, and thumbnails of files, in `disk_cache` for the loads that start from now on. There is none by
    /// default, and `None` turns it off. Dropping the loader waits up to two seconds for the last writes.
    pub fn set_disk_cache(&self, disk_cache: impl Into<Option<DiskCache>>) {
        self.0.context.set_disk_cache(disk_cache.into());
    }

    /// The cache that [`set_disk_cache`](Self::set_disk_cache) was given.
    pub fn disk_cache(&self) -> Option<DiskCache> {
        self.0.context.disk_cache()
    }

    /// Says how many device pixels the program's windows have in all. The default budget is five times what they would
    /// take as pictures, and at least [`DEFAULT_BUDGET`](Self::DEFAULT_BUDGET). `rondo-ui` calls this after each frame.
    pub fn set_screen_pixels(&self, pixels: usize) {
        self.0.context.cache.fit_to_screen(pixels);
    }

    /// Whether no job is queued, running or waiting for its install, and no header is being read. A cancelled job no longer counts.
    pub fn is_idle(&self) -> bool {
        self.0.len() == 0 && self.0.header_jobs.is_empty()
    }

    /// The present use of memory, and counts since the loader was made.
    pub fn statistics(&self) -> ImageStatistics {
        let usage = self.0.context.cache.usage();
        ImageStatistics {
            jobs: self.0.len(),
            waiting_installs: self.0.slicer.len(),
            installs: self.0.installs.get(),
            cache_hits: self.0.cache_hits.get(),
            cache_misses: self.0.cache_misses.get(),
            cached_bytes: usage.cached,
            decoding_bytes: self.0.context.allowance.claimed(),
            waiting_bytes: usage.waiting,
            budget_bytes: usage.budget,
            playing_animations: self.0.animator.playing(),
            animation_frames: self.0.animator.frames_shown(),
            frame_bytes: usage.frames,
            animation_decoder_bytes: self.0.context.animation_decoders.load(Ordering::Relaxed),
        }
    }

    /// Says when the next frame is due, if one is. Installs then keep out of the moments just before it, and workers
    /// offer it their cores. `rondo-ui` calls this after each frame.
    pub fn set_next_frame(&self, time: Option<Instant>) {
        self.0.slicer.set_deadline(time);
        self.0.context.pending_frame.set(time.is_some());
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

impl PartialEq for ImageLoader {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for ImageLoader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ImageLoader").field(&self.statistics()).finish()
    }
}
