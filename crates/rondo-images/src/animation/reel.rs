//! The frames of one animation at one size, which workers keep a little ahead of whoever shows them.

use std::sync::{Arc, OnceLock, Weak};
#[cfg(feature = "http")]
use std::time::Duration;

use parking_lot::Mutex;
use rondo_loop::Signaller;

use super::footage::{Footage, Frame, Lookup};
use super::memory::FrameShare;
use super::projector::{Projector, Step};
use super::spool::Spool;
use crate::bitmap::{Bitmap, Motion};
use crate::cancellation::Cancellation;
use crate::disk_cache::Shelf;
use crate::error::ImageErrorKind;
use crate::fetch::{Interest, Member, Sharing};
use crate::pool::{ImagePriority, Rank, Ticket};
use crate::provider::{Answer, Content, ImageDelivery, ImagePace, ImageProgress, Recipient};
use crate::source::ImageRequest;
use crate::stall::Waits;
use crate::workshop::Workshop;

/// A frame's share of the records, so that tiny ones cannot pile up without bound.
const RECORDS: usize = 256;

/// Why a reel has no more frames to give.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    /// The picture is a still after all, or cannot be played.
    Unplayable,
    SourceChanged,
}

/// A downloaded file, and the provider's stamp for it.
#[derive(Clone)]
struct Original(Arc<[u8]>, Option<u64>);

/// Those who show the same picture at the same place in time share one. Dropping it ends its work.
pub(super) struct Reel {
    workshop: Arc<Workshop>,
    pub(super) request: ImageRequest,
    /// The picture that the loader gave for the request. Another content of the source has another.
    pub(super) still: Arc<Bitmap>,
    cancellation: Cancellation,
    first_wanted: usize,
    stamp: OnceLock<Option<u64>>,
    state: Mutex<State>,
}

struct State {
    footage: Footage,
    work: Work,
    original: Option<Original>,
    fetch: Option<Interest>,
    /// Set only while somebody waits for a frame, so that the others arrive without waking the loop.
    waiter: Option<Signaller>,
}

enum Work {
    Unopened,
    /// A provider or a worker has it.
    Busy,
    Resting(Projector),
    /// Every frame is in memory.
    Done,
    Stopped(Stop),
}

impl Reel {
    /// Nothing is read until it is [topped up](Self::top_up).
    pub(super) fn new(workshop: Arc<Workshop>, request: ImageRequest, still: Arc<Bitmap>, index: usize) -> Arc<Self> {
        let (footage, cancellation) = (Footage::starting_at(index), Cancellation::new(workshop.right_of_way.clone()));
        let state = Mutex::new(State { footage, work: Work::Unopened, original: None, fetch: None, waiter: None });
        Arc::new(Self { workshop, request, still, cancellation, first_wanted: index, stamp: OnceLock::new(), state })
    }

    /// Takes over the download of an earlier reel of the same source, which the cache may have dropped.
    pub(super) fn inherit(&self, earlier: &Self) {
        let original = earlier.state.lock().original.clone();
        self.state.lock().original = original;
    }

    pub(super) fn can_give(&self, index: usize) -> bool {
        let state = self.state.lock();
        !matches!(state.work, Work::Stopped(_)) && state.footage.admits(index)
    }

    /// If the frame is still to come, the signaller that `waiter` makes is told when there is news.
    pub(super) fn look_up(&self, index: usize, waiter: impl FnOnce() -> Signaller) -> Result<Lookup, Stop> {
        let mut state = self.state.lock();
        match (state.footage.look_up(index), &state.work) {
            (Lookup::Ready(frame), _) => Ok(Lookup::Ready(frame)),
            (_, Work::Stopped(stop)) => Err(*stop),
            (Lookup::Coming, _) => {
                state.waiter = Some(waiter());
                Ok(Lookup::Coming)
            }
            (other, _) => Ok(other),
        }
    }

    /// Lets go of the frames that have been shown, and has the next ones decoded.
    pub(super) fn top_up(self: &Arc<Self>) {
        let (usage, mut state) = (self.workshop.cache.usage(), self.state.lock());
        if matches!(state.work, Work::Done) && usage.frames > usage.budget {
            // The budget has shrunk. Those who show it will turn to another reel.
            state.footage = Footage::starting_at(usize::MAX);
        }
        state.footage.trim(usage);
        if state.footage.is_complete() && matches!(state.work, Work::Resting(_)) {
            let _projector = std::mem::replace(&mut state.work, Work::Done);
            drop(state);
        } else if state.footage.wants_more() {
            match std::mem::replace(&mut state.work, Work::Busy) {
                Work::Unopened => {
                    drop(state);
                    self.queue(Self::open);
                }
                Work::Resting(projector) => {
                    drop(state);
                    self.queue(|reel| reel.project(projector));
                }
                other => state.work = other,
            }
        }
    }

    /// Each step joins the end of the queue, so that animations take turns.
    fn queue(self: &Arc<Self>, step: impl FnOnce(Arc<Self>) -> Result<(), ImageErrorKind> + Send + 'static) {
        let (reel, workers, ticket) = (Arc::downgrade(self), self.workshop.workers.clone(), Ticket::next());
        let guarded = move || {
            workers.revoke(ticket);
            let Some(grip) = reel.upgrade() else { return };
            let result = ImageErrorKind::catch_panic(|| step(grip));
            if let (Err(error), Some(reel)) = (result, reel.upgrade()) {
                reel.fail(&error);
            }
        };
        self.workshop.workers.admit(ticket, Rank::Frame);
        if let Err(error) = self.workshop.workers.submit(ticket, &self.workshop.home, guarded) {
            self.workshop.workers.revoke(ticket);
            log::warn!("{}: {error}", self.request.source.id.key);
            self.stop(Stop::Unplayable);
        }
    }

    fn open(self: Arc<Self>) -> Result<(), ImageErrorKind> {
        let source = &self.request.source;
        let stamp = *self.stamp.get_or_init(|| Waits::current().during(|| source.provider.stamp()));
        let inherited = self.state.lock().original.take().filter(|original| original.1 == stamp);
        let order = Arc::new(Order(Arc::downgrade(&self)));
        if let Some(file) = inherited.map(|original| original.0).or_else(|| self.workshop.cache.original(&source.id)) {
            return self.thread(Content::Original(file));
        } else if source.provider.pace() == ImagePace::Slow {
            self.fetch(order, Sharing::Shared);
        } else {
            let (cancellation, shelf) = (self.cancellation.clone(), order.shelf(&self.cancellation));
            source.provider.provide(ImageDelivery::new(self.request.target, cancellation, shelf, order));
        }
        Ok(())
    }

    fn fetch(&self, order: Arc<Order>, sharing: Sharing) {
        // Every picture that a view still lacks is downloaded first.
        let (place, stamp) = ((ImagePriority::Ahead(u32::MAX), Ticket::next()), self.stamp.get().copied().flatten());
        let interest = self.workshop.fetches.join(&self.request, stamp, place, order, sharing);
        let _earlier = self.state.lock().fetch.replace(interest);
    }

    /// Puts the provider's answer into a projector.
    fn thread(self: Arc<Self>, content: Content) -> Result<(), ImageErrorKind> {
        let spool = match content {
            Content::Encoded(reader) => Spool::of_reader(reader)?,
            Content::Original(file) => {
                self.state.lock().original = Some(Original(file.clone(), self.stamp.get().copied().flatten()));
                Spool::of_bytes(file)
            }
            Content::Pixels(_) => {
                self.prove_still();
                return Ok(());
            }
        };
        let projector = Projector::new(spool, self.request.target, self.first_wanted, &self.workshop);
        self.project(projector)
    }

    fn project(self: Arc<Self>, mut projector: Projector) -> Result<(), ImageErrorKind> {
        let is_news = match projector.step(&self.workshop, &self.cancellation)? {
            Step::Frame { index, bitmap, delay, plays } => {
                let is_still = index == 0 && bitmap == *self.still;
                let bytes = RECORDS + if is_still { 0 } else { size_of_val(bitmap.pixels()) };
                let bitmap = if is_still { self.still.clone() } else { Arc::new(bitmap) };
                let share = FrameShare::new(&self.workshop.cache, bytes);
                self.state.lock().footage.add(Frame { index, bitmap, delay, plays }, share);
                true
            }
            Step::Skipped => false,
            Step::End { flaw: Some(flaw), .. } if self.has_source_changed() => return Err(flaw),
            Step::End { length: 0 | 1, .. } => {
                self.prove_still();
                return Ok(());
            }
            Step::End { length, flaw } => {
                if let (true, Some(flaw)) = (self.state.lock().footage.end_at(length), flaw) {
                    log::warn!("{}: {flaw}, so only {length} frames play", self.request.source.id.key);
                }
                true
            }
        };
        self.state.lock().work = Work::Resting(projector);
        // An answered fetch would serve later loads of the source, also after an invalidation.
        let _fetch = self.state.lock().fetch.take();
        self.top_up();
        if is_news {
            self.tell_waiter();
        }
        Ok(())
    }

    fn has_source_changed(&self) -> bool {
        self.stamp.get().is_some_and(|&stamp| stamp != Waits::current().during(|| self.request.source.provider.stamp()))
    }

    fn prove_still(&self) {
        self.still.set_motion(Motion::Still);
        self.stop(Stop::Unplayable);
    }

    fn fail(&self, error: &ImageErrorKind) {
        if ImageErrorKind::catch_panic(|| Ok(self.has_source_changed())).unwrap_or(false) {
            return self.stop(Stop::SourceChanged);
        }
        log::warn!("{}: {error}, so it does not play", self.request.source.id.key);
        self.stop(Stop::Unplayable);
    }

    fn stop(&self, stop: Stop) {
        self.state.lock().work = Work::Stopped(stop);
        self.tell_waiter();
    }

    fn tell_waiter(&self) {
        let waiter = self.state.lock().waiter.take();
        // A loop that has ended has no use for the news.
        _ = waiter.map(|waiter| waiter.signal());
    }
}

impl Drop for Reel {
    fn drop(&mut self) {
        self.cancellation.cancel();
    }
}

/// A reel's order for its file. A provider that keeps it does not keep the reel.
struct Order(Weak<Reel>);

impl Recipient for Order {
    fn progress(&self, _: ImageProgress) {}

    fn size_matters(&self) {}

    fn answer(self: Arc<Self>, answer: Answer) {
        if let Some(reel) = self.0.upgrade() {
            reel.queue(|reel| reel.thread(answer?.0));
        }
    }

    #[cfg(feature = "http")]
    fn run_after(self: Arc<Self>, wait: Duration, step: Box<dyn FnOnce() + Send>) {
        let Some(reel) = self.0.upgrade() else { return };
        let (workers, ticket) = (reel.workshop.workers.clone(), Ticket::next());
        let step = move || {
            workers.revoke(ticket);
            Waits::current().during(step);
        };
        reel.workshop.workers.admit(ticket, Rank::Frame);
        // A step that cannot be queued drops its delivery, which stops the reel.
        _ = reel.workshop.workers.submit_at(Some(std::time::Instant::now() + wait), ticket, &reel.workshop.home, step);
    }
}

impl Member for Order {
    fn fetch_alone(self: Arc<Self>) {
        self.0.upgrade().inspect(|reel| reel.fetch(self.clone(), Sharing::Alone));
    }

    fn shelf(&self, cancellation: &Cancellation) -> Option<Shelf> {
        let reel = self.0.upgrade()?;
        Some(reel.workshop.disk_cache()?.shelf(&reel.request.source.id.key.to_string(), cancellation.clone()))
    }
}
