//! The part of a layout that takes the viewport to a row, or to where the scrollbar's thumb is.

use super::layout_pass::LayoutPass;
use crate::views::collection::geometry::{ScrollPoint, ThumbScale};
use crate::views::collection::rows::RowsChanged;
use crate::views::collection::state::{RowAlignment, ScrollTarget};
use crate::views::scroll::{Animation, ThumbMove};

impl LayoutPass<'_> {
    /// Starts or steers a glide to the target row. Returns the target once this frame must show it exactly.
    /// It stays set until then, because user code may cut this layout short.
    pub(super) fn start_for_target(&self) -> Result<Option<ScrollTarget>, RowsChanged> {
        let list = self.list;
        let Some(mut target) = list.target.get() else { return Ok(None) };
        if list.places_lazily() {
            // The target's batch changes the estimate of all others, and so how far the viewport can go.
            list.place_row(target.row)?;
            self.update_extent(false);
        }
        if target.animation == Animation::Immediate && list.cells.get(target.row).is_some() {
            self.load(target.row)?;
        }
        if target.alignment == RowAlignment::Nearest {
            let [top, bottom] = [RowAlignment::Top, RowAlignment::Bottom]
                .map(|edge| self.position_for(self.scroll_point(target, edge)));
            target.alignment = match list.physics().position() {
                position if position > top || bottom > top => RowAlignment::Top,
                position if position < bottom => RowAlignment::Bottom,
                _ => {
                    list.target.take();
                    return Ok(None);
                }
            };
        }
        let position = self.position_for(self.scroll_point(target, target.alignment));
        if target.animation == Animation::Animated && !target.started {
            list.scroller.move_to(list.flow(), position, Animation::Animated);
        }
        if target.animation == Animation::Immediate || !list.physics().is_moving() {
            list.target.set(Some(target));
            return Ok(Some(target));
        }
        // The rows on the way are measured as they pass, which moves the target.
        list.scroller.update_physics(list.flow(), |axis| axis.retarget(position));
        list.target.set(Some(ScrollTarget { started: true, ..target }));
        Ok(None)
    }

    pub(super) fn scroll_point(
        &self,
        ScrollTarget { row, part, .. }: ScrollTarget,
        alignment: RowAlignment,
    ) -> ScrollPoint {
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
        ScrollPoint { row, within, offset: offset + into_row, in_viewport: share }
    }

    pub(super) fn position_for(&self, ScrollPoint { row, within, offset, in_viewport }: ScrollPoint) -> f64 {
        let span = self.list.span(row);
        span.start + within * (span.end - span.start) + offset - in_viewport * self.bounds.height
    }

    /// Goes where the thumb says, unless rows have turned out so short that this lies the other way.
    pub(super) fn follow_thumb(&self, ThumbMove { from, to, .. }: ThumbMove) -> Result<(), RowsChanged> {
        let (list, epoch) = (self.list, (self.list.scroller.bar_hold(), self.version));
        let before = ScrollPoint::at(&list.geometry(), list.physics().position() - list.origin(), 0.0);
        let freeze = || ThumbScale { geometry: list.geometry(), epoch };
        let scale = list.thumb_scale.take().unwrap_or_else(freeze);
        let scroll_point = scale.scroll_point(to);
        list.thumb_scale.replace(Some(scale));
        self.fill_viewport(Some(scroll_point))?;
        let went_back = (list.physics().position() - self.position_for(before)) * (to - from) < 0.0;
        if went_back && to > 0.0 && to < 1.0 { self.fill_viewport(Some(before)) } else { Ok(()) }
    }
}
