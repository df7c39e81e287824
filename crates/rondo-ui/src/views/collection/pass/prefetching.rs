//! The part of a layout that keeps cells beyond the viewport, and tells the program what is coming.

use super::layout_pass::LayoutPass;
use crate::tree::View;
use crate::views::collection::cells::{CellOwner, CellStatus};
use crate::views::collection::geometry::ROUNDING;
use crate::views::collection::rows::RowsChanged;
use crate::views::collection::state::{Collection, End};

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

impl LayoutPass<'_> {
    pub(super) fn recycle(&self) -> Result<(), RowsChanged> {
        let (lookahead, position) = (&self.list.lookahead, self.list.physics().position());
        // Scrolling to the present offset can move it by a rounding error, which is no change of direction.
        if (position - lookahead.last_position.get()).abs() > ROUNDING {
            lookahead.backwards.set(position < lookahead.last_position.get());
        }
        let kept = self.widened(BEHIND + 0.25, MOST_AHEAD + 0.25);
        self.list.place_rows_in(kept.clone())?;
        let near = self.list.rows_in(kept);
        // Every walk starts at the anchor, even where headers keep it far from the viewport.
        let anchored = self.list.anchor.get().map(|anchor| anchor.row);
        let pressed = self.list.selected.borrow().press.map(|press| press.row);
        self.list.cells.recycle(|row| near.contains(row) || anchored == Some(row) || pressed == Some(row));
        self.check()
    }

    /// Fills some cells beyond the viewport, and asks for another frame while more are wanted.
    pub(super) fn fill_ahead(&self) -> Result<(), RowsChanged> {
        let (list, lookahead) = (self.list, &self.list.lookahead);
        let step = (list.physics().position() - lookahead.last_position.replace(list.physics().position())).abs();
        let step = if step < self.bounds.height { step } else { 0.0 };
        let ahead = (LEAST_AHEAD + FRAMES_AHEAD * step / self.bounds.height).min(MOST_AHEAD);
        let mut wants_more = false;
        for positions in [self.widened(0.0, ahead), self.widened(BEHIND, 0.0)] {
            self.walk(positions, |row| {
                // A cell that has only moved is ready to be seen, and must not use up the allowance at each edit.
                if list.cells.status(row) > CellStatus::Moved {
                    wants_more |= lookahead.allowance.get() <= 0.0;
                    if wants_more {
                        return Ok(false);
                    }
                    self.load(row)?;
                    let (area, breadth) = (list.area(row), list.geometry().breadth().unwrap_or(1.0));
                    lookahead.allowance.update(|left| left - area.height * area.width.max(1.0) / breadth);
                }
                Ok(true)
            })?;
        }
        if !wants_more {
            // No fill is coming for these, and Tab and screen readers would find what they showed before.
            let pressed = list.selected.borrow().press.map(|press| press.row);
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

    pub(super) fn report(&self) {
        let (list, lookahead, axis) = (self.list, &self.list.lookahead, self.list.physics());
        list.visible.replace(list.range_in(self.viewport()));
        for (end, distance) in
            [(End::Start, axis.position() - axis.extent().min), (End::Finish, axis.extent().max - axis.position())]
        {
            let near = distance < NEAR_END * self.bounds.height;
            if !lookahead.reported(end).replace(near) && near && list.handlers.on_near[end as usize].get().is_some() {
                self.view.post_for_item(move |view| report_end(view, end));
            }
        }
        let Some(on_prefetch) = list.handlers.on_prefetch.get() else { return };
        let wanted = list.range_in(self.widened(0.0, ANNOUNCED));
        let old = lookahead.announced.replace(wanted.clone());
        let visible = list.visible.borrow().clone();
        let ahead = if lookahead.backwards.get() { wanted.start..visible.start } else { visible.end..wanted.end };
        for rows in [ahead.start..ahead.end.min(old.start), ahead.start.max(old.end)..ahead.end] {
            if !rows.is_empty() && self.check().is_ok() {
                on_prefetch(rows);
            }
        }
    }
}

fn report_end(view: &View, end: End) {
    let Some(list) = view.behavior::<Collection>() else { return };
    let was_reporting = list.lookahead.is_reporting_end.replace(true);
    list.handlers.on_near[end as usize].get().inspect(|handler| handler());
    list.lookahead.is_reporting_end.set(was_reporting);
}
