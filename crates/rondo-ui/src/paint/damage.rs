//! How to turn an older frame into a newer one: move some pixels, then repaint some.

use std::collections::VecDeque;

use super::Region;
use crate::geometry::PixelSize;
use crate::pixels::{Offset, PixelRect};

/// The oldest buffer that is brought up to date instead of repainted.
const MAX_AGE: usize = 3;

/// Each pixel of `destination` takes the value that was `shift` before it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PixelMove {
    pub(crate) destination: PixelRect,
    pub(crate) shift: Offset,
}

impl PixelMove {
    /// Where the pixels of `rect` are after the move.
    pub(crate) fn carry(self, rect: PixelRect) -> impl Iterator<Item = PixelRect> {
        rect.without(self.destination).chain([(rect + self.shift).intersection(self.destination)])
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Damage {
    pub(crate) moved: PixelMove,
    pub(crate) repaint: Region,
}

impl Damage {
    pub(crate) fn everything(size: PixelSize) -> Self {
        Self { moved: PixelMove::default(), repaint: Region::from_iter([PixelRect::of(size)]) }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.moved.destination.is_empty() && self.repaint.is_empty()
    }

    /// Every pixel that may differ, which is what the display must be told.
    pub(crate) fn changed(&self) -> Region {
        [self.moved.destination].into_iter().chain(self.repaint.rects()).collect()
    }

    /// This damage followed by `next`, still with a single move.
    fn then(&self, next: &Self) -> Self {
        let (first, second) = (self.moved, next.moved);
        let moved = match (first.destination.is_empty(), second.destination.is_empty()) {
            (true, _) => second,
            (_, true) => first,
            _ => PixelMove {
                destination: second.destination.intersection(first.destination + second.shift),
                shift: first.shift + second.shift,
            },
        };
        let mut repaint = next.repaint.clone();
        repaint.extend(self.repaint.rects().flat_map(|rect| second.carry(rect)));
        repaint.extend(first.destination.without(moved.destination));
        repaint.extend(second.destination.without(moved.destination));
        Self { moved, repaint }
    }
}

/// The damage of the last few frames of one size, for platforms that hand back a buffer more than one frame old.
#[derive(Default)]
pub(crate) struct DamageHistory(VecDeque<Damage>);

impl DamageHistory {
    pub(crate) fn push(&mut self, damage: Damage) {
        self.0.truncate(MAX_AGE - 1);
        self.0.push_front(damage);
    }

    /// What brings a buffer that was presented `age` frames ago up to the newest frame. Age 0 is a new buffer.
    pub(crate) fn since(&self, age: usize, size: PixelSize) -> Damage {
        if age == 0 || age > self.0.len() {
            return Damage::everything(size);
        }
        self.0.range(..age - 1).rev().fold(self.0[age - 1].clone(), |sum, next| sum.then(next))
    }
}
