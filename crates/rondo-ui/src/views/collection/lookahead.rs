//! What a list prepares and announces beyond its viewport.

use std::cell::{Cell, RefCell};
use std::ops::Range;

#[derive(Clone, Copy)]
pub(super) enum End {
    Start,
    Finish,
}

#[derive(Default)]
pub(super) struct Lookahead {
    pub(super) last_position: Cell<f64>,
    pub(super) backwards: Cell<bool>,
    /// The height of rows that may still be filled in this frame.
    pub(super) allowance: Cell<f64>,
    pub(super) frame_requested: Cell<bool>,
    pub(super) announced: RefCell<Range<usize>>,
    /// Whether each end has been reported since the viewport came near it or the rows there changed.
    told: [Cell<bool>; 2],
    /// Whether a handler of one of the ends is running.
    pub(super) is_telling: Cell<bool>,
    /// The window's count of presses when the rows were last replaced by as many others.
    replaced_at: Cell<Option<u64>>,
}

impl Lookahead {
    pub(super) fn told(&self, end: End) -> &Cell<bool> {
        &self.told[end as usize]
    }

    pub(super) fn forget_ends(&self) {
        self.told.iter().for_each(|told| told.set(false));
        self.replaced_at.take();
    }

    /// As many rows as before may be other content, which needs its own reports. But they may also be the answer of a
    /// handler that found no more, given at once or later, and asking that again would never end.
    pub(super) fn note_same_count(&self, presses: u64) {
        if !self.is_telling.get() && self.replaced_at.get() != Some(presses) {
            self.forget_ends();
            self.replaced_at.set(Some(presses));
        }
    }
}
