//! What workers do for one request: ask its provider, then decode the answer.

use std::any::Any;
use std::borrow::Cow;
use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use rondo_loop::{Handle, RunLoop};
use rustc_hash::FxHashSet;

use crate::cancellation::Cancellation;
use crate::decode;
use crate::error::ImageErrorKind;
use crate::freshness::Hits;
use crate::memory::{Claim, Memory, Picture};
use crate::pool::{ImagePriority, Pool, Ticket};
use crate::provider::{Content, ImageData, ImageDelivery, ImagePace, ImageProgress};
use crate::right_of_way::RightOfWay;
use crate::source::{ImageRequest, SourceId};

/// As many as a browser opens connections to one host.
const SLOW_THREADS: usize = 6;

/// A picture with its share of the budget until it is installed, or the reason why there is none.
pub(crate) type Outcome = Result<(Picture, Claim), ImageErrorKind>;

/// What all the jobs of one loader share.
pub(crate) struct Workshop {
    workers: Arc<Pool>,
    slow_threads: Arc<Pool>,
    pub(crate) memory: Arc<Memory>,
    pub(crate) right_of_way: RightOfWay,
    pub(crate) home: Handle,
}

impl Workshop {
    /// A workshop that reports to this thread's loop.
    pub(crate) fn new(workers: Arc<Pool>, budget: usize) -> Arc<Self> {
        let slow_threads = Pool::new(SLOW_THREADS, || thread::Builder::new().name("rondo-downloads".into()));
        Arc::new(Self {
            workers,
            slow_threads,
            memory: Memory::new(budget),
            right_of_way: RightOfWay::default(),
            home: RunLoop::current().handle(),
        })
    }

    pub(crate) fn close(&self) {
        self.workers.close();
        self.slow_threads.close();
    }

    /// Queues `step`, and holds the virtual clock until it is over.
    fn submit(
        &self,
        pace: ImagePace,
        ticket: Ticket,
        step: impl FnOnce() + Send + 'static,
    ) -> Result<(), ImageErrorKind> {
        let hold = self.home.hold_clock();
        let work = move || {
            step();
            drop(hold);
        };
        let pool = match pace {
            ImagePace::Quick => &self.workers,
            ImagePace::Slow => &self.slow_threads,
        };
        pool.submit(ticket, work).map_err(|error| ImageErrorKind::NoWorker(error.into()))
    }

    /// Drops from the cache those of these pictures whose stamp has changed, and reports their sources, if any.
    pub(crate) fn revalidate(self: &Arc<Self>, hits: Hits, report: impl FnOnce(FxHashSet<SourceId>) + Send + 'static) {
        let (workshop, ticket) = (self.clone(), Ticket::next());
        let step = move || {
            workshop.workers.revoke(ticket);
            let mut changed = FxHashSet::default();
            for (request, stamp_at_hit) in hits {
                let stamp = request.source.provider.stamp();
                if stamp != Some(stamp_at_hit) {
                    workshop.memory.validate(&request.id(), stamp);
                    changed.insert(request.source.id);
                }
            }
            if !changed.is_empty() {
                report(changed);
            }
        };
        self.workers.admit(ticket, ImagePriority::Ahead(0));
        if self.submit(ImagePace::Quick, ticket, step).is_err() {
            self.workers.revoke(ticket);
        }
    }
}

/// What a job tells its loader.
pub(crate) enum News {
    /// [`JobHandle::take_progress`] has something new.
    Progress,
    /// Only the first of these counts.
    Finished(Outcome),
}

/// Hears a job's news, on any thread.
type Report = Box<dyn Fn(Ticket, News) + Send + Sync>;

/// The loader's grip on a job. Dropping it cancels the job.
pub(crate) struct JobHandle(Arc<Job>);

impl JobHandle {
    pub(crate) fn start(
        workshop: Arc<Workshop>,
        request: ImageRequest,
        priority: ImagePriority,
        report: Report,
    ) -> Self {
        let (ticket, cancellation) = (Ticket::next(), Cancellation::new(workshop.right_of_way.clone()));
        let job = Arc::new(Job { workshop, request, ticket, cancellation, progress: Mutex::default(), report });
        job.pools().for_each(|pool| pool.admit(ticket, priority));
        job.queue(ImagePace::Quick, Job::look_up);
        Self(job)
    }

    pub(crate) fn request(&self) -> &ImageRequest {
        &self.0.request
    }

    pub(crate) fn ticket(&self) -> Ticket {
        self.0.ticket
    }

    pub(crate) fn set_priority(&self, priority: ImagePriority) {
        self.0.pools().for_each(|pool| pool.set_priority(self.0.ticket, priority));
    }

    pub(crate) fn take_progress(&self) -> Option<ImageProgress> {
        self.0.progress.lock().take()
    }

    /// Stops the job without dropping anything of its provider's.
    pub(crate) fn cancel(&self) {
        self.0.cancellation.cancel();
    }
}

impl Drop for JobHandle {
    fn drop(&mut self) {
        self.cancel();
        self.0.pools().for_each(|pool| pool.revoke(self.0.ticket));
        self.0.workshop.memory.wake_waiter();
    }
}

struct Job {
    workshop: Arc<Workshop>,
    request: ImageRequest,
    ticket: Ticket,
    cancellation: Cancellation,
    /// The latest report, until the loader takes it.
    progress: Mutex<Option<ImageProgress>>,
    report: Report,
}

impl Job {
    fn pools(&self) -> impl Iterator<Item = &Pool> {
        [&*self.workshop.workers, &*self.workshop.slow_threads].into_iter()
    }

    fn queue(self: &Arc<Self>, pace: ImagePace, step: impl FnOnce(&Arc<Self>) + Send + 'static) {
        let job = self.clone();
        let guarded = move || {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| step(&job))) {
                job.finish(Err(ImageErrorKind::Panicked(message(&*panic))));
            }
        };
        if let Err(error) = self.workshop.submit(pace, self.ticket, guarded) {
            self.finish(Err(error));
        }
    }

    /// Uses what is in memory if it is up to date, and otherwise turns to the provider.
    fn look_up(self: &Arc<Self>) {
        let (source, memory) = (&self.request.source, &self.workshop.memory);
        let stamp = source.provider.stamp();
        if let Some(picture) = memory.validate(&self.request.id(), stamp) {
            self.finish(Ok(picture));
        } else if let Some(file) = memory.original(&source.id, stamp) {
            self.finish(self.decode(ImageData::from_bytes(file), stamp));
        } else if source.provider.pace() == ImagePace::Slow {
            self.queue(ImagePace::Slow, move |job| job.fetch(stamp));
        } else {
            self.fetch(stamp);
        }
    }

    /// Neither a thread nor the clock is held while a provider keeps the delivery for later.
    fn fetch(self: &Arc<Self>, stamp: Option<u64>) {
        let job = self.clone();
        let on_progress = move |progress| {
            if job.progress.lock().replace(progress).is_none() {
                (job.report)(job.ticket, News::Progress);
            }
        };
        let job = self.clone();
        let on_answer = move |answer| match answer {
            Ok(data) => job.queue(ImagePace::Quick, move |job| job.finish(job.decode(data, stamp))),
            Err(error) => job.finish(Err(error)),
        };
        let delivery = ImageDelivery::new(self.request.target, self.cancellation.clone(), on_progress, on_answer);
        self.request.source.provider.provide(delivery);
    }

    fn decode(&self, data: ImageData, stamp: Option<u64>) -> Result<Picture, ImageErrorKind> {
        let (memory, target, cancellation) = (&self.workshop.memory, self.request.target, &self.cancellation);
        let mut claim = None;
        let mut reserve = |bytes| {
            // The earlier claim goes first, or this decode could wait for itself.
            drop(claim.take());
            claim = memory.reserve(bytes, cancellation);
            cancellation.check()
        };
        let bitmap = match data.0 {
            Content::Encoded(reader) => decode::decode(reader, target, cancellation, &mut reserve)?,
            Content::Original(file) => {
                let bitmap = decode::decode(Box::new(Cursor::new(file.clone())), target, cancellation, &mut reserve)?;
                drop(claim);
                // Only now, so that an error page or half a file is asked for again.
                memory.keep_original(&self.request.source.id, file, stamp, cancellation);
                bitmap
            }
            Content::Pixels(bitmap) => decode::resize(Cow::Owned(bitmap), target, &mut reserve)?,
        };
        log::trace!("decoded {:?} of {:?}", self.request.source, bitmap.source_size);
        Ok(Picture { bitmap: Arc::new(bitmap.bitmap), stamp })
    }

    fn finish(&self, result: Result<Picture, ImageErrorKind>) {
        if !self.cancellation.is_cancelled() {
            let with_claim = |picture| {
                let claim = self.workshop.memory.hold(&picture);
                (picture, claim)
            };
            (self.report)(self.ticket, News::Finished(result.map(with_claim)));
        }
    }
}

fn message(panic: &(dyn Any + Send)) -> String {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned()
}
