//! The methods that lists and grids share.

use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::Range;
use std::rc::Rc;

use super::cells::{Cells, Standing};
use super::edit::{Edit, RowError, check};
use super::geometry::Geometry;
use super::keys::Identity;
use super::layout::Pass;
use super::layouts::CollectionLayout;
use super::lookahead::End;
use super::marks::Cursor;
use super::selection::{Selection, SelectionMode};
use super::state::{Collection, RowAlignment};
use crate::accessibility::Description;
use crate::event::{Event, Response};
use crate::geometry::{Point, Rect};
use crate::tree::{Behavior, FocusPolicy, Refill, View};
use crate::view_handle::view_handle;
use crate::views::scroll::{Animation, ScrollAxes, Scrollable};

/// Rows shown in recycled cells of type `C`, and placed by any [`CollectionLayout`]. A [`ListView`](crate::ListView) and
/// a [`GridView`](crate::GridView) both dereference to this.
///
/// Only the rows in and near the viewport have cells, so a frame costs the same for any number of rows. Edits only
/// take note; cells are made, filled and measured at the next commit, where a run cannot start. The row being read
/// keeps its place on screen through every edit above it.
///
/// A cell belongs to its item, and follows it with its focus, its press and its unsaved text. When the item's index
/// changes, the cell is filled again before any event reaches it, so its handlers may capture the index.
pub struct CollectionView<C> {
    scrollable: Scrollable,
    pub(super) state: Rc<Collection>,
    cell: PhantomData<fn(&C)>,
}

view_handle!(CollectionView<C>, scrollable: Scrollable, state, cell);

impl<C> Clone for CollectionView<C> {
    fn clone(&self) -> Self {
        Self { scrollable: self.scrollable.clone(), state: self.state.clone(), cell: PhantomData }
    }
}

impl<C: AsRef<View> + 'static> CollectionView<C> {
    /// An empty view whose rows `layout` places, and which calls `make` whenever it has no cell to reuse.
    pub fn new(layout: impl CollectionLayout, make: impl Fn() -> C + 'static) -> Self {
        Self::with_kinds(layout, |_| (), move |()| make())
    }

    /// An empty view with several kinds of cell. A row only gets a cell that `make` made for its kind.
    pub fn with_kinds<K: Hash>(
        layout: impl CollectionLayout,
        kind_of: impl Fn(usize) -> K + 'static,
        make: impl Fn(K) -> C + 'static,
    ) -> Self {
        let state = Rc::new(Collection::new(Cells::new(kind_of, make), Rc::new(layout)));
        let view = View::with_behavior(state.clone());
        Self { scrollable: Scrollable::new(view, &state.scroller, ScrollAxes::Vertical), state, cell: PhantomData }
    }

    /// Changes the state, and has it laid out.
    pub(super) fn change<R>(&self, change: impl FnOnce(&Collection) -> R) -> R {
        self.state.version.update(|version| version + 1);
        self.set_needs_layout();
        change(&self.state)
    }

    /// Shows `count` new rows from their start, with nothing selected. `fill` sets a cell up for the row of an index;
    /// the cell may have shown another row before. A count above [`MAX_ROWS`](crate::MAX_ROWS) is clamped to it.
    ///
    /// A list inside a cell that is filled again only because it has [moved](Refill::Moved) keeps its items.
    pub fn set_rows(&self, count: usize, fill: impl Fn(&C, usize) + 'static) {
        self.state.cells.set_fill(fill);
        self.change(|state| match self.has_only_moved() {
            true if count == state.count() => state.reload(count, Standing::Moved),
            true => state.reload(count, Standing::Reloaded),
            false => state.reset(count),
        });
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.state.count()
    }

    /// Gives each row a key that stays with it, so that [`reload_all`](Self::reload_all) can follow rows that have
    /// moved. `key_of` is called when cells are filled, for up to every row after a reload, and for each selected row and
    /// a few neighbours when the selection changes, up to the limit that [`Selection`] describes. Rows with equal keys
    /// are still separate items, and are taken to keep their order.
    pub fn set_row_keys<K: Hash>(&self, key_of: impl Fn(usize) -> K + 'static) {
        let is_first = self.state.handlers.key_of.get().is_none();
        self.state.handlers.key_of.set(Rc::new(move |row| Identity::of(key_of(row))));
        self.change(|state| state.has_new_keys.set(true));
        // Keys that are in hand stay until the commit: the data may have changed already, with its reload still to come.
        if is_first {
            self.state.take_selection_keys().ok();
        }
    }

    /// Says that any of the rows may have changed, and that there are now `count`, clamped as in
    /// [`set_rows`](Self::set_rows). Use it after sorting or filtering.
    ///
    /// Cells, the selection and the row being read keep their [keys](Self::set_row_keys), or without keys their indices.
    /// A selected row that is gone leaves the selection for good.
    pub fn reload_all(&self, count: usize) {
        self.change(|state| state.reload(count, Standing::Reloaded));
    }

    /// Fills and measures `rows` again.
    ///
    /// # Errors
    /// If they do not all exist.
    pub fn reload_rows(&self, rows: Range<usize>) -> Result<(), RowError> {
        check(&rows, self.row_count())?;
        self.change(|state| state.reload_rows(rows));
        Ok(())
    }

    /// Says that new rows now have the indices `rows`. They join the section of the row that they push down.
    ///
    /// # Errors
    /// If they start past the end, or would be too many.
    pub fn insert_rows(&self, rows: Range<usize>) -> Result<(), RowError> {
        self.change(|state| state.edit(&Edit::Insert(rows)))
    }

    /// Says that `rows` are gone.
    ///
    /// # Errors
    /// If they do not all exist.
    pub fn remove_rows(&self, rows: Range<usize>) -> Result<(), RowError> {
        self.change(|state| state.edit(&Edit::Remove(rows)))
    }

    /// Says that `rows` have moved, and that the first of them now has the index `to`.
    ///
    /// # Errors
    /// If they do not all exist, before or after.
    pub fn move_rows(&self, rows: Range<usize>, to: usize) -> Result<(), RowError> {
        self.change(|state| state.edit(&Edit::Move { rows, to }))
    }

    /// Puts a header of `height` above each section, which stays at the top while its rows scroll under it. `fill`
    /// sets a header up for the section of an index. Without [sizes](Self::set_section_sizes) there is one section.
    pub fn set_section_headers<H: AsRef<View> + 'static>(
        &self,
        height: f64,
        make: impl Fn() -> H + 'static,
        fill: impl Fn(&H, usize) + 'static,
    ) {
        let headers = Rc::new(Cells::new(|_| (), move |()| make()));
        headers.set_fill(fill);
        let old = self.state.headers.get();
        self.state.headers.set(headers);
        self.change(|state| state.change_sections(|sections| sections.set_header_height(height)));
        old.inspect(|old| old.remove_all());
    }

    /// Divides the rows into sections of these sizes, and fills the headers again. Rows keep their indices. The last
    /// section takes whatever rows are left over, and sections past the last row are empty. With no sizes there is no
    /// section, and so no header.
    pub fn set_section_sizes(&self, sizes: &[usize]) {
        self.change(|state| state.change_sections(|sections| sections.set_sizes(sizes)));
    }

    /// Shows the rows that arrive before the first, for as long as the user has not scrolled away from the start.
    /// Otherwise the row being read stays, and they are added out of sight above it.
    pub fn set_sticks_to_top(&self, sticks: bool) {
        self.state.sticks_to_top.set(sticks);
    }

    /// Keeps the last row in sight as rows arrive, for as long as the user has not scrolled away from the end.
    pub fn set_sticks_to_bottom(&self, sticks: bool) {
        self.state.sticks_to_bottom.set(sticks);
    }

    /// Brings `row` into the viewport at the next commit.
    ///
    /// # Errors
    /// If there is no such row.
    pub fn scroll_to_row(&self, row: usize, alignment: RowAlignment, animation: Animation) -> Result<(), RowError> {
        check(&(row..row.saturating_add(1)), self.row_count())?;
        self.change(|state| state.aim_at(row, alignment, animation));
        Ok(())
    }

    /// The rows of which the last layout showed any part. Where frames are staggered, some between them may not show.
    pub fn visible_rows(&self) -> Range<usize> {
        self.state.visible.borrow().clone()
    }

    /// The row at `point`, in this view's coordinates.
    pub fn row_at(&self, point: Point) -> Option<usize> {
        self.state.cell_under(point).map(|(row, _)| row).filter(|_| self.bounds().contains(point))
    }

    /// Calls `inspect` with the cell that stands for `row` now, if one does.
    pub fn with_cell<R>(&self, row: usize, inspect: impl FnOnce(&C) -> R) -> Option<R> {
        self.state.follow_keys().ok()?;
        self.state.cells.get(row)?.cell().map(inspect)
    }

    /// Sets how many rows the user can select, and clears the selection.
    pub fn set_selection_mode(&self, mode: SelectionMode) {
        if self.state.selection_mode.replace(mode) != mode || !self.has_only_moved() {
            self.change(|state| state.marks.take());
        }
    }

    /// The selected rows.
    pub fn selection(&self) -> Selection {
        self.state.selection()
    }

    /// Selects `rows` and no others, whatever the mode, without calling the handler.
    ///
    /// # Errors
    /// If they do not all exist.
    pub fn set_selection(&self, rows: impl Into<Selection>) -> Result<(), RowError> {
        let rows = rows.into();
        self.state.follow_keys().ok();
        rows.ranges().last().map_or(Ok(()), |last| check(last, self.row_count()))?;
        self.state.marks.borrow_mut().pivot = rows.first();
        let cursor = rows.rows().next_back().map(Cursor::On);
        self.change(|state| state.select(rows, cursor));
        Ok(())
    }

    /// Calls `handler` from the loop, in the common modes, with the selection as it is then: after the user has changed
    /// it, or an edit or a reload has taken selected rows away. Rows that only get other indices are no change.
    pub fn on_selection_change(&self, handler: impl Fn(Selection) + 'static) {
        self.state.handlers.on_selection_change.set(Rc::new(handler));
    }

    /// Calls `handler` with the row that the user opens; [`SelectionMode`] says how. It may start a nested run.
    pub fn on_activate(&self, handler: impl Fn(usize) + 'static) {
        self.state.handlers.on_activate.set(Rc::new(handler));
    }

    /// Calls `handler`, during layout, with rows that have come within four viewports ahead of the scroll. Images in
    /// cells need no such help.
    pub fn on_prefetch(&self, handler: impl Fn(Range<usize>) + 'static) {
        self.state.handlers.on_prefetch.set(Rc::new(handler));
    }

    /// Calls `handler` from the loop, in the common modes, when the first row is within two viewports. It is called
    /// again only after scrolling away, after rows were added there, or after a reload to another count.
    /// [`set_rows`](Self::set_rows) with the same count asks again once until the user next clicks or types, and never
    /// from inside `handler`.
    pub fn on_near_start(&self, handler: impl Fn() + 'static) {
        self.on_near(End::Start, Rc::new(handler));
    }

    /// As [`on_near_start`](Self::on_near_start), for the last row.
    pub fn on_near_end(&self, handler: impl Fn() + 'static) {
        self.on_near(End::Finish, Rc::new(handler));
    }

    fn on_near(&self, end: End, handler: Rc<dyn Fn()>) {
        self.state.handlers.on_near[end as usize].set(handler);
        self.change(|state| state.lookahead.told(end).set(false));
    }

    fn has_only_moved(&self) -> bool {
        self.refill() == Some(Refill::Moved)
    }
}

impl Behavior for Collection {
    fn layout(&self, view: &View) {
        if view.ready_for_layout() {
            self.animate(view, || Pass::run(self, view));
            self.show_marks(view);
        }
    }

    fn capture_event(&self, view: &View, event: &Event) -> Response {
        self.capture(view, event)
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        self.handle(view, event)
    }

    fn can_scroll(&self, direction: Point) -> bool {
        self.scroller.can_scroll(direction)
    }

    fn scroll_to_show(&self, view: &View, rect: Rect) {
        self.show_cell_at(view, rect);
    }

    fn theme_changed(&self, view: &View) {
        // New colours must not turn known heights into estimates, which would move the scrollbar.
        if !self.theme.replace(view.theme()).measures_like(&view.theme()) {
            self.version.update(|version| version + 1);
            self.change_geometry(Geometry::forget);
        }
    }

    fn update_subview(&self, _: &View, subview: &View) {
        self.update_cell(subview);
    }

    fn prepare_for_reuse(&self, view: &View) {
        self.version.update(|version| version + 1);
        self.reset(self.count());
        self.lookahead.forget_ends();
        self.scroller.forget_item();
        view.set_needs_layout();
    }

    fn describe(&self, _: &View) -> Option<Description> {
        Some(self.describe_list())
    }

    fn describe_subview(&self, subview: &View) -> Option<Description> {
        self.describe_cell(subview)
    }

    fn sort_for_reading(&self, subviews: &mut [View]) {
        self.sort_by_place(subviews);
    }

    fn focus_policy(&self) -> FocusPolicy {
        self.key_policy()
    }

    fn type_name(&self) -> &'static str {
        "CollectionView"
    }
}
