//! One layout of a list or grid: which rows get cells, and where those go.

use std::ops::Range;

use super::cells::{Cells, Owner, Standing};
use super::edit::RowsChanged;
use super::keys::Identity;
use super::lookahead::End;
use super::state::{Anchor, Collection, ROUNDING, RowAlignment, RowMetric, Target};
use super::thumb::{Spot, ThumbScale};
use crate::color::Color;
use crate::geometry::{Axis, Rect};
use crate::scroll_physics::ScrollExtent;
use crate::tree::View;
use crate::views::scroll::{Animation, ThumbMove};

/// Measuring can move the viewport, which may show more rows to measure. It settles in two or three rounds.
const MAX_ROUNDS: usize = 8;
// In viewports: cells are filled this far behind and ahead of the scroll, so that their images load early.
const BEHIND: f64 = 0.5;
const LEAST_AHEAD: f64 = 1.0;
const MOST_AHEAD: f64 = 3.0;
/// Beyond `LEAST_AHEAD`, cells reach as far as this many frames would scroll.
const FRAMES_AHEAD: f64 = 15.0;
/// In viewports: how much is filled outside the viewport in one frame, on top of what that frame scrolled.
const FILL_PER_FRAME: f64 = 0.34;
/// In viewports: how close an end is when it is reported, and how far ahead rows are announced.
const NEAR_END: f64 = 2.0;
const ANNOUNCED: f64 = MOST_AHEAD + 1.0;
/// No screen is larger. A view that is would need cells without bound.
const MAX_VIEWPORT: f64 = 32_768.0;
/// As a multiple of the theme's corner radius.
const GRID_CORNER: f64 = 10.0 / 6.0;

pub(super) struct Pass<'a> {
    list: &'a Collection,
    view: &'a View,
    bounds: Rect,
    metric: RowMetric,
    version: u64,
}

impl<'a> Pass<'a> {
    pub(super) fn run(list: &'a Collection, view: &'a View) {
        if list.follow_keys().is_err() {
            return;
        }
        let (metric, version) = (list.metric.borrow().clone(), list.version.get());
        let [width, height] = [view.bounds().width, view.bounds().height].map(|length| length.min(MAX_VIEWPORT));
        let bounds = list.measure_surround(list.turned(Rect::new(0.0, 0.0, width, height)));
        let pass = Self { list, view, bounds, metric, version };
        let headers = list.headers.get();
        let all_cells = || headers.as_deref().into_iter().chain([&list.cells]);
        all_cells().for_each(Cells::release_deserted);
        if width > 0.0 && height > 0.0 && pass.lay_out().and_then(|()| pass.check()).is_ok() {
            list.laid_out.set(pass.version);
            list.places.take();
            all_cells().for_each(Cells::trim_spares);
            list.scroller.finish_layout(view, list.row_area(view.bounds()));
        }
    }

    fn lay_out(&self) -> Result<(), RowsChanged> {
        let list = self.list;
        self.check()?;
        self.fit_columns()?;
        let (wanted, part) = list.cell_to_show.take();
        if let Some((row, _)) = list.cells.find(|cell| wanted.is(cell)) {
            let (alignment, animation) = (RowAlignment::Nearest, Animation::Immediate);
            list.target.set(Some(Target { row, alignment, animation, started: false, part: Some(part) }));
        }
        let sticks = list.sticks_to_bottom.get() && list.axis().is_bound_for_end();
        if !sticks && list.target.get().is_none() && list.laid_out.get() != self.version {
            self.measure_in_place()?;
        }
        self.load_cells_in_use()?;
        self.update_extent(sticks);
        list.thumb_scale.borrow_mut().take_if(|scale| scale.epoch != (list.scroller.bar_hold(), self.version));
        let thumb = list.scroller.take_thumb_move(list.flow()).filter(|thumb| thumb.from != thumb.to);
        let steered_away = !list.scroller.is_programmed() && list.target.get().is_some_and(|target| target.started);
        if list.scroller.apply_request() || steered_away || thumb.is_some() {
            list.target.take();
        }
        list.place_surround(self.bounds.width);
        self.check()?;
        if list.count() == 0 {
            list.visible.take();
        } else {
            let target = self.start_for_target()?;
            match thumb {
                Some(thumb) => self.follow_thumb(thumb)?,
                None => self.fill_viewport(target.map(|target| self.spot(target, target.alignment)))?,
            }
            if target.is_some() {
                list.target.take();
            }
            self.fill_ahead()?;
            self.place_cells();
            self.report();
        }
        self.place_headers()
    }

    fn fit_columns(&self) -> Result<(), RowsChanged> {
        if let RowMetric::Grid { min_width, spacing, height } = &self.metric {
            let columns = (((self.bounds.width - spacing) / (min_width + spacing)) as usize).max(1);
            let height = height(self.column_width(columns, *spacing) - spacing);
            self.check()?;
            self.list.geometry.borrow_mut().set_uniform(columns, height.max(1.0) + spacing);
        }
        Ok(())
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
        let outdated = self.list.cells.outdated();
        outdated.iter().filter(|(_, holder)| holder.view.is_in_use()).try_for_each(|(row, _)| self.load(*row))
    }

    fn update_extent(&self, follow_end: bool) {
        let extent = ScrollExtent::new(self.list.origin(), self.list.geometry.borrow().height(), self.bounds.height);
        self.list.scroller.update_physics(Axis::Vertical, |axis| {
            if follow_end { axis.follow_end(extent) } else { axis.set_extent(extent) }
        });
    }

    /// Starts or steers a glide to the target row. Returns the target once this frame must show it exactly.
    /// It stays set until then, because user code may cut this layout short.
    fn start_for_target(&self) -> Result<Option<Target>, RowsChanged> {
        let list = self.list;
        let Some(mut target) = list.target.get() else { return Ok(None) };
        if target.animation == Animation::Immediate && list.cells.get(target.row).is_some() {
            self.load(target.row)?;
        }
        if target.alignment == RowAlignment::Nearest {
            let [top, bottom] =
                [RowAlignment::Top, RowAlignment::Bottom].map(|edge| self.position_for(self.spot(target, edge)));
            target.alignment = match list.axis().position() {
                position if position > top || bottom > top => RowAlignment::Top,
                position if position < bottom => RowAlignment::Bottom,
                _ => {
                    list.target.take();
                    return Ok(None);
                }
            };
        }
        let position = self.position_for(self.spot(target, target.alignment));
        if target.animation == Animation::Animated && !target.started {
            list.scroller.move_to(Axis::Vertical, position, Animation::Animated);
        }
        if target.animation == Animation::Immediate || !list.axis().is_moving() {
            list.target.set(Some(target));
            return Ok(Some(target));
        }
        // The rows on the way are measured as they pass, which moves the target.
        list.scroller.update_physics(Axis::Vertical, |axis| axis.retarget(position));
        list.target.set(Some(Target { started: true, ..target }));
        Ok(None)
    }

    fn spot(&self, Target { row, part, .. }: Target, alignment: RowAlignment) -> Spot {
        let (header, span) = (self.list.header_height(), self.list.span(row));
        let (share, offset) = match alignment {
            RowAlignment::Top | RowAlignment::Nearest => (0.0, -header),
            RowAlignment::Center => (0.5, 0.0),
            RowAlignment::Bottom => (1.0, 0.0),
        };
        let (within, into_row) = match part.filter(|_| header + span.end - span.start > self.bounds.height) {
            Some([top, bottom]) => (0.0, top + share * (bottom - top)),
            None => (share, 0.0),
        };
        Spot { row, within, offset: offset + into_row, in_viewport: share }
    }

    fn position_for(&self, Spot { row, within, offset, in_viewport }: Spot) -> f64 {
        let span = self.list.span(row);
        span.start + within * (span.end - span.start) + offset - in_viewport * self.bounds.height
    }

    /// Goes where the thumb says, unless rows have turned out so short that this lies the other way.
    fn follow_thumb(&self, ThumbMove { from, to, .. }: ThumbMove) -> Result<(), RowsChanged> {
        let (list, epoch) = (self.list, (self.list.scroller.bar_hold(), self.version));
        let before = Spot::at(&list.geometry.borrow(), list.axis().position() - list.origin(), 0.0);
        let freeze = || ThumbScale { geometry: list.geometry.borrow().clone(), epoch };
        let spot = list.thumb_scale.borrow_mut().get_or_insert_with(freeze).spot(to);
        self.fill_viewport(Some(spot))?;
        let went_back = (list.axis().position() - self.position_for(before)) * (to - from) < 0.0;
        if went_back && to > 0.0 && to < 1.0 { self.fill_viewport(Some(before)) } else { Ok(()) }
    }

    /// Fills and measures outwards from the anchor until the viewport is covered.
    fn fill_viewport(&self, target: Option<Spot>) -> Result<(), RowsChanged> {
        let list = self.list;
        let aim = || {
            if let Some(spot) = target {
                list.scroller.move_to(Axis::Vertical, self.position_for(spot), Animation::Immediate);
            }
        };
        aim();
        let viewport = self.viewport();
        let is_in_sight =
            |anchor: Anchor| self.viewport().contains(&anchor.top) && list.cells.get(anchor.row).is_some();
        let jumped = !list.anchor.get().is_some_and(is_in_sight);
        let arrived_at_end =
            jumped && list.axis().extent().travel() > 0.0 && viewport.start >= list.axis().extent().max - 0.5;
        let at_end =
            target.is_none() && (arrived_at_end || list.sticks_to_bottom.get() && list.axis().is_bound_for_end());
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
        if list.axis().position() != list.lookahead.last_position.get() || !list.anchor.get().is_some_and(is_in_sight) {
            self.anchor_in_viewport();
        }
        Ok(())
    }

    /// The row being read is the first that starts inside the viewport, or else the one that fills it.
    fn anchor_in_viewport(&self) {
        let (list, viewport) = (self.list, self.viewport());
        let first = list.row_at(viewport.start);
        let next =
            Some(list.line(first).end).filter(|&next| next < list.count() && list.span(next).start < viewport.end);
        let row = next.filter(|_| list.span(first).start < viewport.start - ROUNDING).unwrap_or(first);
        // In a grid, staying with the same row keeps it in sight while the number of columns changes.
        if !list.anchor.get().is_some_and(|anchor| list.line(row).contains(&anchor.row)) {
            list.anchor_at(row);
        }
    }

    /// Visits the rows from the anchor down to the end of `positions`, and then up to its start, while `visit` says so.
    fn walk(
        &self,
        positions: Range<f64>,
        mut visit: impl FnMut(usize) -> Result<bool, RowsChanged>,
    ) -> Result<(), RowsChanged> {
        let list = self.list;
        let first = list.line(list.anchor.get().map_or(0, |anchor| anchor.row)).start;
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

    fn recycle(&self) -> Result<(), RowsChanged> {
        let (lookahead, position) = (&self.list.lookahead, self.list.axis().position());
        // Scrolling to the present offset can move it by a rounding error, which is no change of direction.
        if (position - lookahead.last_position.get()).abs() > ROUNDING {
            lookahead.backwards.set(position < lookahead.last_position.get());
        }
        let near = self.list.rows_in(self.widened(BEHIND + 0.25, MOST_AHEAD + 0.25));
        // Every walk starts at the anchor, even where headers keep it far from the viewport.
        let anchored = self.list.anchor.get().map_or(0..0, |anchor| self.list.line(anchor.row));
        let pressed = self.list.marks.borrow().press.map(|press| press.row);
        self.list.cells.recycle(|row| near.contains(&row) || anchored.contains(&row) || pressed == Some(row));
        self.check()
    }

    /// Fills some cells beyond the viewport, and asks for another frame while more are wanted.
    fn fill_ahead(&self) -> Result<(), RowsChanged> {
        let (list, lookahead) = (self.list, &self.list.lookahead);
        let step = (list.axis().position() - lookahead.last_position.replace(list.axis().position())).abs();
        let step = if step < self.bounds.height { step } else { 0.0 };
        let ahead = (LEAST_AHEAD + FRAMES_AHEAD * step / self.bounds.height).min(MOST_AHEAD);
        let mut wants_more = false;
        for positions in [self.widened(0.0, ahead), self.widened(BEHIND, 0.0)] {
            self.walk(positions, |row| {
                // A cell that has only moved is ready to be seen, and must not use up the allowance at each edit.
                if list.cells.standing(row) > Standing::Moved {
                    wants_more |= lookahead.allowance.get() <= 0.0;
                    if wants_more {
                        return Ok(false);
                    }
                    self.load(row)?;
                    let span = list.span(row);
                    lookahead.allowance.update(|left| left - (span.end - span.start) / list.line(row).len() as f64);
                }
                Ok(true)
            })?;
        }
        if !wants_more {
            // No fill is coming for these, and Tab and screen readers would find what they showed before.
            let pressed = list.marks.borrow().press.map(|press| press.row);
            list.cells.recycle_stale(pressed);
            self.check()?;
        }
        let viewport = self.viewport();
        self.update_extent(false);
        if self.viewport() != viewport {
            self.view.set_needs_layout();
        }
        if wants_more && !lookahead.frame_requested.replace(true) {
            let allowance = FILL_PER_FRAME * self.bounds.height + 2.0 * step;
            self.view.on_next_frame(move |view, _| {
                if let Some(list) = view.behavior::<Collection>() {
                    list.lookahead.frame_requested.set(false);
                    list.lookahead.allowance.set(allowance);
                    view.set_needs_layout();
                }
            });
        }
        Ok(())
    }

    /// Makes sure that `row` has a filled cell, and that its height is known.
    fn load(&self, row: usize) -> Result<(), RowsChanged> {
        let list = self.list;
        let holder = list.cells.load(row, self)?;
        let height = match &self.metric {
            RowMetric::Given(height_of) => height_of(row),
            RowMetric::Measured => list.fitting_length(&holder.view, list.surround.breadth.get()),
            RowMetric::Fixed | RowMetric::Grid { .. } => return Ok(()),
        };
        self.check()?;
        list.geometry.borrow_mut().set_height(row, height);
        Ok(())
    }

    fn place_cells(&self) {
        let list = self.list;
        let spacing = if let RowMetric::Grid { spacing, .. } = self.metric { spacing } else { 0.0 };
        let corner = list.corner();
        self.view.note_scroll(list.turned_point(list.placed_at.replace(corner) - corner));
        let radius = if spacing > 0.0 { (GRID_CORNER * self.view.theme().corner_radius()).round() } else { 0.0 };
        for (row, holder) in list.cells.placed() {
            holder.view.set_frame(list.rect_for_row(row).unwrap_or_default());
            holder.view.set_corner_radius(radius);
        }
    }

    /// A header stays at the top of the viewport until the next one pushes it out.
    fn place_headers(&self) -> Result<(), RowsChanged> {
        let list = self.list;
        let Some(headers) = list.headers.get() else { return Ok(()) };
        let (origin, viewport) = (list.origin(), self.viewport());
        let [first, last] = [viewport.start, viewport.end].map(|at| list.geometry.borrow().section_at(at - origin));
        let shown = first..(last + 1).min(list.geometry.borrow().headed_sections());
        headers.recycle(|section| shown.contains(&section));
        let in_use =
            headers.placed().into_iter().map(|(section, _)| section).filter(|section| !shown.contains(section));
        for section in shown.clone().chain(in_use) {
            self.check()?;
            let (top, next, height) = {
                let geometry = list.geometry.borrow();
                (geometry.section_top(section), geometry.section_top(section + 1), geometry.header_height())
            };
            let top = (origin + top).max(viewport.start.min(origin + next - height));
            headers.load(section, &HeaderOwner(self))?.view.set_frame(self.frame(top..top + height));
        }
        Ok(())
    }

    fn report(&self) {
        let (list, lookahead, axis) = (self.list, &self.list.lookahead, self.list.axis());
        list.visible.replace(list.rows_in(self.viewport()));
        for (end, distance) in
            [(End::Start, axis.position() - axis.extent().min), (End::Finish, axis.extent().max - axis.position())]
        {
            let near = distance < NEAR_END * self.bounds.height;
            if !lookahead.told(end).replace(near) && near && list.handlers.on_near[end as usize].get().is_some() {
                self.view.post_for_item(move |view| tell_of_end(view, end));
            }
        }
        let Some(on_prefetch) = list.handlers.on_prefetch.get() else { return };
        let wanted = list.rows_in(self.widened(0.0, ANNOUNCED));
        let old = lookahead.announced.replace(wanted.clone());
        let visible = list.visible.borrow().clone();
        let ahead = if lookahead.backwards.get() { wanted.start..visible.start } else { visible.end..wanted.end };
        for rows in [ahead.start..ahead.end.min(old.start), ahead.start.max(old.end)..ahead.end] {
            if !rows.is_empty() && self.check().is_ok() {
                on_prefetch(rows);
            }
        }
    }

    /// A header's, which does not scroll across.
    fn frame(&self, positions: Range<f64>) -> Rect {
        self.list.in_view(Rect { x: self.list.corner().x, width: self.bounds.width, ..self.list.band(positions) })
    }

    fn column_width(&self, columns: usize, spacing: f64) -> f64 {
        (self.bounds.width - spacing).max(0.0) / columns as f64
    }

    fn viewport(&self) -> Range<f64> {
        self.widened(0.0, 0.0)
    }

    /// The viewport, and so many more of them behind and ahead of the scroll.
    fn widened(&self, behind: f64, ahead: f64) -> Range<f64> {
        let (above, below) = if self.list.lookahead.backwards.get() { (ahead, behind) } else { (behind, ahead) };
        let (top, height) = (self.list.axis().position(), self.bounds.height);
        top - above * height..top + (1.0 + below) * height
    }
}

fn tell_of_end(view: &View, end: End) {
    let Some(list) = view.behavior::<Collection>() else { return };
    let was_telling = list.lookahead.is_telling.replace(true);
    list.handlers.on_near[end as usize].get().inspect(|handler| handler());
    list.lookahead.is_telling.set(was_telling);
}

struct HeaderOwner<'a>(&'a Pass<'a>);

impl Owner for HeaderOwner<'_> {
    fn key_at(&self, _: usize) -> Option<Identity> {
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

impl Owner for Pass<'_> {
    fn key_at(&self, row: usize) -> Option<Identity> {
        self.list.handlers.key_of.get().map(|key_of| key_of(row))
    }

    fn adopt(&self, cell: &View) {
        self.view.insert_or_panic(cell, 0);
    }

    fn check(&self) -> Result<(), RowsChanged> {
        if self.list.version.get() == self.version { Ok(()) } else { Err(RowsChanged) }
    }
}
