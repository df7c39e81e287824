//! One layout of a list or grid: which rows get cells, and where those go.

use std::ops::Range;

use crate::color::Color;
use crate::geometry::{Rect, Size};
use crate::scroll_physics::ScrollExtent;
use crate::tree::View;
use crate::views::collection::cells::{CellOwner, Cells};
use crate::views::collection::geometry::{ROUNDING, ScrollPoint};
use crate::views::collection::rows::{KeyHash, RowsChanged};
use crate::views::collection::state::{Anchor, Collection, MAX_CELLS, RowAlignment, ScrollTarget};
use crate::views::scroll::Animation;

/// Measuring can move the viewport, which may show more rows to measure. It settles in two or three rounds.
const MAX_ROUNDS: usize = 8;
/// No screen is larger. A view that is would need cells without bound.
const MAX_VIEWPORT: f64 = 32_768.0;

pub(crate) struct LayoutPass<'a> {
    pub(crate) list: &'a Collection,
    pub(crate) view: &'a View,
    /// The room for the rows, as if they scrolled down.
    pub(crate) bounds: Rect,
    pub(crate) version: u64,
}

impl<'a> LayoutPass<'a> {
    pub(crate) fn run(list: &'a Collection, view: &'a View) {
        if list.follow_keys().is_err() {
            return;
        }
        let version = list.version.get();
        let [width, height] = [view.bounds().width, view.bounds().height].map(|length| length.min(MAX_VIEWPORT));
        let bounds = list.measure_wide_content(list.oriented(Rect::new(0.0, 0.0, width, height)));
        let pass = Self { list, view, bounds, version };
        let headers = list.headers.get();
        let all_cells = || headers.as_deref().into_iter().chain([&list.cells]);
        all_cells().for_each(Cells::release_where_item_gone);
        if width > 0.0 && height > 0.0 && pass.lay_out().and_then(|()| pass.check()).is_ok() {
            list.laid_out.set(pass.version);
            list.visible_before_reload.take();
            all_cells().for_each(Cells::trim_spares);
            list.scroller.finish_layout(view, list.row_area(view.bounds()));
        }
    }

    fn lay_out(&self) -> Result<(), RowsChanged> {
        let list = self.list;
        self.check()?;
        list.fit_breadth();
        let (wanted, part) = list.cell_to_show.take();
        if let Some((row, _)) = list.cells.find(|cell| wanted.is(cell)) {
            let (alignment, animation) = (RowAlignment::Nearest, Animation::Immediate);
            list.target.set(Some(ScrollTarget { row, alignment, animation, started: false, part: Some(part) }));
        }
        let sticks = list.sticks_to_bottom.get() && list.physics().is_bound_for_end();
        let rests_at_top = list.physics().position() <= list.physics().extent().min + 0.5;
        if !sticks && rests_at_top && list.sticks_to_top.get() {
            // Without an anchor, it is the start of the content that stays.
            list.anchor.take();
        }
        list.place_after_change()?;
        if !sticks && list.target.get().is_none() && list.laid_out.get() != self.version {
            self.measure_in_place()?;
        }
        self.load_cells_in_use()?;
        self.update_extent(sticks);
        let scale = list.thumb_scale.take().filter(|scale| scale.epoch == (list.scroller.bar_hold(), self.version));
        list.thumb_scale.replace(scale);
        let thumb = list.scroller.take_thumb_move(list.flow()).filter(|thumb| thumb.from != thumb.to);
        let steered_away = !list.scroller.is_programmed() && list.target.get().is_some_and(|target| target.started);
        if list.scroller.apply_request() || steered_away || thumb.is_some() {
            list.target.take();
        }
        list.place_wide_content(self.bounds.width);
        self.check()?;
        if list.count() == 0 {
            list.visible.take();
        } else {
            let target = self.start_for_target()?;
            match thumb {
                Some(thumb) => self.follow_thumb(thumb)?,
                None => self.fill_viewport(target.map(|target| self.scroll_point(target, target.alignment)))?,
            }
            if target.is_some() {
                list.target.take();
            }
            self.fill_ahead()?;
            self.place_cells();
            self.report();
        }
        self.place_empty_view();
        self.place_headers()
    }

    /// An edit can turn the rows in sight into estimates. Unless they are measured first, content that only seems too
    /// short moves the viewport.
    fn measure_in_place(&self) -> Result<(), RowsChanged> {
        let (list, viewport) = (self.list, self.viewport());
        let stayed = (viewport.start - list.lookahead.last_position.get()).abs() < self.bounds.height;
        let Some(anchor) = list.anchor.get().filter(|_| stayed) else { return Ok(()) };
        self.load(anchor.row)?;
        if list.span(anchor.row).end >= viewport.start - self.bounds.height {
            self.walk(viewport, |row| self.load(row).map(|()| true))?;
        }
        Ok(())
    }

    /// The user may be working in a cell far out of sight.
    fn load_cells_in_use(&self) -> Result<(), RowsChanged> {
        let list = self.list;
        // A cell that is up to date can still have lost its place, with the batch that it was in.
        let due = if list.places_lazily() { list.cells.placed() } else { list.cells.outdated() };
        due.iter().filter(|(_, holder)| holder.view.is_in_use()).try_for_each(|(row, _)| self.load(*row))
    }

    pub(super) fn update_extent(&self, follow_end: bool) {
        let extent = ScrollExtent::new(self.list.origin(), self.list.geometry().height(), self.bounds.height);
        self.list.scroller.update_physics(self.list.flow(), |axis| {
            if follow_end { axis.follow_end(extent) } else { axis.set_extent(extent) }
        });
    }

    /// Fills and measures outwards from the anchor until the viewport is covered.
    pub(super) fn fill_viewport(&self, target: Option<ScrollPoint>) -> Result<(), RowsChanged> {
        let list = self.list;
        let aim = || {
            if let Some(scroll_point) = target {
                list.scroller.move_to(list.flow(), self.position_for(scroll_point), Animation::Immediate);
            }
        };
        aim();
        let viewport = self.viewport();
        let is_in_sight =
            |anchor: Anchor| self.viewport().contains(&anchor.top) && list.cells.get(anchor.row).is_some();
        let jumped = !list.anchor.get().is_some_and(is_in_sight);
        let arrived_at_end =
            jumped && list.physics().extent().travel() > 0.0 && viewport.start >= list.physics().extent().max - 0.5;
        let at_end =
            target.is_none() && (arrived_at_end || list.sticks_to_bottom.get() && list.physics().is_bound_for_end());
        match target {
            Some(target) => list.anchor_at(target.row),
            None if arrived_at_end => list.anchor_at(list.count() - 1),
            None if !list.anchor.get().is_some_and(|anchor| viewport.contains(&anchor.top)) => {
                self.anchor_in_viewport()
            }
            None => {}
        }
        self.recycle()?;
        if list.anchor.get().is_some_and(|anchor| list.cells.get(anchor.row).is_none()) {
            // A frame that must fill a whole viewport has enough to do.
            list.lookahead.allowance.set(0.0);
        }
        for _ in 0..MAX_ROUNDS {
            let viewport = self.viewport();
            self.walk(viewport.clone(), |row| self.load(row).map(|()| true))?;
            self.update_extent(at_end);
            aim();
            if self.viewport() == viewport {
                break;
            }
            if list.anchor.get().is_some_and(|anchor| !self.widened(1.0, 1.0).contains(&anchor.top)) {
                self.anchor_in_viewport();
            }
        }
        // Edits may bring other rows into sight above the one being read, but only scrolling makes it another.
        if list.physics().position() != list.lookahead.last_position.get()
            || !list.anchor.get().is_some_and(is_in_sight)
        {
            self.anchor_in_viewport();
        }
        Ok(())
    }

    /// The row being read is the first that starts inside the viewport, or else the one that fills it.
    fn anchor_in_viewport(&self) {
        let (list, viewport) = (self.list, self.viewport());
        let starts_inside = |&row: &usize| list.span(row).start >= viewport.start - ROUNDING;
        let first_inside = list.rows_in(viewport.clone()).rows().take(MAX_CELLS).find(starts_inside);
        let row = first_inside.unwrap_or_else(|| list.row_at(viewport.start));
        // Staying with the same row of a line keeps it in sight while the lines are broken anew.
        if !list.anchor.get().is_some_and(|anchor| (anchor.top - list.span(row).start).abs() < ROUNDING) {
            list.anchor_at(row);
        }
    }

    /// Visits the rows from the anchor down to the end of `positions`, and then up to its start, while `visit` says so.
    pub(super) fn walk(
        &self,
        positions: Range<f64>,
        mut visit: impl FnMut(usize) -> Result<bool, RowsChanged>,
    ) -> Result<(), RowsChanged> {
        let list = self.list;
        let first = list.anchor.get().map_or(0, |anchor| anchor.row);
        if list.geometry().batches().is_some() {
            list.place_rows_in(positions.clone())?;
            let rows = list.rows_in(positions);
            let below = rows.ranges().iter().flat_map(|rows| rows.start.max(first + 1)..rows.end);
            let above = rows.ranges().iter().flat_map(|rows| rows.start..rows.end.min(first)).rev();
            return visit_while([first].into_iter().chain(below), &mut visit).and_then(|()| visit_while(above, visit));
        }
        // Each row that is visited is measured, which decides whether the next one is wanted.
        let mut row = first;
        while row < list.count() && (row == first || list.span(row).start < positions.end) && visit(row)? {
            row += 1;
        }
        row = first;
        while row > 0 && list.span(row - 1).end > positions.start && visit(row - 1)? {
            row -= 1;
        }
        Ok(())
    }

    /// Makes sure that `row` has a filled cell, and that its place is known.
    pub(super) fn load(&self, row: usize) -> Result<(), RowsChanged> {
        let list = self.list;
        list.place_row(row)?;
        list.measure(row, &list.cells.load(row, self)?.view)
    }

    fn place_cells(&self) {
        let list = self.list;
        let corner = list.corner();
        self.view.note_scroll(list.oriented_point(list.placed_at.replace(corner) - corner));
        for (row, holder) in list.cells.placed() {
            holder.view.set_frame(list.rect_for_row(row).unwrap_or_default());
        }
    }

    fn place_empty_view(&self) {
        let Some(view) = self.list.empty_view.borrow().clone() else { return };
        view.set_hidden_in_place(self.list.count() > 0);
        if self.list.count() == 0 {
            let room = self.list.row_area(self.view.bounds());
            let within = |wanted: f64, room: f64| if wanted > 0.0 { wanted.min(room) } else { room };
            let wanted = view.size_that_fits(Some(room.width));
            view.set_frame(
                room.centered(Size::new(within(wanted.width, room.width), within(wanted.height, room.height))),
            );
        }
    }

    /// A header stays at the top of the viewport until the next one pushes it out.
    fn place_headers(&self) -> Result<(), RowsChanged> {
        let list = self.list;
        let Some(headers) = list.headers.get() else { return Ok(()) };
        let (origin, viewport) = (list.origin(), self.viewport());
        let [first, last] = [viewport.start, viewport.end].map(|at| list.geometry().section_at(at - origin));
        let shown = first..(last + 1).min(list.geometry().sections().headed());
        headers.recycle(|section| shown.contains(&section));
        let in_use =
            headers.placed().into_iter().map(|(section, _)| section).filter(|section| !shown.contains(section));
        for section in shown.clone().chain(in_use) {
            self.check()?;
            let (top, next, height) = {
                let geometry = list.geometry();
                (geometry.section_top(section), geometry.section_top(section + 1), list.header_height())
            };
            let top = (origin + top).max(viewport.start.min(origin + next - height));
            headers.load(section, &HeaderOwner(self))?.view.set_frame(self.frame(top..top + height));
        }
        Ok(())
    }

    /// A header's, which does not scroll across.
    fn frame(&self, positions: Range<f64>) -> Rect {
        self.list.in_view(Rect::new(
            self.list.corner().x,
            positions.start,
            self.bounds.width,
            positions.end - positions.start,
        ))
    }

    pub(crate) fn viewport(&self) -> Range<f64> {
        self.widened(0.0, 0.0)
    }

    /// The viewport, and so many more of them behind and ahead of the scroll.
    pub(super) fn widened(&self, behind: f64, ahead: f64) -> Range<f64> {
        let (above, below) = if self.list.lookahead.backwards.get() { (ahead, behind) } else { (behind, ahead) };
        let (top, height) = (self.list.physics().position(), self.bounds.height);
        top - above * height..top + (1.0 + below) * height
    }
}

fn visit_while(
    rows: impl Iterator<Item = usize>,
    mut visit: impl FnMut(usize) -> Result<bool, RowsChanged>,
) -> Result<(), RowsChanged> {
    for row in rows.take(MAX_CELLS) {
        if !visit(row)? {
            break;
        }
    }
    Ok(())
}

struct HeaderOwner<'a>(&'a LayoutPass<'a>);

impl CellOwner for HeaderOwner<'_> {
    fn key_at(&self, _: usize) -> Option<KeyHash> {
        None
    }

    fn adopt(&self, header: &View) {
        header.set_background(Color::SECONDARY_BACKGROUND);
        self.0.view.insert_or_panic(header, self.0.list.index_behind_bars(self.0.view));
    }

    fn check(&self) -> Result<(), RowsChanged> {
        self.0.check()
    }
}

impl CellOwner for LayoutPass<'_> {
    fn key_at(&self, row: usize) -> Option<KeyHash> {
        self.list.handlers.key_of.get().map(|key_of| key_of(row))
    }

    fn adopt(&self, cell: &View) {
        self.view.insert_or_panic(cell, 0);
    }

    fn check(&self) -> Result<(), RowsChanged> {
        if self.list.version.get() == self.version { Ok(()) } else { Err(RowsChanged) }
    }
}
