//! Any frames, with an index that finds those in an area.

use super::placement::{Direction, Neighbor, Placement, clamp_frame, overlap};
use crate::geometry::Rect;
use crate::views::collection::rows::Selection;

/// A [`Placement`] that stores one frame for each item. The frames may be in any order.
///
/// It takes 40 bytes for each item, and 8 more if any frame starts above the one before it. See
/// [`CollectionLayout`](crate::CollectionLayout) for an example.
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
    /// Creates a placement from the items' frames. An arrow key moves to the nearest frame in its direction.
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

    /// Makes Left and Right move to the previous and the next item, so that they wrap from one line to the next.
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
