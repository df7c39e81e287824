//! The frames of one animation at one size, which workers decode a little ahead of the playheads that show them.

use std::sync::{Arc, OnceLock, Weak};
#[cfg(feature = "http")]
use std::time::Duration;

use parking_lot::Mutex;
use rondo_loop::Signaller;
use rondo_loop::StallMeter;

use super::frame_buffer::{Frame, FrameBuffer, Lookup};
use super::frame_decoder::{FrameDecoder, Step};
use super::memory::FrameShare;
use super::shared_reader::SharedReader;
use crate::bitmap::{Bitmap, Motion};
use crate::cancellation::Cancellation;
use crate::context::LoaderContext;
use crate::error::ImageErrorKind;
use crate::fetch::{FetchClient, Sharing, Subscription};
use crate::priority::{ImagePriority, Rank, Ticket};
use crate::provider::{Answer, Content, ImageDelivery, ImagePace, ImageProgress, Recipient};
use crate::source::ImageRequest;

/// The bytes that each frame is charged for its records, so that tiny frames cannot pile up without bound.
const FRAME_OVERHEAD: usize = 256;

/// Why a stream has no more frames to give.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    /// The picture is a still after all, or cannot be played.
    Unplayable,
    SourceChanged,
}

/// A downloaded file, and the provider's stamp for it.
#[derive(Clone)]
struct Original(Arc<[u8]>, Option<u64>);

/// Playheads that show the same picture at the same position share one stream. Dropping it cancels its work.
pub(super) struct FrameStream {
    context: Arc<LoaderContext>,
    pub(super) request: ImageRequest,
    /// The picture that the loader gave for the request. Its address identifies the version of the source.
    pub(super) still: Arc<Bitmap>,
    cancellation: Cancellation,
    first_wanted: usize,
    stamp: OnceLock<Option<u64>>,
    state: Mutex<State>,
}

struct State {
    buffer: FrameBuffer,
    work: Work,
    original: Option<Original>,
    fetch: Option<Subscription>,
    /// Set only while somebody waits for a frame, so that the others arrive without waking the loop.
    waiter: Option<Signaller>,
}

enum Work {
    Unopened,
    /// A provider or a worker has it.
    Busy,
    Idle(FrameDecoder),
    /// Every frame is in memory.
    Done,
    Stopped(Stop),
}

impl FrameStream {
    /// Nothing is read until it is [topped up](Self::top_up).
    pub(super) fn new(
        context: Arc<LoaderContext>,
        request: ImageRequest,
        still: Arc<Bitmap>,
        index: usize,
    ) -> Arc<Self> {
        let (buffer, cancellation) =
            (FrameBuffer::starting_at(index), Cancellation::new(context.pending_frame.clone()));
        let state = Mutex::new(State { buffer, work: Work::Unopened, original: None, fetch: None, waiter: None });
        Arc::new(Self { context, request, still, cancellation, first_wanted: index, stamp: OnceLock::new(), state })
    }

    /// Takes over the download of an earlier stream of the same source, which the cache may have dropped.
    pub(super) fn inherit(&self, earlier: &Self) {
        let original = earlier.state.lock().original.clone();
        self.state.lock().original = original;
    }

    pub(super) fn can_give(&self, index: usize) -> bool {
        let state = self.state.lock();
        !matches!(state.work, Work::Stopped(_)) && state.buffer.admits(index)
    }

    /// If the frame has not been decoded yet, the signaller that `waiter` makes is signalled once the stream has
    /// progressed.
    pub(super) fn look_up(&self, index: usize, waiter: impl FnOnce() -> Signaller) -> Result<Lookup, Stop> {
        let mut state = self.state.lock();
        match (state.buffer.look_up(index), &state.work) {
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
        let (usage, mut state) = (self.context.cache.usage(), self.state.lock());
        if matches!(state.work, Work::Done) && usage.frames > usage.budget {
            // The budget has shrunk. Those who show it will turn to another stream.
            state.buffer = FrameBuffer::starting_at(usize::MAX);
        }
        state.buffer.trim(usage);
        if state.buffer.is_complete() && matches!(state.work, Work::Idle(_)) {
            let _decoder = std::mem::replace(&mut state.work, Work::Done);
            drop(state);
        } else if state.buffer.wants_more() {
            match std::mem::replace(&mut state.work, Work::Busy) {
                Work::Unopened => {
                    drop(state);
                    self.queue(Self::open);
                }
                Work::Idle(decoder) => {
                    drop(state);
                    self.queue(|stream| stream.decode_next(decoder));
                }
                other => state.work = other,
            }
        }
    }

    /// Each step joins the end of the queue, so that animations take turns.
    fn queue(self: &Arc<Self>, step: impl FnOnce(Arc<Self>) -> Result<(), ImageErrorKind> + Send + 'static) {
        let (stream, place) = (Arc::downgrade(self), self.context.workers.job(Rank::Frame));
        let guarded = move || {
            let Some(upgraded) = stream.upgrade() else { return };
            let result = ImageErrorKind::catch_panic(|| step(upgraded));
            if let (Err(error), Some(stream)) = (result, stream.upgrade()) {
                stream.fail(&error);
            }
        };
        if let Err(error) = place.post(guarded) {
            log::warn!("{}: {}", self.request.source.id.key, ImageErrorKind::NoWorker(error.into()));
            self.stop(Stop::Unplayable);
        }
        place.detach();
    }

    fn open(self: Arc<Self>) -> Result<(), ImageErrorKind> {
        let source = &self.request.source;
        let stamp = *self.stamp.get_or_init(|| StallMeter::current().waiting(|| source.provider.stamp()));
        let inherited = self.state.lock().original.take().filter(|original| original.1 == stamp);
        let recipient = Arc::new(FileRecipient(Arc::downgrade(&self)));
        if let Some(file) = inherited.map(|original| original.0).or_else(|| self.context.cache.original(&source.id)) {
            return self.start_decoding(Content::Original(file));
        } else if source.provider.pace() == ImagePace::Slow {
            self.fetch(recipient, Sharing::Shared);
        } else {
            let (cancellation, disk_entries) =
                (self.cancellation.clone(), self.context.disk_entries(&source.id, &self.cancellation));
            source.provider.provide(ImageDelivery::new(self.request.target, cancellation, disk_entries, recipient));
        }
        Ok(())
    }

    fn fetch(&self, recipient: Arc<FileRecipient>, sharing: Sharing) {
        // Every picture that a view still lacks is downloaded first.
        let (place, stamp) = ((ImagePriority::Ahead(u32::MAX), Ticket::next()), self.stamp.get().copied().flatten());
        let subscription =
            self.context.fetches.join(&self.request, stamp, place, recipient, sharing, self.context.disk_cache());
        let _earlier = self.state.lock().fetch.replace(subscription);
    }

    /// Makes a decoder for the provider's answer, and decodes the first frame.
    fn start_decoding(self: Arc<Self>, content: Content) -> Result<(), ImageErrorKind> {
        let file = match content {
            Content::Encoded(reader) => SharedReader::of_reader(reader)?,
            Content::Original(file) => {
                self.state.lock().original = Some(Original(file.clone(), self.stamp.get().copied().flatten()));
                SharedReader::of_bytes(file)
            }
            Content::Pixels(_) => {
                self.mark_as_still();
                return Ok(());
            }
        };
        let decoder = FrameDecoder::new(file, self.request.target, self.first_wanted, &self.context);
        self.decode_next(decoder)
    }

    fn decode_next(self: Arc<Self>, mut decoder: FrameDecoder) -> Result<(), ImageErrorKind> {
        let has_progressed = match decoder.step(&self.context, &self.cancellation)? {
            Step::Frame { index, bitmap, delay, plays } => {
                let is_still = index == 0 && bitmap == *self.still;
                let bytes = FRAME_OVERHEAD + if is_still { 0 } else { size_of_val(bitmap.pixels()) };
                let bitmap = if is_still { self.still.clone() } else { Arc::new(bitmap) };
                let share = FrameShare::new(&self.context.cache, bytes);
                self.state.lock().buffer.add(Frame { index, bitmap, delay, plays }, share);
                true
            }
            Step::Skipped => false,
            Step::End { damage: Some(damage), .. } if self.has_source_changed() => return Err(damage),
            Step::End { length: 0 | 1, .. } => {
                self.mark_as_still();
                return Ok(());
            }
            Step::End { length, damage } => {
                if let (true, Some(damage)) = (self.state.lock().buffer.end_at(length), damage) {
                    log::warn!("{}: {damage}, so only {length} frames play", self.request.source.id.key);
                }
                true
            }
        };
        self.state.lock().work = Work::Idle(decoder);
        // An answered fetch would serve later loads of the source, also after an invalidation.
        let _fetch = self.state.lock().fetch.take();
        self.top_up();
        if has_progressed {
            self.tell_waiter();
        }
        Ok(())
    }

    fn has_source_changed(&self) -> bool {
        self.stamp
            .get()
            .is_some_and(|&stamp| stamp != StallMeter::current().waiting(|| self.request.source.provider.stamp()))
    }

    fn mark_as_still(&self) {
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
        // If the loop has ended, nobody is waiting for the frame.
        _ = waiter.map(|waiter| waiter.signal());
    }
}

impl Drop for FrameStream {
    fn drop(&mut self) {
        self.cancellation.cancel();
    }
}

/// Receives the file for a stream. The reference is weak, so a provider that keeps its delivery does not keep the
/// stream.
struct FileRecipient(Weak<FrameStream>);

impl Recipient for FileRecipient {
    fn progress(&self, _: ImageProgress) {}

    fn size_matters(&self) {}

    fn answer(self: Arc<Self>, answer: Answer) {
        if let Some(stream) = self.0.upgrade() {
            stream.queue(|stream| stream.start_decoding(answer?.0));
        }
    }

    #[cfg(feature = "http")]
    fn run_after(self: Arc<Self>, wait: Duration, step: Box<dyn FnOnce() + Send>) {
        let Some(stream) = self.0.upgrade() else { return };
        let place = stream.context.workers.job(Rank::Frame);
        // A step that cannot be queued drops its delivery, which stops the stream.
        _ = place.post_after(wait, || StallMeter::current().waiting(step));
        place.detach();
    }
}

impl FetchClient for FileRecipient {
    fn fetch_alone(self: Arc<Self>) {
        self.0.upgrade().inspect(|stream| stream.fetch(self.clone(), Sharing::Alone));
    }
}
