//! Everything that a list or grid knows.
//!
//! Scroll positions are in a coordinate that is tied to one visible row, the anchor. When rows above it come, go or
//! are measured, the start of the content moves and the anchor does not, so neither the pixels nor a motion that is
//! under way are disturbed.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use super::cells::{Cells, Identity};
use super::geometry::Geometry;
use super::selection::{Selection, SelectionMode};
use crate::callback::Slot;
use crate::scroll_physics::ScrollAxis;
use crate::views::scroll::{Animation, Axis, Scroller};

/// Positions that differ by less than this differ only by rounding.
pub(super) const ROUNDING: f64 = 0.01;

/// Where in the viewport a row is brought.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowAlignment {
    /// To the top, below its section's header.
    Top,
    /// To the middle.
    Center,
    /// To the bottom.
    Bottom,
    /// To the nearer edge, unless all of it is visible already.
    Nearest,
}

#[derive(Clone)]
pub(super) enum Sizing {
    Fixed,
    Given(Rc<dyn Fn(usize) -> f64>),
    Measured,
    Grid { min_width: f64, spacing: f64, height: Rc<dyn Fn(f64) -> f64> },
}

/// A row, and the position of its top.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    pub(super) row: usize,
    pub(super) top: f64,
}

/// A row that the viewport is on its way to.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) row: usize,
    pub(super) alignment: RowAlignment,
    pub(super) animation: Animation,
    pub(super) started: bool,
}

#[derive(Default)]
pub(super) struct Choice {
    pub(super) mode: Cell<SelectionMode>,
    pub(super) rows: RefCell<Selection>,
    /// The keys of the selected rows, including those that a reload has since left out.
    pub(super) keys: RefCell<HashSet<Identity>>,
    /// Whether a reload has left `rows` to be found again from the keys.
    pub(super) keys_are_ahead: Cell<bool>,
    /// The row that the keys move from, and the row that Shift extends from.
    pub(super) cursor: Cell<Option<usize>>,
    pub(super) pivot: Cell<Option<usize>>,
    pub(super) cursor_key: Cell<Option<Identity>>,
    pub(super) pressed: Cell<Option<usize>>,
    pub(super) pressed_key: Cell<Option<Identity>>,
}

/// What is prepared beyond the viewport.
#[derive(Default)]
pub(super) struct Lookahead {
    pub(super) last_position: Cell<f64>,
    pub(super) backwards: Cell<bool>,
    /// The height of rows that may still be filled in this frame.
    pub(super) allowance: Cell<f64>,
    pub(super) frame_requested: Cell<bool>,
    pub(super) announced: RefCell<Range<usize>>,
    /// Whether each end has been reported since the viewport came near it or the rows there changed.
    pub(super) told_start: Cell<bool>,
    pub(super) told_end: Cell<bool>,
}

impl Lookahead {
    pub(super) fn forget_ends(&self) {
        self.told_start.set(false);
        self.told_end.set(false);
    }
}

#[derive(Default)]
pub(super) struct Handlers {
    pub(super) key_of: Slot<dyn Fn(usize) -> Identity>,
    pub(super) on_activate: Slot<dyn Fn(usize)>,
    pub(super) on_selection_change: Slot<dyn Fn()>,
    pub(super) on_prefetch: Slot<dyn Fn(Range<usize>)>,
    pub(super) on_near_start: Slot<dyn Fn()>,
    pub(super) on_near_end: Slot<dyn Fn()>,
}

pub(super) struct Collection {
    pub(super) scroller: Rc<Scroller>,
    pub(super) geometry: RefCell<Geometry>,
    pub(super) sizing: RefCell<Sizing>,
    pub(super) cells: Cells,
    pub(super) headers: Slot<Cells>,
    pub(super) anchor: Cell<Option<Anchor>>,
    pub(super) target: Cell<Option<Target>>,
    pub(super) visible: RefCell<Range<usize>>,
    pub(super) sticks_to_bottom: Cell<bool>,
    /// From a reload until its layout: the keys of the rows that were visible, each with its top, the anchor's first.
    pub(super) lost_places: RefCell<Option<Vec<(Identity, f64)>>>,
    /// Counts changes to the rows, so that layout notices when user code has made one under it.
    pub(super) version: Cell<u64>,
    /// The version that the last whole layout saw.
    pub(super) laid_out: Cell<u64>,
    pub(super) choice: Choice,
    pub(super) lookahead: Lookahead,
    pub(super) handlers: Handlers,
}

impl Collection {
    pub(super) fn new(cells: Cells, sizing: Sizing) -> Self {
        Self {
            scroller: Scroller::new(),
            geometry: RefCell::new(Geometry::new()),
            sizing: RefCell::new(sizing),
            cells,
            headers: Slot::default(),
            anchor: Cell::default(),
            target: Cell::default(),
            visible: RefCell::default(),
            sticks_to_bottom: Cell::default(),
            lost_places: RefCell::default(),
            version: Cell::default(),
            laid_out: Cell::default(),
            choice: Choice::default(),
            lookahead: Lookahead::default(),
            handlers: Handlers::default(),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.geometry.borrow().count()
    }

    pub(super) fn axis(&self) -> ScrollAxis {
        self.scroller.axis(Axis::Vertical)
    }

    /// The position of the start of the content.
    pub(super) fn origin(&self) -> f64 {
        match self.anchor.get() {
            Some(anchor) => anchor.top - self.geometry.borrow().span(anchor.row).start,
            None => self.axis().extent().min,
        }
    }

    /// The positions of `row`'s top and bottom.
    pub(super) fn span(&self, row: usize) -> Range<f64> {
        let (origin, span) = (self.origin(), self.geometry.borrow().span(row));
        origin + span.start..origin + span.end
    }

    pub(super) fn line(&self, row: usize) -> Range<usize> {
        self.geometry.borrow().line(row)
    }

    /// See [`Geometry::row_at`].
    pub(super) fn row_at(&self, position: f64) -> usize {
        let offset = position - self.origin();
        self.geometry.borrow().row_at(offset)
    }

    /// The rows of the lines that reach into `positions`, as far as their heights are known.
    pub(super) fn rows_in(&self, positions: Range<f64>) -> Range<usize> {
        if self.count() == 0 {
            return 0..0;
        }
        let positions = positions.start + ROUNDING..positions.end - ROUNDING;
        let (first, last) = (self.row_at(positions.start), self.row_at(positions.end));
        first..if self.span(last).start < positions.end { self.line(last).end } else { last }
    }

    pub(super) fn key_at(&self, row: usize) -> Option<Identity> {
        self.handlers.key_of.get().map(|key_of| key_of(row))
    }

    pub(super) fn anchor_at(&self, row: usize) {
        self.anchor.set(Some(Anchor { row, top: self.span(row).start }));
    }

    pub(super) fn aim_at(&self, row: usize, alignment: RowAlignment, animation: Animation) {
        self.scroller.cancel_request();
        self.target.set(Some(Target { row, alignment, animation, started: false }));
    }
}
