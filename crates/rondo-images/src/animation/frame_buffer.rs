//! The decoded frames of an animation that are in memory: all of a short one, or a window that moves through a long one.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::memory::FrameShare;
use crate::bitmap::Bitmap;
use crate::cache::Usage;
use crate::decode::Plays;

/// The number of frames that are decoded beyond the one that is shown.
const AHEAD: usize = 2;

#[derive(Clone)]
pub(super) struct Frame {
    pub(super) index: usize,
    pub(super) bitmap: Arc<Bitmap>,
    pub(super) delay: Duration,
    pub(super) plays: Plays,
}

pub(super) enum Lookup {
    Ready(Frame),
    /// It is the next to be decoded.
    Coming,
    /// The animation has fewer frames.
    PastTheEnd,
    /// It lies outside the window.
    Elsewhere,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Keeping {
    All,
    /// Decoding began in the middle, so keeping all frames can start only with the next loop.
    FromTheNextLoop,
    Window,
}

pub(super) struct FrameBuffer {
    /// In the order in which they were decoded.
    frames: VecDeque<(Frame, FrameShare)>,
    bytes: usize,
    keeping: Keeping,
    /// The position in `frames` of the furthest frame that has been shown.
    lead: usize,
    /// The index of the frame that will be added next.
    next: usize,
    length: Option<usize>,
}

impl FrameBuffer {
    pub(super) fn starting_at(index: usize) -> Self {
        let keeping = if index == 0 { Keeping::All } else { Keeping::FromTheNextLoop };
        Self { frames: VecDeque::new(), bytes: 0, keeping, lead: 0, next: index, length: None }
    }

    /// Whether another playhead can start at that frame, without moving the window past the playheads that use it.
    pub(super) fn admits(&self, index: usize) -> bool {
        let place = self.place(index).or((index == self.next).then_some(self.frames.len()));
        self.is_complete() || place.is_some_and(|place| place <= self.lead + 1)
    }

    pub(super) fn look_up(&mut self, index: usize) -> Lookup {
        match self.place(index) {
            Some(place) => {
                self.lead = self.lead.max(place);
                Lookup::Ready(self.frames[place].0.clone())
            }
            None if self.length.is_some_and(|length| index >= length) => Lookup::PastTheEnd,
            None if index == self.next => Lookup::Coming,
            None => Lookup::Elsewhere,
        }
    }

    pub(super) fn add(&mut self, frame: Frame, share: FrameShare) {
        (self.next, self.bytes) = (frame.index + 1, self.bytes + share.bytes());
        self.frames.push_back((frame, share));
    }

    /// Records the number of frames. Returns `true` the first time.
    pub(super) fn end_at(&mut self, length: usize) -> bool {
        self.next = 0;
        self.length.replace(length).is_none()
    }

    /// Whether it has every frame, and so needs no decoder.
    pub(super) fn is_complete(&self) -> bool {
        self.keeping == Keeping::All && self.length.is_some_and(|length| self.frames.len() >= length)
    }

    /// Whether to decode another frame. After the last frame, that attempt finds the end.
    pub(super) fn wants_more(&self) -> bool {
        !self.is_complete() && self.frames.len() <= self.lead + AHEAD
    }

    /// Drops the frames that have been shown, unless there is room to keep them. One animation may take a quarter of
    /// the budget, and all together half.
    pub(super) fn trim(&mut self, usage: Usage) {
        let has_room = self.bytes <= usage.budget / 4 && usage.frames <= usage.budget / 2;
        if self.keeping == Keeping::All && (has_room || self.is_complete()) {
            return;
        }
        for (_, share) in self.frames.drain(..std::mem::take(&mut self.lead)) {
            self.bytes -= share.bytes();
        }
        self.keeping = match self.keeping {
            Keeping::FromTheNextLoop if self.frames.front().is_some_and(|(frame, _)| frame.index == 0) => Keeping::All,
            Keeping::All => Keeping::Window,
            other => other,
        };
    }

    fn place(&self, index: usize) -> Option<usize> {
        match self.keeping {
            Keeping::All => (index < self.frames.len().min(self.length.unwrap_or(usize::MAX))).then_some(index),
            _ => self.frames.iter().position(|(frame, _)| frame.index == index),
        }
    }
}
