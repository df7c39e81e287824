//! Everything that a list or grid knows.
//!
//! Scroll positions are in a coordinate that is tied to one visible row, the anchor. When rows above it come, go or
//! are measured, the start of the content moves and the anchor does not, so neither the pixels nor a motion that is
//! under way are disturbed.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use super::cells::{Cells, Holder};
use super::edit::RowsChanged;
use super::geometry::{Geometry, ROUNDING};
use super::keys::{Doubt, Identity};
use super::layouts::CollectionLayout;
use super::lookahead::Lookahead;
use super::marks::Marks;
use super::motion::Motions;
use super::row_map::{RowMap, Run};
use super::selection::{Selection, SelectionMode};
use super::thumb::ThumbScale;
use crate::callback::Slot;
use crate::geometry::{Axis, MAX_LENGTH, Point, Rect};
use crate::theme::Theme;
use crate::tree::{View, WeakView};
use crate::views::menu::Menu;
use crate::views::scroll::{Animation, Scroller};

/// A layout that piles its frames up would otherwise need cells without bound.
pub(super) const MAX_CELLS: usize = 1 << 15;

/// Where in the viewport a row is brought.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
    /// What matters if the row does not fit: a top and a bottom, measured from the row's top.
    pub(super) part: Option<[f64; 2]>,
}

#[derive(Default)]
pub(super) struct Handlers {
    pub(super) key_of: Slot<dyn Fn(usize) -> Identity>,
    pub(super) on_activate: Slot<dyn Fn(usize)>,
    pub(super) on_selection_change: Slot<dyn Fn(Selection)>,
    pub(super) on_row_menu: Slot<dyn Fn(usize) -> Menu>,
    pub(super) on_prefetch: Slot<dyn Fn(Range<usize>)>,
    /// One for each [`End`](super::lookahead::End).
    pub(super) on_near: [Slot<dyn Fn()>; 2],
}

/// The cell of a row in sight, and the position of its top.
pub(super) type Place = (Rc<Holder>, f64);

/// The content's breadth, and the pinned header.
#[derive(Default)]
pub(super) struct Surround {
    pub(super) breadth_for: Slot<dyn Fn(f64) -> f64>,
    /// Of the content, which is at least that of the viewport.
    pub(super) breadth: Cell<f64>,
    pub(super) visible: RefCell<Range<f64>>,
    pub(super) to_show: Cell<Option<Range<f64>>>,
    pub(super) on_visible: Slot<dyn Fn(Range<f64>)>,
    pub(super) pinned: RefCell<Option<View>>,
    pub(super) pinned_length: Cell<f64>,
}

pub(super) struct Collection {
    pub(super) scroller: Rc<Scroller>,
    pub(super) geometry: RefCell<Rc<Geometry>>,
    /// Whether the layout is at work on a batch.
    pub(super) is_placing: Cell<bool>,
    pub(super) cells: Cells,
    pub(super) headers: Slot<Cells>,
    pub(super) anchor: Cell<Option<Anchor>>,
    pub(super) target: Cell<Option<Target>>,
    /// A cell that asked to be shown, and [which part](Target::part). Its index may not be known before layout.
    pub(super) cell_to_show: RefCell<(WeakView, [f64; 2])>,
    pub(super) thumb_scale: RefCell<Option<ThumbScale>>,
    /// The position for which the cells were last given their frames.
    pub(super) placed_at: Cell<Point>,
    pub(super) flow: Cell<Axis>,
    pub(super) surround: Surround,
    pub(super) visible: RefCell<Range<usize>>,
    pub(super) sticks_to_top: Cell<bool>,
    pub(super) sticks_to_bottom: Cell<bool>,
    /// From a reload until its layout: the rows that were in sight, the anchor first.
    pub(super) places: RefCell<Option<Vec<Place>>>,
    /// What a reload has left to be found again by key.
    pub(super) doubt: RefCell<Option<Doubt>>,
    /// Whether the keys in hand were taken by an earlier function.
    pub(super) has_new_keys: Cell<bool>,
    /// Counts changes to the rows, so that layout notices when user code has made one under it.
    pub(super) version: Cell<u64>,
    /// The version that the last whole layout saw.
    pub(super) laid_out: Cell<u64>,
    pub(super) selection_mode: Cell<SelectionMode>,
    pub(super) marks: RefCell<Marks>,
    /// The rows that are being dragged, which follow their items as the selection does.
    pub(super) dragged: RefCell<Marks>,
    pub(super) awaits_review: Cell<bool>,
    /// The theme under which the rows were measured.
    pub(super) theme: RefCell<Theme>,
    pub(super) lookahead: Lookahead,
    pub(super) motions: Motions,
    pub(super) handlers: Handlers,
}

impl Collection {
    pub(super) fn new(cells: Cells, layout: Rc<dyn CollectionLayout>) -> Self {
        Self {
            scroller: Scroller::new(),
            geometry: RefCell::new(Rc::new(Geometry::new(layout))),
            is_placing: Cell::default(),
            cells,
            headers: Slot::default(),
            anchor: Cell::default(),
            target: Cell::default(),
            cell_to_show: RefCell::default(),
            thumb_scale: RefCell::default(),
            placed_at: Cell::default(),
            flow: Cell::new(Axis::Vertical),
            surround: Surround::default(),
            visible: RefCell::default(),
            sticks_to_top: Cell::default(),
            sticks_to_bottom: Cell::default(),
            places: RefCell::default(),
            doubt: RefCell::default(),
            has_new_keys: Cell::default(),
            version: Cell::default(),
            laid_out: Cell::default(),
            selection_mode: Cell::default(),
            marks: RefCell::default(),
            dragged: RefCell::default(),
            awaits_review: Cell::default(),
            theme: RefCell::default(),
            lookahead: Lookahead::default(),
            motions: Motions::default(),
            handlers: Handlers::default(),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.geometry.borrow().count()
    }

    /// Not a borrow, because a geometry asks a user's placements.
    pub(super) fn geometry(&self) -> Rc<Geometry> {
        self.geometry.borrow().clone()
    }

    pub(super) fn change_geometry(&self, change: impl FnOnce(&mut Geometry)) {
        let _discarded = {
            let mut shared = self.geometry.borrow_mut();
            let geometry = Rc::make_mut(&mut shared);
            change(geometry);
            geometry.take_discarded()
        };
    }

    /// The position of the start of the content.
    pub(super) fn origin(&self) -> f64 {
        match self.anchor.get() {
            Some(anchor) => anchor.top - self.geometry().frame(anchor.row).y,
            None => self.axis().extent().min,
        }
    }

    /// The positions that `row` covers, with the spacing around its cell.
    pub(super) fn area(&self, row: usize) -> Rect {
        let frame = self.geometry().frame(row);
        Rect { y: self.origin() + frame.y, ..frame }
    }

    /// The positions of `row`'s top and bottom.
    pub(super) fn span(&self, row: usize) -> Range<f64> {
        let area = self.area(row);
        area.y..area.bottom()
    }

    /// See [`Geometry::row_at`].
    pub(super) fn row_at(&self, position: f64) -> usize {
        self.geometry().row_at(position - self.origin())
    }

    /// The rows that reach into `positions`, as far as their places are known.
    pub(super) fn rows_in(&self, positions: Range<f64>) -> Selection {
        let (top, height) = (positions.start - self.origin(), positions.end - positions.start);
        self.geometry().rows_in(Rect::new(-MAX_LENGTH, top + ROUNDING, 3.0 * MAX_LENGTH, height - 2.0 * ROUNDING))
    }

    /// The least range that holds them. If there are none, it lies before the next row.
    pub(super) fn range_in(&self, positions: Range<f64>) -> Range<usize> {
        let rows = self.rows_in(positions.clone());
        let start = rows.first().unwrap_or_else(|| {
            let near = self.row_at(positions.start);
            (near + usize::from(self.span(near).start < positions.start)).min(self.count())
        });
        start..rows.ranges().last().map_or(start, |last| last.end)
    }

    pub(super) fn view(&self) -> Option<View> {
        self.scroller.view()
    }

    /// Something to call after user code, which fails if that has changed the list.
    pub(super) fn guard(&self) -> impl Fn() -> Result<(), RowsChanged> + Copy {
        let version = self.version.get();
        move || if self.version.get() == version { Ok(()) } else { Err(RowsChanged) }
    }

    pub(super) fn key_reader(&self) -> Option<impl Fn(usize) -> Result<Identity, RowsChanged>> {
        let (key_of, check) = (self.handlers.key_of.get()?, self.guard());
        Some(move |row| {
            let key = key_of(row);
            check().map(|()| key)
        })
    }

    pub(super) fn doubt(&self, doubt: Doubt) {
        self.doubt.replace_with(|earlier| Some(doubt.and(earlier.take())));
    }

    /// Has all that belongs to items go where `map` says they are.
    pub(super) fn follow(&self, map: RowMap) {
        self.cells.follow(&map);
        if self.dragged.borrow().may_have_rows() {
            self.dragged.borrow_mut().follow(map.clone(), self.count());
        }
        self.marks.borrow_mut().follow(map, self.count());
    }

    /// Has it all stay at its index, unless that is past the last row.
    pub(super) fn keep_indices(&self) {
        self.follow(RowMap::new([Run::new(0..self.count(), 0)]));
    }

    pub(super) fn anchor_at(&self, row: usize) {
        self.anchor.set(Some(Anchor { row, top: self.span(row).start }));
    }

    pub(super) fn aim_at(&self, row: usize, alignment: RowAlignment, animation: Animation) {
        self.scroller.cancel_request();
        self.cell_to_show.take();
        self.target.set(Some(Target { row, alignment, animation, started: false, part: None }));
    }
}
