//! Where one animation has got to, and when it moves on.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rondo_loop::Signaller;

use super::frame_buffer::{Frame, Lookup};
use super::frame_stream::{FrameStream, Stop};
use crate::bitmap::Bitmap;
use crate::decode::Plays;
use crate::source::ImageRequest;

/// An animation that is late by up to this much skips frames to keep its pace. A later one continues from where it is.
const MAX_CATCH_UP: Duration = Duration::from_millis(50);

/// Gives a playhead its frame streams.
pub(super) trait FrameSupplier {
    /// A stream that has the frame, or will have it next. `earlier` is the one that was used until now.
    fn stream(
        &self,
        request: &ImageRequest,
        still: &Arc<Bitmap>,
        index: usize,
        earlier: Option<&FrameStream>,
    ) -> Arc<FrameStream>;
    /// Returns the signaller by which a stream reports that an awaited frame has arrived.
    fn waiter(&self) -> Signaller;
}

/// What a playhead waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Nothing,
    Frame,
    Time(Instant),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Run {
    /// The present frame began then.
    Playing(Instant),
    /// The present frame has been shown for so long.
    Paused(Duration),
    Finished,
    Stopped(Stop),
}

pub(super) struct Playhead {
    request: ImageRequest,
    still: Arc<Bitmap>,
    stream: Option<Arc<FrameStream>>,
    /// What is shown in place of the still.
    frame: Option<Frame>,
    /// Whether `frame` was made for an earlier request.
    is_outdated: bool,
    is_waiting: bool,
    finished_plays: u32,
    run: Run,
}

impl Playhead {
    pub(super) fn new(request: ImageRequest, still: Arc<Bitmap>) -> Self {
        let run = Run::Paused(Duration::ZERO);
        Self {
            request,
            still,
            stream: None,
            frame: None,
            is_outdated: false,
            is_waiting: false,
            finished_plays: 0,
            run,
        }
    }

    pub(super) fn request(&self) -> &ImageRequest {
        &self.request
    }

    pub(super) fn stream(&self) -> Option<Arc<FrameStream>> {
        self.stream.clone()
    }

    pub(super) fn picture(&self) -> &Arc<Bitmap> {
        self.frame.as_ref().map_or(&self.still, |frame| &frame.bitmap)
    }

    pub(super) fn index(&self) -> usize {
        self.frame.as_ref().map_or(0, |frame| frame.index)
    }

    pub(super) fn is_playing(&self) -> bool {
        matches!(self.run, Run::Playing(_))
    }

    pub(super) fn is_finished(&self) -> bool {
        matches!(self.run, Run::Finished | Run::Stopped(_))
    }

    pub(super) fn has_source_changed(&self) -> bool {
        self.run == Run::Stopped(Stop::SourceChanged)
    }

    /// Returns whether anything changed, as do `pause` and `set_picture`.
    pub(super) fn play(&mut self, now: Instant) -> bool {
        let Run::Paused(shown) = self.run else { return false };
        (self.run, self.is_waiting) = (Run::Playing(now.checked_sub(shown).unwrap_or(now)), false);
        true
    }

    pub(super) fn pause(&mut self, now: Instant) -> bool {
        let Run::Playing(since) = self.run else { return false };
        let longest = self.frame.as_ref().map_or(Duration::ZERO, |frame| frame.delay);
        (self.run, self.is_waiting) = (Run::Paused(now.saturating_duration_since(since).min(longest)), false);
        true
    }

    /// Keeps the position if only the size differs. Another still for the same request means that the content has
    /// changed.
    pub(super) fn set_picture(&mut self, request: &ImageRequest, still: &Arc<Bitmap>, now: Instant) -> bool {
        let is_resize = *request != self.request && request.source == self.request.source;
        self.request = request.clone();
        if Arc::ptr_eq(still, &std::mem::replace(&mut self.still, still.clone())) {
            return false;
        }
        if is_resize && !matches!(self.run, Run::Stopped(_)) {
            (self.is_outdated, self.is_waiting) = (self.frame.is_some(), false);
        } else {
            self.stream = None;
            self.rewind(now);
        }
        true
    }

    /// Unless it is paused, it plays from the start.
    pub(super) fn rewind(&mut self, now: Instant) {
        self.run = if matches!(self.run, Run::Paused(_)) { Run::Paused(Duration::ZERO) } else { Run::Playing(now) };
        (self.frame, self.is_outdated, self.is_waiting, self.finished_plays) = (None, false, false, 0);
    }

    /// Call this when the awaited frame may have arrived.
    pub(super) fn stop_waiting(&mut self) {
        self.is_waiting = false;
    }

    pub(super) fn need(&self, now: Instant) -> Need {
        match (self.run, &self.frame) {
            _ if self.is_waiting => Need::Frame,
            _ if self.is_outdated => Need::Time(now),
            (Run::Playing(_), None) => Need::Time(now),
            (Run::Playing(since), Some(frame)) => Need::Time(since + frame.delay),
            _ => Need::Nothing,
        }
    }

    /// Moves to the frame that is to be shown `now`, or as far as there are frames. Returns by how many it moved.
    pub(super) fn advance(&mut self, now: Instant, supplier: &impl FrameSupplier) -> u64 {
        let mut moved = 0;
        while let Need::Time(due) = self.need(now)
            && due <= now
        {
            let is_move = self.frame.is_some() && !self.is_outdated;
            let index = self.index() + usize::from(is_move);
            match self.find(index, is_move, supplier) {
                Ok(Some(frame)) => {
                    if is_move {
                        self.finished_plays = self.finished_plays.saturating_add(u32::from(frame.index == 0));
                        self.run = Run::Playing(if now - due > MAX_CATCH_UP { now } else { due });
                        moved += 1;
                    }
                    (self.frame, self.is_outdated) = (Some(frame), false);
                }
                Ok(None) => self.is_waiting = true,
                Err(end) => (self.run, self.is_outdated) = (end, false),
            }
        }
        if self.is_finished() && !self.is_outdated {
            self.stream = None;
        }
        moved
    }

    /// Returns the frame with that index, or the first frame if the index is past the end. `None` means that the frame
    /// has not been decoded yet. An error is the state in which the animation ends.
    fn find(&mut self, mut index: usize, is_move: bool, supplier: &impl FrameSupplier) -> Result<Option<Frame>, Run> {
        let mut stream = self.stream.clone().filter(|stream| Arc::ptr_eq(&stream.still, &self.still));
        loop {
            let present =
                stream.unwrap_or_else(|| supplier.stream(&self.request, &self.still, index, self.stream.as_deref()));
            self.stream = Some(present.clone());
            stream = match present.look_up(index, || supplier.waiter()).map_err(Run::Stopped)? {
                Lookup::Ready(frame) => return Ok(Some(frame)),
                Lookup::Coming => return Ok(None),
                Lookup::PastTheEnd if is_move && self.is_last_play() => return Err(Run::Finished),
                Lookup::PastTheEnd => {
                    index = 0;
                    Some(present)
                }
                Lookup::Elsewhere => None,
            };
        }
    }

    fn is_last_play(&self) -> bool {
        let plays = self.frame.as_ref().map(|frame| frame.plays);
        matches!(plays, Some(Plays::Times(plays)) if self.finished_plays >= plays.get() - 1)
    }
}
