//! Keeps track, on the loop's thread, of who wants which picture and what waits for its install.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::mem;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rondo_loop::{Handle, Slicer, SlicerTask, Source};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::animation::Animator;
use crate::context::LoaderContext;
use crate::error::ImageError;
use crate::freshness::{Freshness, Hits};
use crate::info::HeaderJobs;
use crate::job::{JobEvent, JobHandle, Outcome};
use crate::part::ImagePart;
use crate::priority::{ImagePriority, Ticket};
use crate::provider::ImageProgress;
use crate::region_batch::{self, RegionBatch};
use crate::source::{ImageRequest, RequestId, SourceId};

thread_local! {
    /// Lets a block that a worker has posted find its `Loads`, which cannot be sent between threads.
    static BY_SERIAL: RefCell<FxHashMap<u64, Weak<Loads>>> = RefCell::default();
}

pub(crate) struct Loads {
    serial: u64,
    pub(crate) context: Arc<LoaderContext>,
    pub(crate) slicer: Slicer,
    by_request: RefCell<FxHashMap<RequestId, Load>>,
    /// Never signalled. Present while there are loads, so that a run does not finish before they do.
    keep_alive: Cell<Option<Source>>,
    pub(crate) freshness: Rc<Freshness>,
    pub(crate) header_jobs: Rc<HeaderJobs>,
    pub(crate) animator: Rc<Animator>,
    pub(crate) installs: Cell<u64>,
    pub(crate) cache_hits: Cell<u64>,
    pub(crate) cache_misses: Cell<u64>,
}

/// One request, from its first requester to its install.
struct Load {
    request: ImageRequest,
    /// The loads of a [`RegionBatch`] share one, which ends with the last of them.
    job: Rc<JobHandle>,
    /// The most urgent first.
    requesters: BTreeMap<(ImagePriority, Ticket), Rc<Requester>>,
    install: Option<SlicerTask>,
}

impl Load {
    fn new(request: ImageRequest, job: Rc<JobHandle>) -> Self {
        Self { request, job, requesters: BTreeMap::new(), install: None }
    }

    fn priority(&self) -> Option<ImagePriority> {
        self.requesters.keys().next().map(|&(priority, _)| priority)
    }
}

pub(crate) type Callback = Box<dyn FnOnce(Result<ImagePart, ImageError>)>;

type OnProgress = Rc<dyn Fn(ImageProgress)>;

pub(crate) struct Requester {
    request: RequestId,
    priority: Cell<ImagePriority>,
    arrival: Ticket,
    pub(crate) on_progress: RefCell<Option<OnProgress>>,
    /// A prefetch has none, and neither has a load that was answered or cancelled.
    callback: RefCell<Option<Callback>>,
}

impl Requester {
    fn place(&self) -> (ImagePriority, Ticket) {
        (self.priority.get(), self.arrival)
    }
}

/// Reaches the loads from any thread.
struct LoadsHandle {
    serial: u64,
    run_loop: Handle,
}

impl LoadsHandle {
    fn post(&self, block: impl FnOnce(Rc<Loads>) + Send + 'static) {
        let serial = self.serial;
        let arrive = move || {
            if let Some(loads) = BY_SERIAL.with_borrow(|all| all.get(&serial)?.upgrade()) {
                block(loads);
            }
        };
        // If the loop has ended, nobody is waiting for the event.
        self.run_loop.post(arrive).ok();
    }
}

impl Loads {
    pub(crate) fn new(context: Arc<LoaderContext>) -> Rc<Self> {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
        let freshness = Rc::<Freshness>::default();
        let this = Rc::new(Self {
            serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed),
            animator: Animator::new(context.clone(), freshness.clone()),
            context,
            slicer: Slicer::new().label("image"),
            by_request: RefCell::default(),
            keep_alive: Cell::default(),
            header_jobs: Rc::default(),
            freshness,
            installs: Cell::default(),
            cache_hits: Cell::default(),
            cache_misses: Cell::default(),
        });
        BY_SERIAL.with_borrow_mut(|all| {
            all.retain(|_, other| other.strong_count() > 0);
            all.insert(this.serial, Rc::downgrade(&this));
        });
        this
    }

    pub(crate) fn len(&self) -> usize {
        self.by_request.borrow().len()
    }

    pub(crate) fn cached(self: &Rc<Self>, request: &ImageRequest) -> Option<ImagePart> {
        let Some(picture) = self.context.cache.get(&request.id()) else {
            self.cache_misses.update(|count| count + 1);
            return None;
        };
        self.cache_hits.update(|count| count + 1);
        if let Some(stamp) = picture.stamp {
            let this = Rc::downgrade(self);
            self.freshness.note_hit(request, stamp, move |hits| {
                if let Some(this) = this.upgrade() {
                    this.revalidate(hits);
                }
            });
        }
        Some(picture.into())
    }

    /// Adds a requester to the load of `request`, which starts if it is the first.
    pub(crate) fn join(
        &self,
        request: ImageRequest,
        priority: ImagePriority,
        callback: Option<Callback>,
    ) -> Rc<Requester> {
        let id = request.id();
        let requester = Rc::new(Requester {
            request: id.clone(),
            priority: Cell::new(priority),
            arrival: Ticket::next(),
            on_progress: RefCell::default(),
            callback: RefCell::new(callback),
        });
        if !self.by_request.borrow().contains_key(&id) {
            self.begin(RegionBatch::single(request), priority);
        }
        if let Some(load) = self.by_request.borrow_mut().get_mut(&id) {
            load.requesters.insert(requester.place(), requester.clone());
        }
        self.reconsider(&id);
        requester
    }

    /// Starts those of the `requests` that have no load yet, in as few batches as possible. The caller must join each
    /// at once.
    pub(crate) fn begin_together(&self, requests: &[ImageRequest], priority: ImagePriority) {
        let mut seen = FxHashSet::default();
        let is_new = |request: &&ImageRequest| {
            !self.by_request.borrow().contains_key(&request.id()) && seen.insert(request.id())
        };
        let batches = RegionBatch::gather(requests.iter().filter(is_new).cloned(), &self.context.cache);
        batches.into_iter().for_each(|batch| self.begin(batch, priority));
    }

    fn begin(&self, batch: RegionBatch, priority: ImagePriority) {
        let (job, mut loads) = (self.start_job(&batch, priority), self.by_request.borrow_mut());
        if loads.is_empty() {
            self.keep_alive.set(Some(Source::new().start(|| {})));
        }
        loads.extend(batch.requests.into_iter().map(|request| (request.id(), Load::new(request, job.clone()))));
    }

    pub(crate) fn set_priority(&self, requester: &Requester, priority: ImagePriority) {
        let old_place = requester.place();
        if requester.priority.replace(priority) == priority {
            return;
        }
        if let Some(load) = self.by_request.borrow_mut().get_mut(&requester.request)
            && let Some(requester) = load.requesters.remove(&old_place)
        {
            load.requesters.insert(requester.place(), requester);
        }
        self.reconsider(&requester.request);
    }

    pub(crate) fn leave(&self, requester: &Requester) {
        let _callback = requester.callback.take();
        drop(requester.on_progress.take());
        if let Some(load) = self.by_request.borrow_mut().get_mut(&requester.request) {
            load.requesters.remove(&requester.place());
        }
        self.reconsider(&requester.request);
    }

    pub(crate) fn invalidate(&self, source: &SourceId) {
        // Cancelling comes first, or an old job could put its download back.
        self.by_request.borrow().iter().filter(|(id, _)| id.source == *source).for_each(|(_, load)| load.job.cancel());
        self.context.cache.remove_source(source);
        self.context.forget_on_disk(source);
        let (mut loads, mut outdated) = (self.by_request.borrow_mut(), Vec::new());
        let requests = loads.values().filter(|load| load.request.source.id == *source).map(|load| load.request.clone());
        for batch in RegionBatch::gather(requests, &self.context.cache) {
            let priority = batch.requests.iter().filter_map(|request| loads.get(&request.id())?.priority()).min();
            let job = self.start_job(&batch, priority.unwrap_or(ImagePriority::Prefetch));
            for request in &batch.requests {
                let load = loads.get_mut(&request.id());
                outdated.extend(load.map(|load| (mem::replace(&mut load.job, job.clone()), load.install.take())));
            }
        }
        drop(loads);
        self.freshness.announce(|id| id == source);
    }

    fn handle(&self) -> LoadsHandle {
        LoadsHandle { serial: self.serial, run_loop: self.context.run_loop.clone() }
    }

    fn start_job(&self, batch: &RegionBatch, priority: ImagePriority) -> Rc<JobHandle> {
        let (handle, cache, source) = (self.handle(), self.context.cache.clone(), batch.whole.source.id.clone());
        let targets: Vec<_> = batch.requests.iter().map(|request| request.target).collect();
        let report = move |ticket, event| {
            let ids: Vec<_> = targets.iter().map(|&target| RequestId { source: source.clone(), target }).collect();
            match event {
                JobEvent::Progress => handle.post(move |this| this.report_progress(&ids, ticket)),
                JobEvent::Finished(outcome) => {
                    let outcomes = ids.into_iter().zip(region_batch::divide(outcome, &targets, &cache));
                    handle.post(move |this| outcomes.for_each(|(id, outcome)| this.queue_install(id, ticket, outcome)));
                }
            }
        };
        Rc::new(JobHandle::start(self.context.clone(), batch.whole.clone(), priority, Box::new(report)))
    }

    fn report_progress(&self, ids: &[RequestId], ticket: Ticket) {
        let loads = self.by_request.borrow();
        let sharing = || ids.iter().filter_map(|id| loads.get(id)).filter(|load| load.job.ticket() == ticket);
        let Some(progress) = sharing().find_map(|load| load.job.take_progress()) else { return };
        let requesters: Vec<_> = sharing().flat_map(|load| load.requesters.values().map(Rc::downgrade)).collect();
        drop(loads);
        for handler in requesters.iter().filter_map(|requester| requester.upgrade()?.on_progress.borrow().clone()) {
            handler(progress);
        }
    }

    /// Gives a job the priority of its most urgent requester, or ends it if it has none.
    fn reconsider(&self, id: &RequestId) {
        let loads = self.by_request.borrow();
        if let Some(load) = loads.get(id)
            && let Some(mut priority) = load.priority()
        {
            if Rc::strong_count(&load.job) > 1 {
                let sharing = loads.values().filter(|other| Rc::ptr_eq(&other.job, &load.job));
                priority = sharing.filter_map(Load::priority).fold(priority, Ord::min);
            }
            return load.job.set_priority(priority);
        }
        drop(loads);
        self.remove(id);
    }

    fn remove(&self, id: &RequestId) -> Option<Load> {
        let mut loads = self.by_request.borrow_mut();
        let load = loads.remove(id);
        if loads.is_empty() && self.keep_alive.take().is_some() {
            // An install comes just before the sleep, and a run notices an empty mode only after it.
            self.context.run_loop.wake_up();
        }
        load
    }

    fn queue_install(self: &Rc<Self>, id: RequestId, ticket: Ticket, outcome: Outcome) {
        let mut loads = self.by_request.borrow_mut();
        let Some(load) = loads.get_mut(&id).filter(|load| load.job.ticket() == ticket && load.install.is_none()) else {
            return;
        };
        // With installs held back, prefetched pictures would pile up, only to evict each other afterwards.
        let usage = self.context.cache.usage();
        if usage.waiting > usage.budget && load.requesters.values().all(|each| each.callback.borrow().is_none()) {
            drop(loads);
            self.remove(&id);
            return;
        }
        let this = Rc::downgrade(self);
        load.install = Some(self.slicer.push(move || {
            if let Some(this) = this.upgrade() {
                this.install(id, outcome);
            }
        }));
    }

    fn install(&self, id: RequestId, outcome: Outcome) {
        let Some(load) = self.remove(&id) else { return };
        self.installs.update(|count| count + 1);
        let result = match outcome {
            Ok((picture, waiting)) => {
                drop(waiting);
                self.context.cache.insert(&id.source, picture.clone());
                Ok(ImagePart::from(picture))
            }
            Err(kind) => Err(ImageError::new(id.source.key.to_string(), kind)),
        };
        // Each callback is taken only when its turn comes, since an earlier one may cancel it.
        for callback in load.requesters.values().filter_map(|requester| requester.callback.take()) {
            callback(result.clone());
        }
    }

    fn revalidate(&self, hits: Hits) {
        let handle = self.handle();
        self.context.revalidate(hits, move |changed| {
            handle.post(move |this| this.freshness.announce(|source| changed.contains(source)));
        });
    }
}

impl Drop for Loads {
    fn drop(&mut self) {
        self.context.close();
    }
}
