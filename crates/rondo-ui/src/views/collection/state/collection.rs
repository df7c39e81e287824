//! Everything that a list or grid knows.
//!
//! Scroll positions are in a coordinate that is tied to one visible row, the anchor. When rows above it come, go or
//! are measured, the start of the content moves and the anchor does not, so neither the pixels nor a motion that is
//! under way are disturbed.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use super::lookahead::Lookahead;
use crate::callback::Slot;
use crate::geometry::{Axis, MAX_LENGTH, Point, Rect};
use crate::theme::Theme;
use crate::tree::{View, WeakView};
use crate::views::collection::cells::{CellHolder, Cells, EditAnimator};
use crate::views::collection::geometry::{Geometry, ROUNDING, ThumbScale};
use crate::views::collection::layouts::CollectionLayout;
use crate::views::collection::rows::{
    KeyHash, PendingReload, RowMap, RowsChanged, Run, Selection, SelectionMode, SelectionState,
};
use crate::views::menu::Menu;
use crate::views::scroll::{Animation, Scroller};

/// A layout that piles its frames up would otherwise need cells without bound.
pub(crate) const MAX_CELLS: usize = 1 << 15;

/// Where [`scroll_to_row`](crate::AnyCollectionView::scroll_to_row) puts a row in the viewport.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RowAlignment {
    /// At the top, below its section's header.
    Top,
    /// In the middle.
    Center,
    /// At the bottom.
    Bottom,
    /// At the nearer edge. A row that is already fully visible stays where it is.
    Nearest,
}

/// A row, and the position of its top.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub(crate) row: usize,
    pub(crate) top: f64,
}

/// A row that the viewport is on its way to.
#[derive(Clone, Copy)]
pub(crate) struct ScrollTarget {
    pub(crate) row: usize,
    pub(crate) alignment: RowAlignment,
    pub(crate) animation: Animation,
    pub(crate) started: bool,
    /// What matters if the row does not fit: a top and a bottom, measured from the row's top.
    pub(crate) part: Option<[f64; 2]>,
}

#[derive(Default)]
pub(crate) struct Handlers {
    pub(crate) key_of: Slot<dyn Fn(usize) -> KeyHash>,
    pub(crate) on_activate: Slot<dyn Fn(usize)>,
    pub(crate) on_selection_change: Slot<dyn Fn(Selection)>,
    pub(crate) on_row_menu: Slot<dyn Fn(usize) -> Menu>,
    pub(crate) on_prefetch: Slot<dyn Fn(Range<usize>)>,
    /// One for each [`End`](super::lookahead::End).
    pub(crate) on_near: [Slot<dyn Fn()>; 2],
}

/// The cell of a row in sight, and the position of its top.
pub(crate) type VisibleCell = (Rc<CellHolder>, f64);

/// The content's breadth, and the pinned header.
#[derive(Default)]
pub(crate) struct WideContent {
    pub(crate) breadth_for: Slot<dyn Fn(f64) -> f64>,
    /// Of the content, which is at least that of the viewport.
    pub(crate) breadth: Cell<f64>,
    pub(crate) visible: RefCell<Range<f64>>,
    pub(crate) to_show: Cell<Option<Range<f64>>>,
    pub(crate) on_visible: Slot<dyn Fn(Range<f64>)>,
    pub(crate) pinned: RefCell<Option<View>>,
    pub(super) pinned_length: Cell<f64>,
}

pub(crate) struct Collection {
    pub(crate) scroller: Rc<Scroller>,
    pub(crate) geometry: RefCell<Rc<Geometry>>,
    /// Whether the layout is at work on a batch.
    pub(super) is_placing: Cell<bool>,
    pub(crate) cells: Cells,
    pub(crate) headers: Slot<Cells>,
    pub(crate) empty_view: RefCell<Option<View>>,
    pub(crate) anchor: Cell<Option<Anchor>>,
    pub(crate) target: Cell<Option<ScrollTarget>>,
    /// A cell that asked to be shown, and [which part](Target::part). Its index may not be known before layout.
    pub(crate) cell_to_show: RefCell<(WeakView, [f64; 2])>,
    pub(crate) thumb_scale: RefCell<Option<ThumbScale>>,
    /// The position for which the cells were last given their frames.
    pub(crate) placed_at: Cell<Point>,
    pub(crate) flow: Cell<Axis>,
    pub(crate) wide_content: WideContent,
    pub(crate) visible: RefCell<Range<usize>>,
    pub(crate) sticks_to_top: Cell<bool>,
    pub(crate) sticks_to_bottom: Cell<bool>,
    /// From a reload until its layout: the rows that were in sight, the anchor first.
    pub(crate) visible_before_reload: RefCell<Option<Vec<VisibleCell>>>,
    /// The reloaded rows whose items have yet to be found again by key.
    pub(crate) pending_reload: RefCell<Option<PendingReload>>,
    /// Whether the stored keys came from an earlier key function.
    pub(crate) has_new_keys: Cell<bool>,
    /// Counts changes to the rows, so that layout notices when user code has made one under it.
    pub(crate) version: Cell<u64>,
    /// The version that the last whole layout saw.
    pub(crate) laid_out: Cell<u64>,
    pub(crate) selection_mode: Cell<SelectionMode>,
    pub(crate) requires_selection: Cell<bool>,
    /// The radius that the app has set for its rows.
    pub(crate) corner_radius: Cell<Option<f64>>,
    pub(crate) selected: RefCell<SelectionState>,
    /// The rows that are being dragged, which follow their items as the selection does.
    pub(crate) dragged: RefCell<SelectionState>,
    pub(super) is_report_scheduled: Cell<bool>,
    /// The theme under which the rows were measured.
    pub(crate) theme: RefCell<Theme>,
    pub(crate) lookahead: Lookahead,
    pub(crate) edit_animator: EditAnimator,
    pub(crate) handlers: Handlers,
}

impl Collection {
    pub(crate) fn new(cells: Cells, layout: Rc<dyn CollectionLayout>) -> Self {
        Self {
            scroller: Scroller::new(),
            geometry: RefCell::new(Rc::new(Geometry::new(layout))),
            is_placing: Cell::default(),
            cells,
            headers: Slot::default(),
            empty_view: RefCell::default(),
            anchor: Cell::default(),
            target: Cell::default(),
            cell_to_show: RefCell::default(),
            thumb_scale: RefCell::default(),
            placed_at: Cell::default(),
            flow: Cell::new(Axis::Vertical),
            wide_content: WideContent::default(),
            visible: RefCell::default(),
            sticks_to_top: Cell::default(),
            sticks_to_bottom: Cell::default(),
            visible_before_reload: RefCell::default(),
            pending_reload: RefCell::default(),
            has_new_keys: Cell::default(),
            version: Cell::default(),
            laid_out: Cell::default(),
            selection_mode: Cell::default(),
            requires_selection: Cell::default(),
            corner_radius: Cell::default(),
            selected: RefCell::default(),
            dragged: RefCell::default(),
            is_report_scheduled: Cell::default(),
            theme: RefCell::default(),
            lookahead: Lookahead::default(),
            edit_animator: EditAnimator::default(),
            handlers: Handlers::default(),
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.geometry.borrow().count()
    }

    /// Not a borrow, because a geometry calls a user's placements.
    pub(crate) fn geometry(&self) -> Rc<Geometry> {
        self.geometry.borrow().clone()
    }

    pub(crate) fn change_geometry(&self, change: impl FnOnce(&mut Geometry)) {
        let _discarded = {
            let mut shared = self.geometry.borrow_mut();
            let geometry = Rc::make_mut(&mut shared);
            change(geometry);
            geometry.take_discarded()
        };
    }

    /// The position of the start of the content.
    pub(crate) fn origin(&self) -> f64 {
        match self.anchor.get() {
            Some(anchor) => anchor.top - self.geometry().frame(anchor.row).y,
            None => self.physics().extent().min,
        }
    }

    /// The positions that `row` covers, with the spacing around its cell.
    pub(crate) fn area(&self, row: usize) -> Rect {
        let frame = self.geometry().frame(row);
        Rect { y: self.origin() + frame.y, ..frame }
    }

    /// The positions of `row`'s top and bottom.
    pub(crate) fn span(&self, row: usize) -> Range<f64> {
        let area = self.area(row);
        area.y..area.bottom()
    }

    /// See [`Geometry::row_at`].
    pub(crate) fn row_at(&self, position: f64) -> usize {
        self.geometry().row_at(position - self.origin())
    }

    /// The rows that reach into `positions`, as far as their places are known.
    pub(crate) fn rows_in(&self, positions: Range<f64>) -> Selection {
        let (top, height) = (positions.start - self.origin(), positions.end - positions.start);
        self.geometry().rows_in(Rect::new(-MAX_LENGTH, top + ROUNDING, 3.0 * MAX_LENGTH, height - 2.0 * ROUNDING))
    }

    /// The least range that holds them. If there are none, it lies before the next row.
    pub(crate) fn range_in(&self, positions: Range<f64>) -> Range<usize> {
        let rows = self.rows_in(positions.clone());
        let start = rows.first().unwrap_or_else(|| {
            let near = self.row_at(positions.start);
            (near + usize::from(self.span(near).start < positions.start)).min(self.count())
        });
        start..rows.ranges().last().map_or(start, |last| last.end)
    }

    pub(crate) fn view(&self) -> Option<View> {
        self.scroller.view()
    }

    /// Returns a check to call after user code. It fails if that code has changed the list.
    pub(crate) fn change_guard(&self) -> impl Fn() -> Result<(), RowsChanged> + Copy {
        let version = self.version.get();
        move || if self.version.get() == version { Ok(()) } else { Err(RowsChanged) }
    }

    pub(super) fn key_reader(&self) -> Option<impl Fn(usize) -> Result<KeyHash, RowsChanged>> {
        let (key_of, check) = (self.handlers.key_of.get()?, self.change_guard());
        Some(move |row| {
            let key = key_of(row);
            check().map(|()| key)
        })
    }

    pub(crate) fn note_reload(&self, pending_reload: PendingReload) {
        self.pending_reload.replace_with(|earlier| Some(pending_reload.and(earlier.take())));
    }

    /// Moves the cells, the selection and the dragged rows to where `map` says their items are.
    pub(crate) fn follow(&self, map: RowMap) {
        self.cells.follow(&map);
        if self.dragged.borrow().may_have_rows() {
            self.dragged.borrow_mut().follow(map.clone(), self.count());
        }
        self.selected.borrow_mut().follow(map, self.count());
    }

    /// Leaves them at their indices, and drops those past the last row.
    pub(super) fn keep_indices(&self) {
        self.follow(RowMap::new([Run::new(0..self.count(), 0)]));
    }

    pub(crate) fn anchor_at(&self, row: usize) {
        self.anchor.set(Some(Anchor { row, top: self.span(row).start }));
    }

    pub(crate) fn request_scroll_to(&self, row: usize, alignment: RowAlignment, animation: Animation) {
        self.scroller.cancel_request();
        self.cell_to_show.take();
        self.target.set(Some(ScrollTarget { row, alignment, animation, started: false, part: None }));
    }
}
