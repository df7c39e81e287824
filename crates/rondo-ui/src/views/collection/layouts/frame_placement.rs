//! Any frames, with an index that finds those in an area.

use super::placement::{Direction, Neighbor, Placement, clamp_frame, overlap};
use crate::geometry::Rect;
use crate::views::collection::rows::Selection;

/// A [`Placement`] made of one frame for each item, in any order from top to bottom. It takes 40 bytes for each, and 8
/// more if a frame starts above the one before it.
#[derive(Clone, Debug)]
pub struct FramePlacement {
    frames: Vec<Rect>,
    /// The items by their tops, or nothing if that is their own order.
    order: Vec<usize>,
    /// In that order, the lowest bottom so far.
    reach: Vec<f64>,
    is_in_lines: bool,
}

impl FramePlacement {
    /// Gives each item its frame from `frames`. An arrow key leads to the nearest frame that way.
    pub fn new(frames: impl IntoIterator<Item = Rect>) -> Self {
        let frames: Vec<_> = frames.into_iter().map(clamp_frame).collect();
        let mut order = Vec::new();
        if !frames.is_sorted_by(|a, b| a.y <= b.y) {
            order.extend(0..frames.len());
            order.sort_by(|&a, &b| frames[a].y.total_cmp(&frames[b].y));
        }
        let mut lowest = 0.0_f64;
        let reach = (0..frames.len()).map(|rank| {
            lowest = lowest.max(frames[order.get(rank).map_or(rank, |&item| item)].bottom());
            lowest
        });
        Self { reach: reach.collect(), frames, order, is_in_lines: false }
    }

    /// Has Left and Right go to the previous and the next row, also from the end of a line to the start of another.
    #[must_use]
    pub fn in_lines(self) -> Self {
        Self { is_in_lines: true, ..self }
    }
}

impl Placement for FramePlacement {
    fn length(&self) -> f64 {
        self.reach.last().copied().unwrap_or(0.0)
    }

    fn frame(&self, item: usize) -> Rect {
        self.frames.get(item).copied().unwrap_or_default()
    }

    fn items_in(&self, area: Rect) -> Selection {
        (self.reach.partition_point(|&bottom| bottom <= area.y)..self.frames.len())
            .map(|rank| self.order.get(rank).map_or(rank, |&item| item))
            .take_while(|&item| self.frames[item].y < area.bottom())
            .filter(|&item| overlap(self.frames[item], area))
            .collect()
    }

    fn neighbor(&self, _: usize, direction: Direction) -> Neighbor {
        if self.is_in_lines { Neighbor::in_lines(direction) } else { Neighbor::Nearest }
    }
}
