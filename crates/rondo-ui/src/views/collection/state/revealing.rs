//! Scrolling to a part of a cell or of a header that has asked to be shown.

use std::ops::Range;

use super::collection::{Collection, RowAlignment};
use crate::geometry::Rect;
use crate::tree::View;
use crate::views::scroll::Animation;

impl Collection {
    pub(crate) fn show_cell_at(&self, view: &View, rect: Rect) {
        let holds = |cell: &View| cell.frame().contains(rect.center());
        let (area, part) = (self.in_content(rect), self.oriented(rect));
        // A row can lie behind the pinned header, and a rectangle does not say which of the two it is a part of.
        let is_pinned = self.pinned_header().is_some_and(|header| {
            let is_as_long = part.y == 0.0 && part.height == self.wide_content.pinned_length.get();
            holds(&header) && (is_as_long || header.contains_focus() || self.cells.find(holds).is_none())
        });
        if is_pinned {
            self.show_across(view, area.x..area.right());
        } else if let Some((_, holder)) = self.cells.find(holds) {
            let part = [part.y, part.bottom()].map(|edge| edge - self.oriented(holder.view.frame()).y);
            self.scroller.cancel_request();
            self.cell_to_show.replace((holder.view.downgrade(), part));
            self.show_across(view, area.x..area.right());
        } else if let Some((section, header)) = self.headers.get().and_then(|headers| headers.find(holds)) {
            // A header shows with the first row of its section.
            let row = self.section_rows(section).start;
            if header.view.distance_from_sight().is_some() && self.count() > 0 {
                self.request_scroll_to(row.min(self.count() - 1), RowAlignment::Nearest, Animation::Immediate);
                view.set_needs_layout();
            }
        }
    }

    /// Scrolls across as little as shows `part`. One that covers the viewport, as a whole row does, moves nothing.
    pub(super) fn show_across(&self, view: &View, part: Range<f64>) {
        self.scroller.update_physics(self.across(), |axis| {
            let (position, last) = (axis.position(), part.end - axis.extent().viewport);
            if !(part.start.min(last)..=part.start.max(last)).contains(&position) {
                axis.jump_to(position.max(last).min(part.start));
            }
        });
        view.set_needs_layout();
    }
}
