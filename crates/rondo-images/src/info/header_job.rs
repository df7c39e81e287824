//! What workers do to read the headers of some sources.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use rondo_loop::{PoolJob, Sender, StallMeter};
use rustc_hash::FxHashMap;

use super::image_info::ImageInfo;
use crate::cancellation::Cancellation;
use crate::context::LoaderContext;
use crate::error::{ImageError, ImageErrorKind};
use crate::fetch::{FetchClient, Sharing, Subscription};
use crate::priority::{ImagePriority, Rank, Ticket};
use crate::provider::{Answer, Content, ImageData, ImageDelivery, ImagePace, ImageProgress, Recipient};
use crate::source::{ImageRequest, ImageSource};

pub(super) type Infos = Vec<Result<ImageInfo, ImageError>>;

/// A worker takes so many sources at a time, and then lets other work have its turn.
const BATCH: usize = 8;
/// A layout is probably waiting for the headers.
const PRIORITY: ImagePriority = ImagePriority::Visible;

pub(super) struct HeaderJob {
    context: Arc<LoaderContext>,
    sources: Vec<ImageSource>,
    cancellation: Cancellation,
    /// The first source that no worker has taken.
    next: AtomicUsize,
    state: Mutex<State>,
    report: Sender<Infos>,
}

struct State {
    results: Vec<Option<Result<ImageInfo, ImageError>>>,
    missing: usize,
    /// The places of the steps that have not begun.
    queued: FxHashMap<Ticket, Arc<PoolJob<Rank>>>,
    /// The downloads under way, by the index of their source.
    subscriptions: FxHashMap<usize, Subscription>,
}

impl HeaderJob {
    pub(super) fn start(context: Arc<LoaderContext>, sources: Vec<ImageSource>, report: Sender<Infos>) -> Arc<Self> {
        let (count, cancellation) = (sources.len(), Cancellation::new(context.pending_frame.clone()));
        let state = State {
            results: vec![None; count],
            missing: count,
            queued: FxHashMap::default(),
            subscriptions: FxHashMap::default(),
        };
        let this =
            Arc::new(Self { context, sources, cancellation, next: AtomicUsize::new(0), state: state.into(), report });
        if count == 0 {
            this.report.send(Vec::new()).ok();
        }
        (0..this.context.workers.max_workers().min(count.div_ceil(BATCH))).for_each(|_| this.queue_batch());
        this
    }

    pub(super) fn cancel(&self) {
        self.cancellation.cancel();
        let mut state = self.state.lock();
        let (queued, _subscriptions) = (std::mem::take(&mut state.queued), std::mem::take(&mut state.subscriptions));
        drop(state);
        queued.values().for_each(|place| place.cancel());
    }

    fn queue_batch(self: &Arc<Self>) {
        let take = |this: &Self, count: usize| {
            let first = this.next.fetch_add(count, Ordering::Relaxed);
            first..this.sources.len().min(first + count)
        };
        let queued = self.queue(None, move |this| {
            take(this, BATCH).take_while(|_| !this.cancellation.is_cancelled()).for_each(|index| this.ask(index));
            if this.next.load(Ordering::Relaxed) < this.sources.len() {
                this.queue_batch();
            }
        });
        if let Err(error) = queued {
            take(self, self.sources.len()).for_each(|index| self.record(index, Err(error.clone())));
        }
    }

    /// Each step takes a new place in the queue, so that loads of the same priority are served in between.
    fn queue(
        self: &Arc<Self>,
        delay: Option<Duration>,
        step: impl FnOnce(&Arc<Self>) + Send + 'static,
    ) -> Result<(), ImageErrorKind> {
        let (this, ticket, place) = (self.clone(), Ticket::next(), Arc::new(self.context.workers.job(PRIORITY.into())));
        let mut state = self.state.lock();
        if self.cancellation.is_cancelled() {
            return Ok(());
        }
        state.queued.insert(ticket, place.clone());
        drop(state);
        let step = move || {
            this.state.lock().queued.remove(&ticket);
            step(&this);
        };
        let posted = if let Some(delay) = delay { place.post_after(delay, step) } else { place.post(step) };
        posted.map_err(|error| ImageErrorKind::NoWorker(error.into()))
    }

    fn ask(self: &Arc<Self>, index: usize) {
        let read = Arc::new(HeaderRead {
            job: self.clone(),
            index,
            stamp: Mutex::default(),
            early: Mutex::new(Early::Awaited),
        });
        let asked = ImageErrorKind::catch_panic(|| {
            read.ask();
            Ok(())
        });
        let early = std::mem::replace(&mut *read.early.lock(), Early::TooLate);
        match (asked, early) {
            (Err(panic), _) => self.record(index, Err(panic)),
            (Ok(()), Early::Given(answer)) => read.read(answer),
            (Ok(()), _) => {}
        }
    }

    /// Only the first result for a source counts.
    fn record(&self, index: usize, result: Result<ImageInfo, ImageErrorKind>) {
        let result = result.map_err(|kind| ImageError::new(self.sources[index].id.key.to_string(), kind));
        let mut state = self.state.lock();
        let _subscription = state.subscriptions.remove(&index);
        if let Some(slot @ None) = state.results.get_mut(index) {
            *slot = Some(result);
            state.missing -= 1;
            if state.missing == 0 {
                self.report.send(state.results.drain(..).flatten().collect()).ok();
            }
        }
        drop(state);
    }
}

/// The reading of one source's header.
struct HeaderRead {
    job: Arc<HeaderJob>,
    index: usize,
    /// That of a slow provider, before it was asked.
    stamp: Mutex<Option<u64>>,
    early: Mutex<Early>,
}

/// If a provider answers inside `provide`, the same worker reads the header straight away, without queueing a step.
enum Early {
    Awaited,
    Given(Answer),
    TooLate,
}

impl HeaderRead {
    fn source(&self) -> &ImageSource {
        &self.job.sources[self.index]
    }

    fn ask(self: &Arc<Self>) {
        let (source, HeaderJob { context, cancellation, .. }) = (self.source(), &*self.job);
        if source.provider.pace() == ImagePace::Quick {
            let delivery = ImageDelivery::new(
                ImageInfo::TARGET,
                cancellation.clone(),
                context.disk_entries(&source.id, cancellation),
                self.clone(),
            );
            return StallMeter::current().waiting(|| source.provider.provide(delivery));
        }
        let stamp = StallMeter::current().waiting(|| source.provider.stamp());
        *self.stamp.lock() = stamp;
        context.cache.validate(&source.id, stamp);
        match context.cache.original(&source.id) {
            Some(file) => self.clone().answer(Ok(ImageData::from_original(file))),
            None => self.fetch(Sharing::Shared),
        }
    }

    fn fetch(self: &Arc<Self>, sharing: Sharing) {
        let (job, stamp) = (&self.job, *self.stamp.lock());
        let request = ImageRequest { source: self.source().clone(), target: ImageInfo::TARGET };
        let subscription = job.context.fetches.join(
            &request,
            stamp,
            (PRIORITY, Ticket::next()),
            self.clone(),
            sharing,
            job.context.disk_cache(),
        );
        let mut state = job.state.lock();
        let is_wanted = !job.cancellation.is_cancelled() && matches!(state.results.get(self.index), Some(None));
        let _ended = if is_wanted { state.subscriptions.insert(self.index, subscription) } else { Some(subscription) };
        drop(state);
    }

    fn read(&self, answer: Answer) {
        let (source, HeaderJob { context, cancellation, .. }) = (self.source(), &*self.job);
        let is_slow = || source.provider.pace() == ImagePace::Slow;
        let result = ImageErrorKind::catch_panic(|| {
            let data = answer?;
            let original = if let Content::Original(file) = &data.0 { Some(file.clone()) } else { None };
            let info = ImageInfo::of(data, cancellation);
            match (&info, original) {
                // The picture is likely to be wanted next.
                (Ok(_), Some(file)) if is_slow() => {
                    context.cache.keep_original(&source.id, file, *self.stamp.lock(), cancellation)
                }
                (Err(error), _) if error.is_bad_content() && is_slow() && !cancellation.is_cancelled() => {
                    context.forget_on_disk(&source.id)
                }
                _ => {}
            }
            info
        });
        self.job.record(self.index, result);
    }
}

impl Recipient for HeaderRead {
    fn progress(&self, _: ImageProgress) {}

    fn size_matters(&self) {}

    fn answer(self: Arc<Self>, answer: Answer) {
        let mut early = self.early.lock();
        if matches!(*early, Early::Awaited) {
            return *early = Early::Given(answer);
        }
        drop(early);
        let this = self.clone();
        if let Err(error) = self.job.queue(None, move |_| this.read(answer)) {
            self.job.record(self.index, Err(error));
        }
    }

    #[cfg(feature = "http")]
    fn run_after(self: Arc<Self>, wait: Duration, step: Box<dyn FnOnce() + Send>) {
        // A step that cannot be queued drops its delivery, which fails this source.
        _ = self.job.queue(Some(wait), |_| StallMeter::current().waiting(step));
    }
}

impl FetchClient for HeaderRead {
    fn fetch_alone(self: Arc<Self>) {
        self.fetch(Sharing::Alone);
    }
}
