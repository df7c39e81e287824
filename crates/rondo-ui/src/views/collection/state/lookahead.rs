//! What a list prepares and announces beyond its viewport.

use std::cell::{Cell, RefCell};
use std::ops::Range;

#[derive(Clone, Copy)]
pub(crate) enum End {
    Start,
    Finish,
}

#[derive(Default)]
pub(crate) struct Lookahead {
    pub(crate) last_position: Cell<f64>,
    pub(crate) backwards: Cell<bool>,
    /// The height of rows that may still be filled in this frame.
    pub(crate) allowance: Cell<f64>,
    pub(crate) frame_requested: Cell<bool>,
    pub(crate) announced: RefCell<Range<usize>>,
    /// Whether each end has been reported since the viewport came near it or the rows there changed.
    reported: [Cell<bool>; 2],
    /// Whether a handler of one of the ends is running.
    pub(crate) is_reporting_end: Cell<bool>,
    /// The window's count of presses when the rows were last replaced by as many others.
    replaced_at: Cell<Option<u64>>,
}

impl Lookahead {
    pub(crate) fn reported(&self, end: End) -> &Cell<bool> {
        &self.reported[end as usize]
    }

    pub(crate) fn forget_ends(&self) {
        self.reported.iter().for_each(|reported| reported.set(false));
        self.replaced_at.take();
    }

    /// As many rows as before may be other content, which needs its own reports. But they may also be the answer of a
    /// handler that found no more, given at once or later, and asking that again would never end.
    pub(super) fn note_same_count(&self, presses: u64) {
        if !self.is_reporting_end.get() && self.replaced_at.get() != Some(presses) {
            self.forget_ends();
            self.replaced_at.set(Some(presses));
        }
    }
}
