//! The loader's side on the loop's thread: who wants what, and the installs.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;
use std::{fmt, mem, thread};

use rondo_loop::{Handle, Mode, Modes, Slicer, SlicerTask, Source};
use rustc_hash::FxHashMap;

use super::error::ImageError;
use super::freshness::{Freshness, Hits, Watch};
use super::job::{JobHandle, News, Outcome, Workshop};
use super::pool::{Pool, Priority, Ticket};
use super::provider::Progress;
use super::source::{ImageRequest, ImageSource, RequestId};
use crate::bitmap::Bitmap;
use crate::callback::Slot;

thread_local! {
    static CURRENT: ImageLoader = ImageLoader::new();
    /// How a block that a worker posts finds its loader, which cannot travel between threads.
    static LOADERS: RefCell<FxHashMap<u64, Weak<Loader>>> = RefCell::default();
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
pub struct ImageLoader(Rc<Loader>);

struct Loader {
    serial: u64,
    workshop: Arc<Workshop>,
    slicer: Slicer,
    loads: RefCell<FxHashMap<RequestId, Load>>,
    /// Never signalled. Present while there are loads, so that a run does not finish before they do.
    keep_alive: Cell<Option<Source>>,
    freshness: Rc<Freshness>,
    installs: Cell<u64>,
    cache_hits: Cell<u64>,
    cache_misses: Cell<u64>,
}

/// One request, from its first requester to its install.
struct Load {
    job: JobHandle,
    /// The most urgent first.
    requesters: BTreeMap<(Priority, Ticket), Rc<Requester>>,
    install: Option<SlicerTask>,
}

impl Load {
    fn priority(&self) -> Option<Priority> {
        self.requesters.keys().next().map(|&(priority, _)| priority)
    }
}

type Callback = Box<dyn FnOnce(Result<Arc<Bitmap>, ImageError>)>;

struct Requester {
    priority: Cell<Priority>,
    arrival: Ticket,
    on_progress: Slot<dyn Fn(Progress)>,
    /// A prefetch has none, and neither has a load that was answered or cancelled.
    callback: RefCell<Option<Callback>>,
}

impl Requester {
    fn place(&self) -> (Priority, Ticket) {
        (self.priority.get(), self.arrival)
    }
}

/// Reaches a loader from any thread.
struct Address {
    serial: u64,
    home: Handle,
}

impl Address {
    fn post(&self, block: impl FnOnce(Rc<Loader>) + Send + 'static) {
        let serial = self.serial;
        let arrive = move || {
            if let Some(loader) = LOADERS.with_borrow(|loaders| loaders.get(&serial)?.upgrade()) {
                block(loader);
            }
        };
        // A loop that has ended has no use for the news.
        self.home.post(arrive).ok();
    }
}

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

    pub(super) fn with_pool(pool: Arc<Pool>) -> Self {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
        let loader = Rc::new(Loader {
            serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed),
            workshop: Workshop::new(pool, Self::DEFAULT_BUDGET),
            slicer: Slicer::new().label("image"),
            loads: RefCell::default(),
            keep_alive: Cell::default(),
            freshness: Rc::default(),
            installs: Cell::default(),
            cache_hits: Cell::default(),
            cache_misses: Cell::default(),
        });
        LOADERS.with_borrow_mut(|loaders| {
            loaders.retain(|_, other| other.strong_count() > 0);
            loaders.insert(loader.serial, Rc::downgrade(&loader));
        });
        Self(loader)
    }

    /// The picture, if it is in the cache. This does not touch the file system.
    ///
    /// Within half a second of a hit, a worker checks whether the file has changed, and if so drops the picture.
    pub fn cached(&self, request: &ImageRequest) -> Option<Arc<Bitmap>> {
        let Some(picture) = self.0.workshop.memory.get(&request.id()) else {
            self.0.cache_misses.update(|count| count + 1);
            return None;
        };
        self.0.cache_hits.update(|count| count + 1);
        if let Some(stamp) = picture.stamp {
            let loader = Rc::downgrade(&self.0);
            self.0.freshness.note_hit(request, stamp, move |hits| {
                if let Some(loader) = loader.upgrade() {
                    loader.revalidate(hits);
                }
            });
        }
        Some(picture.bitmap)
    }

    /// Loads a picture, or joins the job that is loading it. A cached picture is used if its source has not changed.
    ///
    /// `callback` runs on this thread during the install, never inside this call, and may start a nested run. Dropping
    /// the task cancels the load, and the callback then never runs.
    pub fn load(
        &self,
        request: ImageRequest,
        priority: Priority,
        callback: impl FnOnce(Result<Arc<Bitmap>, ImageError>) + 'static,
    ) -> ImageTask {
        self.0.join(request, priority, Some(Box::new(callback)))
    }

    /// Brings a picture into the cache once nothing more urgent is waiting. Errors go unreported.
    pub fn prefetch(&self, request: ImageRequest) -> ImageTask {
        self.0.join(request, Priority::Prefetch, None)
    }

    /// Forgets `source` at every size. Loads of it that are under way start again, for the same requesters, and the
    /// views that show it load it anew.
    pub fn invalidate(&self, source: &ImageSource) {
        // Cancelling comes first, or an old job could put its download back.
        self.0.loads.borrow().iter().filter(|(id, _)| id.source == source.id).for_each(|(_, load)| load.job.cancel());
        self.0.workshop.memory.remove_source(&source.id);
        let mut outdated = Vec::new();
        for (_, load) in self.0.loads.borrow_mut().iter_mut().filter(|(id, _)| id.source == source.id) {
            let job = self.0.start_job(load.job.request().clone(), load.priority().unwrap_or(Priority::Prefetch));
            outdated.push((mem::replace(&mut load.job, job), load.install.take()));
        }
        self.0.freshness.announce(|id| *id == source.id);
    }

    /// Calls `on_change` when `source` is invalidated, or when a cache hit of it turns out to be outdated.
    pub(crate) fn watch(&self, source: &ImageSource, on_change: impl Fn() + 'static) -> Watch {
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
        self.0.loads.borrow().is_empty()
    }

    /// The present use of memory, and counts since the loader was made.
    pub fn statistics(&self) -> ImageStatistics {
        let usage = self.0.workshop.memory.usage();
        ImageStatistics {
            jobs: self.0.loads.borrow().len(),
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
    pub(crate) fn set_next_frame(&self, time: Option<Instant>) {
        self.0.slicer.set_deadline(time);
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

impl Loader {
    fn join(self: &Rc<Self>, request: ImageRequest, priority: Priority, callback: Option<Callback>) -> ImageTask {
        let requester = Rc::new(Requester {
            priority: Cell::new(priority),
            arrival: Ticket::next(),
            on_progress: Slot::default(),
            callback: RefCell::new(callback),
        });
        let id = request.id();
        let mut loads = self.loads.borrow_mut();
        if loads.is_empty() {
            self.keep_alive.set(Some(Source::new().start(|| {})));
        }
        let new_load =
            || Load { job: self.start_job(request.clone(), priority), requesters: BTreeMap::new(), install: None };
        loads.entry(id.clone()).or_insert_with(new_load).requesters.insert(requester.place(), requester.clone());
        drop(loads);
        self.reconsider(&id);
        ImageTask { loader: Rc::downgrade(self), id, requester: Rc::downgrade(&requester) }
    }

    fn address(&self) -> Address {
        Address { serial: self.serial, home: self.workshop.home.clone() }
    }

    fn start_job(&self, request: ImageRequest, priority: Priority) -> JobHandle {
        let (address, id) = (self.address(), request.id());
        let report = move |ticket, news| {
            let id = id.clone();
            address.post(move |loader| match news {
                News::Progress => loader.report_progress(&id),
                News::Finished(outcome) => loader.queue_install(id, ticket, outcome),
            });
        };
        JobHandle::start(self.workshop.clone(), request, priority, Box::new(report))
    }

    fn report_progress(&self, id: &RequestId) {
        let loads = self.loads.borrow();
        let Some((load, progress)) = loads.get(id).and_then(|load| Some((load, load.job.take_progress()?))) else {
            return;
        };
        let requesters: Vec<_> = load.requesters.values().map(Rc::downgrade).collect();
        drop(loads);
        for handler in requesters.iter().filter_map(|requester| requester.upgrade()?.on_progress.get()) {
            handler(progress);
        }
    }

    /// Gives a job the priority of its most urgent requester, or ends it if it has none.
    fn reconsider(&self, id: &RequestId) {
        let loads = self.loads.borrow();
        if let Some(load) = loads.get(id)
            && let Some(priority) = load.priority()
        {
            return load.job.set_priority(priority);
        }
        drop(loads);
        self.remove(id);
    }

    fn remove(&self, id: &RequestId) -> Option<Load> {
        let mut loads = self.loads.borrow_mut();
        let load = loads.remove(id);
        if loads.is_empty() && self.keep_alive.take().is_some() {
            // An install comes just before the sleep, and a run notices an empty mode only after it.
            self.workshop.home.wake_up();
        }
        load
    }

    fn queue_install(self: &Rc<Self>, id: RequestId, ticket: Ticket, outcome: Outcome) {
        let mut loads = self.loads.borrow_mut();
        let Some(load) = loads.get_mut(&id).filter(|load| load.job.ticket() == ticket && load.install.is_none()) else {
            return;
        };
        // With installs held back, prefetched pictures would pile up, only to evict each other afterwards.
        let usage = self.workshop.memory.usage();
        if usage.waiting > usage.budget && load.requesters.values().all(|each| each.callback.borrow().is_none()) {
            drop(loads);
            self.remove(&id);
            return;
        }
        let loader = Rc::downgrade(self);
        load.install = Some(self.slicer.push(move || {
            if let Some(loader) = loader.upgrade() {
                loader.install(id, outcome);
            }
        }));
    }

    fn install(&self, id: RequestId, outcome: Outcome) {
        let Some(load) = self.remove(&id) else { return };
        self.installs.update(|count| count + 1);
        let result = match outcome {
            Ok((picture, claim)) => {
                drop(claim);
                self.workshop.memory.insert(id, picture.clone());
                Ok(picture.bitmap)
            }
            Err(kind) => Err(ImageError::new(id.source.key.to_string(), kind)),
        };
        // Each callback is taken only when its turn comes, since an earlier one may cancel it.
        for callback in load.requesters.values().filter_map(|requester| requester.callback.take()) {
            callback(result.clone());
        }
    }

    fn revalidate(&self, hits: Hits) {
        let address = self.address();
        self.workshop.revalidate(hits, move |changed| {
            address.post(move |loader| loader.freshness.announce(|source| changed.contains(source)));
        });
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.workshop.close();
    }
}

/// One requester's interest in a picture. Dropping it cancels the load, and the job too unless others share it.
#[derive(Debug)]
#[must_use = "dropping a task cancels the load; keep it or call `detach`"]
pub struct ImageTask {
    loader: Weak<Loader>,
    id: RequestId,
    requester: Weak<Requester>,
}

impl ImageTask {
    /// Moves the job in the queue, where it has the priority of its most urgent requester.
    pub fn set_priority(&self, priority: Priority) {
        if let (Some(loader), Some(requester)) = (self.loader.upgrade(), self.requester.upgrade())
            && requester.priority.get() != priority
        {
            let old_place = requester.place();
            requester.priority.set(priority);
            if let Some(load) = loader.loads.borrow_mut().get_mut(&self.id)
                && let Some(requester) = load.requesters.remove(&old_place)
            {
                load.requesters.insert(requester.place(), requester);
            }
            loader.reconsider(&self.id);
        }
    }

    /// Calls `handler` with the provider's reports, as of a download, until the load ends or is cancelled. Files
    /// report nothing. It runs on this thread, in the common modes, and may start a nested run.
    pub fn on_progress(&self, handler: impl Fn(Progress) + 'static) {
        if let Some(requester) = self.requester.upgrade() {
            requester.on_progress.set(Rc::new(handler));
        }
    }

    /// Gives up the handle and lets the load finish.
    pub fn detach(mut self) {
        self.requester = Weak::new();
    }
}

impl Drop for ImageTask {
    fn drop(&mut self) {
        let (Some(loader), Some(requester)) = (self.loader.upgrade(), self.requester.upgrade()) else { return };
        let _callback = requester.callback.take();
        requester.on_progress.clear();
        if let Some(load) = loader.loads.borrow_mut().get_mut(&self.id) {
            load.requesters.remove(&requester.place());
        }
        loader.reconsider(&self.id);
    }
}
