//! What workers do for one request: ask its provider, then decode the answer.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rondo_loop::Handle;

use super::cancellation::Cancellation;
use super::decode;
use super::error::ImageErrorKind;
use super::memory::{Claim, Memory, Picture};
use super::pool::{Pool, Priority, Ticket};
use super::provider::{Content, ImageData, ImageDelivery};
use super::source::ImageRequest;

/// A picture with its share of the budget until it is installed, or the reason why there is none.
pub(super) type Outcome = Result<(Picture, Claim), ImageErrorKind>;

/// What all the jobs of one loader share.
pub(super) struct Workshop {
    pub(super) pool: Arc<Pool>,
    pub(super) memory: Arc<Memory>,
    pub(super) home: Handle,
}

impl Workshop {
    /// Queues `step`, and holds the virtual clock until it is over.
    fn submit(&self, ticket: Ticket, step: impl FnOnce() + Send + 'static) -> Result<(), ImageErrorKind> {
        let hold = self.home.hold_clock();
        let work = move || {
            step();
            drop(hold);
        };
        self.pool.submit(ticket, work).map_err(|error| ImageErrorKind::NoWorker(error.into()))
    }

    /// Drops from the cache those of these pictures whose provider's stamp has changed.
    pub(super) fn revalidate(self: &Arc<Self>, requests: impl IntoIterator<Item = ImageRequest> + Send + 'static) {
        let (workshop, ticket) = (self.clone(), self.pool.issue(Priority::Ahead(0)));
        let step = move || {
            workshop.pool.revoke(ticket);
            for request in requests {
                workshop.memory.validate(&request.id(), request.source.provider.stamp());
            }
        };
        if self.submit(ticket, step).is_err() {
            self.pool.revoke(ticket);
        }
    }
}

/// Hears of a job's outcome, on any thread. Only the first call for a ticket counts.
type Report = Box<dyn Fn(Ticket, Outcome) + Send + Sync>;

/// The loader's grip on a job. Dropping it cancels the job.
pub(super) struct JobHandle(Arc<Job>);

impl JobHandle {
    pub(super) fn start(workshop: Arc<Workshop>, request: ImageRequest, priority: Priority, report: Report) -> Self {
        let ticket = workshop.pool.issue(priority);
        let job = Arc::new(Job { workshop, request, ticket, cancellation: Cancellation::default(), report });
        job.queue(Job::fetch);
        Self(job)
    }

    pub(super) fn request(&self) -> &ImageRequest {
        &self.0.request
    }

    pub(super) fn ticket(&self) -> Ticket {
        self.0.ticket
    }

    pub(super) fn set_priority(&self, priority: Priority) {
        self.0.workshop.pool.set_priority(self.0.ticket, priority);
    }
}

impl Drop for JobHandle {
    fn drop(&mut self) {
        self.0.cancellation.cancel();
        self.0.workshop.pool.revoke(self.0.ticket);
        self.0.workshop.memory.wake_waiter();
    }
}

struct Job {
    workshop: Arc<Workshop>,
    request: ImageRequest,
    ticket: Ticket,
    cancellation: Cancellation,
    report: Report,
}

impl Job {
    fn queue(self: &Arc<Self>, step: impl FnOnce(&Arc<Self>) + Send + 'static) {
        let job = self.clone();
        let guarded = move || {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| step(&job))) {
                job.finish(Err(ImageErrorKind::Panicked(message(&*panic))));
            }
        };
        if let Err(error) = self.workshop.submit(self.ticket, guarded) {
            self.finish(Err(error));
        }
    }

    /// Neither a worker nor the clock is held while a provider keeps the delivery for later.
    fn fetch(self: &Arc<Self>) {
        let provider = &self.request.source.provider;
        let stamp = provider.stamp();
        if let Some(picture) = self.workshop.memory.validate(&self.request.id(), stamp) {
            return self.finish(Ok(picture));
        }
        let job = self.clone();
        provider.provide(ImageDelivery::new(
            self.request.target,
            self.cancellation.clone(),
            move |answer| match answer {
                Ok(data) => job.queue(move |job| job.finish(job.decode(data, stamp))),
                Err(error) => job.finish(Err(error)),
            },
        ));
    }

    fn decode(&self, data: ImageData, stamp: Option<u64>) -> Result<Picture, ImageErrorKind> {
        let mut claim = None;
        let mut reserve = |bytes| {
            // The earlier claim goes first, or this decode could wait for itself.
            drop(claim.take());
            claim = self.workshop.memory.reserve(bytes, &self.cancellation);
            self.cancellation.check()
        };
        let bitmap = match data.0 {
            Content::Encoded(reader) => decode::decode(reader, self.request.target, &self.cancellation, &mut reserve)?,
            Content::Pixels(bitmap) => decode::resize(bitmap, self.request.target, &mut reserve)?,
        };
        Ok(Picture { bitmap: Arc::new(bitmap), stamp })
    }

    fn finish(&self, result: Result<Picture, ImageErrorKind>) {
        if !self.cancellation.is_cancelled() {
            let with_claim = |picture| {
                let claim = self.workshop.memory.hold(&picture);
                (picture, claim)
            };
            (self.report)(self.ticket, result.map(with_claim));
        }
    }
}

fn message(panic: &(dyn Any + Send)) -> String {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned()
}
