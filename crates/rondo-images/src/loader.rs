//! The public interface of the loader.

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

/// When a loader hands finished pictures to the cache and to their callbacks. Decoding continues with either policy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InstallPolicy {
    /// In all common modes, and so also while the user scrolls.
    #[default]
    Always,
    /// Only in [`Mode::DEFAULT`] and [`Mode::MODAL`]. During a scroll or a drag ([`Mode::TRACKING`]), pictures wait.
    AfterTracking,
}

/// A loader's present use of memory, and its counts. [`ImageLoader::statistics`] returns it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageStatistics {
    /// Jobs that are queued, running or waiting for their install.
    pub jobs: usize,
    /// The jobs that have finished and wait for their install.
    pub waiting_installs: usize,
    /// The number of installs so far, including those of errors.
    pub installs: u64,
    /// Calls of [`ImageLoader::cached`] that found a picture.
    pub cache_hits: u64,
    /// Calls of [`ImageLoader::cached`] that found none.
    pub cache_misses: u64,
    /// Bytes in the cache, including the pictures that are in use.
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

/// Decodes pictures on worker threads, caches them, and hands them to callbacks on this thread's run loop.
///
/// ```no_run
/// # use rondo_images::*; use std::path::Path;
/// let request = ImageRequest::new(Path::new("photo.jpg"), PixelSize::new(128, 88), ContentMode::Fill);
/// let task = ImageLoader::current().load(request, ImagePriority::Visible, |result| println!("{result:?}"));
/// ```
///
/// The step that puts a finished picture into the cache and calls its callbacks is called an *install*. There is at
/// most one install in each turn of the loop, so input and timers are handled between any two pictures.
///
/// Clones are the same loader. Dropping the last clone cancels all loads and ends the workers. While a load is under
/// way, a run of the loop in a common mode does not finish for lack of work.
#[derive(Clone)]
pub struct ImageLoader(Rc<Loads>);

impl ImageLoader {
    /// The cache budget of a new loader, in bytes. [Large windows](Self::set_screen_pixels) raise it.
    pub const DEFAULT_BUDGET: usize = LEAST_DEFAULT_BUDGET;

    /// Returns this thread's shared loader, which is created on first use and lasts as long as the thread.
    pub fn current() -> Self {
        CURRENT.with(Self::clone)
    }

    /// Creates a loader with its own cache, and up to one worker for each core.
    pub fn new() -> Self {
        Self::with_workers(thread::available_parallelism().unwrap_or(NonZeroUsize::MIN))
    }

    /// Creates a loader with its own cache, and up to this many workers. The workers start when there is work for them.
    pub fn with_workers(workers: NonZeroUsize) -> Self {
        Self::with_pool(pools::for_decoding(workers).build())
    }

    pub(crate) fn with_pool(pool: WorkerPool<Rank>) -> Self {
        Self(Loads::new(LoaderContext::new(pool)))
    }

    /// Returns the picture if it is in the cache. This does not touch the file system.
    ///
    /// About half a second after a hit, a worker checks whether the file has changed. If it has, the picture is dropped
    /// from the cache and its [watchers](Self::watch) are called.
    pub fn cached(&self, request: &ImageRequest) -> Option<Arc<Bitmap>> {
        self.cached_part(request).map(|part| part.bitmap)
    }

    /// Like [`cached`](Self::cached), but also returns the position of the pixels in their picture.
    pub fn cached_part(&self, request: &ImageRequest) -> Option<ImagePart> {
        self.0.cached(request)
    }

    /// Returns another cached size of the same picture, to show stretched until the requested one is ready.
    ///
    /// The result is the one that looks most like the request. It may have any size and shape, and is not checked
    /// against its file.
    pub fn nearest_cached(&self, request: &ImageRequest) -> Option<Arc<Bitmap>> {
        self.nearest_cached_part(request).map(|part| part.bitmap)
    }

    /// Like [`nearest_cached`](Self::nearest_cached), but also returns the position of the pixels in their picture. The
    /// result is never a region, but it may be a thumbnail that was cropped.
    pub fn nearest_cached_part(&self, request: &ImageRequest) -> Option<ImagePart> {
        self.0.context.cache.nearest(&request.id()).map(ImagePart::from)
    }

    /// Loads a picture in the background, and calls `callback` with it or with the error.
    ///
    /// Equal requests share one job. A cached picture is used if its source has not changed.
    ///
    /// `callback` runs on this thread, in the modes of the [`InstallPolicy`] and never inside this call. It may start a
    /// nested run. Dropping the task cancels the load, and the callback then never runs.
    pub fn load(
        &self,
        request: ImageRequest,
        priority: ImagePriority,
        callback: impl FnOnce(Result<Arc<Bitmap>, ImageError>) + 'static,
    ) -> ImageTask {
        self.start(request, priority, Some(Box::new(|result| callback(result.map(|part| part.bitmap)))))
    }

    /// Loads several pictures or [regions](ImageRequest::for_region), and returns a task for each.
    ///
    /// Neighbouring regions of the same source and size are decoded in one pass over the file, which is cancelled when
    /// all their tasks have been dropped. `callback` is called once for each request, with its index, under the same
    /// rules as for [`load`](Self::load).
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

    /// Loads a picture into the cache, once no more urgent load is waiting. Errors are not reported.
    pub fn prefetch(&self, request: ImageRequest) -> ImageTask {
        self.start(request, ImagePriority::Prefetch, None)
    }

    /// Reads a picture's format, size and date from its header, on a worker.
    ///
    /// `callback` runs on this thread in the common modes, never inside this call. Dropping the task cancels the
    /// reading.
    pub fn info(
        &self,
        source: impl Into<ImageSource>,
        callback: impl FnOnce(Result<ImageInfo, ImageError>) + 'static,
    ) -> InfoTask {
        self.infos([source], |mut infos| infos.pop().map_or((), callback))
    }

    /// Like [`info`](Self::info), for many pictures. `callback` runs once, with one result for each source, in the
    /// order of the sources.
    ///
    /// The headers are read a few at a time, with the priority [`ImagePriority::Visible`].
    pub fn infos(
        &self,
        sources: impl IntoIterator<Item = impl Into<ImageSource>>,
        callback: impl FnOnce(Vec<Result<ImageInfo, ImageError>>) + 'static,
    ) -> InfoTask {
        let sources = sources.into_iter().map(Into::into).collect();
        self.0.header_jobs.start(self.0.context.clone(), sources, Box::new(callback))
    }

    /// Prepares to play a picture that [may be animated](Bitmap::may_be_animated). `still` is the picture that this
    /// loader gave for `request`.
    ///
    /// The animation starts paused, and reads nothing until you call [`play`](ImageAnimation::play). `on_frame` then
    /// gets each picture to show in place of `still`. It runs from a timer on this thread, in the modes of the
    /// [`AnimationPolicy`], and may start a nested run. A playing animation does not keep the loader from being
    /// [idle](Self::is_idle).
    pub fn animate(
        &self,
        request: ImageRequest,
        still: Arc<Bitmap>,
        on_frame: impl Fn(Arc<Bitmap>) + 'static,
    ) -> ImageAnimation {
        ImageAnimation::new(&self.0.animator, request, still, Box::new(on_frame))
    }

    /// Sets when animated pictures play. By default they always do, also while the user scrolls.
    pub fn set_animation_policy(&self, policy: AnimationPolicy) {
        self.0.animator.set_policy(policy);
    }

    /// Removes `source` at every size from the memory cache and the disk cache.
    ///
    /// Loads of the source that are under way start again, for the same callbacks. Its [watchers](Self::watch) are
    /// called, so the views that show it load it again.
    pub fn invalidate(&self, source: &ImageSource) {
        self.0.invalidate(&source.id);
    }

    /// Calls `on_change` when `source` is invalidated, or when the loader finds that a picture which it handed out from
    /// the cache is outdated. This does not watch the file system.
    ///
    /// `on_change` runs on this thread, either inside [`invalidate`](Self::invalidate) or from the loop. Dropping the
    /// [`Watch`] stops the calls.
    pub fn watch(&self, source: &ImageSource, on_change: impl Fn() + 'static) -> Watch {
        self.0.freshness.watch(source, Rc::new(on_change))
    }

    /// Sets whether pictures arrive while the user scrolls, which they do by default.
    pub fn set_install_policy(&self, policy: InstallPolicy) {
        self.0.slicer.set_modes(match policy {
            InstallPolicy::Always => Modes::from(Mode::COMMON),
            InstallPolicy::AfterTracking => [Mode::DEFAULT, Mode::MODAL].into(),
        });
    }

    /// Sets the bytes that the cache may take, in place of the default that follows the size of the windows.
    ///
    /// Pictures that are in use count towards the budget, but are never evicted. The memory of running decodes does not
    /// count.
    pub fn set_budget(&self, bytes: usize) {
        self.0.context.cache.set_budget(bytes);
    }

    /// Keeps downloads, and thumbnails of files, in `disk_cache`. This applies to the loads that start from now on.
    ///
    /// By default there is no disk cache, and `None` turns it off again. Dropping the loader waits up to two seconds
    /// for the last writes.
    pub fn set_disk_cache(&self, disk_cache: impl Into<Option<DiskCache>>) {
        self.0.context.set_disk_cache(disk_cache.into());
    }

    /// Returns the cache that was given to [`set_disk_cache`](Self::set_disk_cache).
    pub fn disk_cache(&self) -> Option<DiskCache> {
        self.0.context.disk_cache()
    }

    /// Tells the loader how many device pixels the program's windows have in all. `rondo-ui` calls this for you after
    /// each frame.
    ///
    /// The default budget is five times the bytes of that many pixels, and at least
    /// [`DEFAULT_BUDGET`](Self::DEFAULT_BUDGET).
    pub fn set_screen_pixels(&self, pixels: usize) {
        self.0.context.cache.fit_to_screen(pixels);
    }

    /// Returns whether all loads have been installed or cancelled, and no header is being read.
    pub fn is_idle(&self) -> bool {
        self.0.len() == 0 && self.0.header_jobs.is_empty()
    }

    /// Returns the present use of memory, and counts since the loader was created.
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

    /// Tells the loader when the next frame is due, or that none is. `rondo-ui` calls this for you after each frame.
    ///
    /// The loader then avoids installs just before the frame, and its workers yield their cores to it.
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
