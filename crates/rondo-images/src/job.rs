//! What workers do for one request: look in the caches, ask the provider, and decode the answer.

use std::borrow::Cow;
use std::io::Cursor;
use std::sync::Arc;
#[cfg(feature = "http")]
use std::time::Duration;

use parking_lot::Mutex;
use rondo_loop::{PoolJob, StallMeter};

use crate::bitmap::Motion;
use crate::cache::Waiting;
use crate::cancellation::Cancellation;
use crate::context::LoaderContext;
use crate::decode::{self, DecodeHints, DecodedImage, ReadSeek};
use crate::disk_cache::Thumbnail;
use crate::error::ImageErrorKind;
use crate::fetch::{FetchClient, Sharing, Subscription};
use crate::metered_reader::MeteredReader;
use crate::picture::{Origin, Picture};
use crate::priority::{ImagePriority, Rank, Ticket};
use crate::provider::{Answer, Content, ImageDelivery, ImagePace, ImageProgress, Recipient};
use crate::source::ImageRequest;
use crate::target::{ContentMode, Fidelity, Target};

/// A picture with its share of the budget until it is installed, or the reason why there is none.
pub(crate) type Outcome = Result<(Picture, Waiting), ImageErrorKind>;

/// What a job tells its loader.
pub(crate) enum JobEvent {
    /// [`JobHandle::take_progress`] has something new.
    Progress,
    /// Only the first of these counts.
    Finished(Outcome),
}

/// Receives a job's events, on any thread.
type Report = Box<dyn Fn(Ticket, JobEvent) + Send + Sync>;

/// The loader's handle of a job. Dropping it cancels the job.
pub(crate) struct JobHandle(Arc<Job>);

impl JobHandle {
    pub(crate) fn start(
        context: Arc<LoaderContext>,
        request: ImageRequest,
        priority: ImagePriority,
        report: Report,
    ) -> Self {
        let (ticket, cancellation) = (Ticket::next(), Cancellation::new(context.pending_frame.clone()));
        let subscriptions = Vec::from_iter(context.fetches.keep(&request.source.id, priority));
        let state = Mutex::new(State {
            priority,
            subscriptions,
            stamp: None,
            origin: Origin::Source,
            thumbnail: None,
            progress: None,
        });
        let place = context.workers.job(priority.into());
        let job = Arc::new(Job { context, request, ticket, place, cancellation, state, report });
        job.queue(Job::look_up);
        Self(job)
    }

    pub(crate) fn ticket(&self) -> Ticket {
        self.0.ticket
    }

    pub(crate) fn set_priority(&self, priority: ImagePriority) {
        self.0.place.set_priority(priority.into());
        let mut state = self.0.state.lock();
        state.priority = priority;
        state.subscriptions.iter().for_each(|subscription| subscription.set_priority(priority));
    }

    pub(crate) fn take_progress(&self) -> Option<ImageProgress> {
        self.0.state.lock().progress.take()
    }

    /// Stops the job without dropping anything of its provider's.
    pub(crate) fn cancel(&self) {
        self.0.cancellation.cancel();
        let _subscriptions = std::mem::take(&mut self.0.state.lock().subscriptions);
    }
}

impl Drop for JobHandle {
    fn drop(&mut self) {
        self.cancel();
        self.0.place.cancel();
    }
}

struct Job {
    context: Arc<LoaderContext>,
    request: ImageRequest,
    ticket: Ticket,
    /// Its place in the queue, which it keeps through all its steps.
    place: PoolJob<Rank>,
    cancellation: Cancellation,
    state: Mutex<State>,
    report: Report,
}

struct State {
    priority: ImagePriority,
    subscriptions: Vec<Subscription>,
    stamp: Option<u64>,
    origin: Origin,
    /// Where on disk the result of a decode belongs.
    thumbnail: Option<Thumbnail>,
    /// The latest report, until the loader takes it.
    progress: Option<ImageProgress>,
}

impl Job {
    fn queue(self: &Arc<Self>, step: impl FnOnce(&Arc<Self>) + Send + 'static) {
        let job = self.clone();
        let guarded = move || {
            let step = || {
                step(&job);
                Ok(())
            };
            if let Err(panic) = ImageErrorKind::catch_panic(step) {
                job.finish(Err(panic));
            }
        };
        if let Err(error) = self.place.post(guarded) {
            self.finish(Err(ImageErrorKind::NoWorker(error.into())));
        }
    }

    /// Uses what is in memory or on disk if it is up to date, and otherwise turns to the provider.
    fn look_up(self: &Arc<Self>) {
        let (source, id, cache) = (&self.request.source, self.request.id(), &self.context.cache);
        let stamp = StallMeter::current().waiting(|| source.provider.stamp());
        self.state.lock().stamp = stamp;
        cache.validate(&source.id, stamp);
        if let Some(picture) = cache.get(&id).or_else(|| self.read_thumbnail(stamp)) {
            self.finish(Ok(picture));
        } else if let Some(larger) = cache.reducible(&id) {
            self.finish(self.reduce(&larger));
        } else if let Some(file) = cache.original(&source.id) {
            self.finish_with(Content::Original(file));
        } else if source.provider.pace() == ImagePace::Slow {
            self.fetch(Sharing::Shared);
        } else {
            // Neither a thread nor the clock is held while a provider keeps the delivery for later.
            let disk_entries = self.context.disk_entries(&self.request.source.id, &self.cancellation);
            source.provider.provide(ImageDelivery::new(
                id.target,
                self.cancellation.clone(),
                disk_entries,
                self.clone(),
            ));
        }
    }

    fn read_thumbnail(&self, stamp: Option<u64>) -> Option<Picture> {
        // Regions would crowd out the thumbnails.
        let disk_entries = self
            .request
            .region()
            .is_none()
            .then(|| self.context.disk_entries(&self.request.source.id, &self.cancellation))??;
        let meter = StallMeter::current();
        let fingerprint = meter.waiting(|| self.request.source.provider.fingerprint())?;
        let thumbnail = Thumbnail::new(disk_entries, fingerprint, self.request.target);
        let picture = meter.waiting(|| thumbnail.read(&self.request.source.id.key.to_string(), stamp));
        self.state.lock().thumbnail = Some(thumbnail);
        picture
    }

    /// Writes nothing if the source changed during the decode, which may then have read some of each version.
    fn write_thumbnail(&self, picture: &Picture) {
        let Some(thumbnail) = self.state.lock().thumbnail.take() else { return };
        let provider = &self.request.source.provider;
        let (fingerprint, stamp) = StallMeter::current().waiting(|| (provider.fingerprint(), provider.stamp()));
        if fingerprint.as_ref() == Some(&thumbnail.fingerprint) && stamp == picture.stamp {
            thumbnail.write(picture);
        }
    }

    fn finish_with(&self, content: Content) {
        let (source, result) = (&self.request.source, self.decode(content));
        match &result {
            _ if self.cancellation.is_cancelled() => {}
            Ok(picture) => self.write_thumbnail(picture),
            // An error page or half a file must not be served again for as long as its server said.
            Err(error) if error.is_bad_content() && source.provider.pace() == ImagePace::Slow => {
                self.context.forget_on_disk(&source.id);
            }
            Err(_) => {}
        }
        self.finish(result);
    }

    fn fetch(self: &Arc<Self>, sharing: Sharing) {
        let state = self.state.lock();
        let (stamp, priority) = (state.stamp, state.priority);
        drop(state);
        let subscription = self.context.fetches.join(
            &self.request,
            stamp,
            (priority, self.ticket),
            self.clone(),
            sharing,
            self.context.disk_cache(),
        );
        let mut state = self.state.lock();
        let _earlier = std::mem::take(&mut state.subscriptions);
        if !self.cancellation.is_cancelled() {
            subscription.set_priority(state.priority);
            state.subscriptions.push(subscription);
        }
        drop(state);
    }

    fn decode(&self, content: Content) -> Result<Picture, ImageErrorKind> {
        let (target, cancellation) = (self.request.target, &self.cancellation);
        let decode =
            |reader: Box<dyn ReadSeek>| decode::decode(reader, target, self.hints(), cancellation, &mut self.reserve());
        let DecodedImage { bitmap, source_size } = match content {
            Content::Encoded(reader) => decode(Box::new(MeteredReader::new(reader)))?,
            Content::Original(file) => {
                let scaled = decode(Box::new(Cursor::new(file.clone())))?;
                // The file is kept only after it has decoded, so that an error page or half a file is fetched again.
                let stamp = self.state.lock().stamp;
                self.context.cache.keep_original(&self.request.source.id, file, stamp, cancellation);
                scaled
            }
            Content::Pixels(bitmap) => decode::resize(Cow::Owned(bitmap), target, &mut self.reserve())?,
        };
        if bitmap.motion() == Motion::Unknown {
            bitmap.set_motion(Motion::Still);
        }
        let State { stamp, origin, .. } = *self.state.lock();
        Ok(Picture { bitmap: Arc::new(bitmap), stamp, target, source_size, origin })
    }

    /// Hints are kept for a viewer, which asks for a picture that fits and then for regions. They are of no use if the
    /// provider chooses its file by the size.
    fn hints(&self) -> Option<DecodeHints> {
        let (State { stamp, origin, .. }, target) = (&*self.state.lock(), self.request.target);
        let is_viewed = target.region.is_some() || target.mode == ContentMode::Fit;
        (is_viewed && *origin == Origin::Source).then(|| self.context.cache.hints(&self.request.source.id, *stamp))
    }

    fn reduce(&self, larger: &Picture) -> Result<Picture, ImageErrorKind> {
        let target = self.request.target;
        let middle = Target::new(larger.cut(target).output, ContentMode::Fill, Fidelity::Exact);
        let bitmap = Arc::new(decode::resize(Cow::Borrowed(&larger.bitmap), middle, &mut self.reserve())?.bitmap);
        bitmap.set_motion(larger.bitmap.motion());
        Ok(Picture { bitmap, target, origin: Origin::Reduction, ..*larger })
    }

    fn reserve(&self) -> impl FnMut(usize) -> Result<(), ImageErrorKind> {
        self.context.allowance.reserver(&self.cancellation)
    }

    fn finish(&self, result: Result<Picture, ImageErrorKind>) {
        if !self.cancellation.is_cancelled() {
            let with_share = |picture| {
                let waiting = self.context.cache.hold(&picture);
                (picture, waiting)
            };
            (self.report)(self.ticket, JobEvent::Finished(result.map(with_share)));
        }
    }
}

impl Recipient for Job {
    fn progress(&self, progress: ImageProgress) {
        let is_first = self.state.lock().progress.replace(progress).is_none();
        if is_first {
            (self.report)(self.ticket, JobEvent::Progress);
        }
    }

    fn size_matters(&self) {
        self.state.lock().origin = Origin::SizedSource;
    }

    fn answer(self: Arc<Self>, answer: Answer) {
        match answer {
            Ok(data) => self.queue(move |job| job.finish_with(data.0)),
            Err(error) => self.finish(Err(error)),
        }
    }

    #[cfg(feature = "http")]
    fn run_after(self: Arc<Self>, wait: Duration, step: Box<dyn FnOnce() + Send>) {
        // A step that cannot be queued drops its delivery, which fails the load.
        _ = self.place.post_after(wait, || StallMeter::current().waiting(step));
    }
}

impl FetchClient for Job {
    fn fetch_alone(self: Arc<Self>) {
        self.fetch(Sharing::Alone);
    }
}
