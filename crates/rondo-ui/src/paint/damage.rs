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
    fn carry(self, rect: PixelRect) -> impl Iterator<Item = PixelRect> {
        rect.without(self.destination).chain([(rect + self.shift).intersection(self.destination)])
    }

    fn touches(&self, other: &Self) -> bool {
        let area = |each: &Self| each.destination.hull(each.destination + -each.shift);
        !area(self).intersection(area(other)).is_empty()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Damage {
    /// None is empty, and no two touch the same pixels.
    pub(crate) moves: Vec<PixelMove>,
    pub(crate) repaint: Region,
}

impl Damage {
    pub(crate) fn everything(size: PixelSize) -> Self {
        Self { moves: Vec::new(), repaint: Region::from_iter([PixelRect::of(size)]) }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.moves.is_empty() && self.repaint.is_empty()
    }

    /// Every pixel that may differ.
    pub(crate) fn changed(&self) -> Region {
        self.moves.iter().map(|each| each.destination).chain(self.repaint.rects()).collect()
    }

    /// Where the pixels of `rects` are after the moves.
    pub(crate) fn carry(&self, rects: impl IntoIterator<Item = PixelRect>) -> Vec<PixelRect> {
        self.moves.iter().fold(Vec::from_iter(rects), |rects, each| {
            rects.into_iter().flat_map(|rect| each.carry(rect)).filter(|rect| !rect.is_empty()).collect()
        })
    }

    /// This damage followed by `next`, still moving no pixel twice.
    fn then(&self, next: &Self) -> Self {
        let (mut sum, mut unmoved) = (next.clone(), Vec::from_iter(self.repaint.rects()));
        for first in &self.moves {
            let touched: Vec<_> = (0..next.moves.len()).filter(|&index| next.moves[index].touches(first)).collect();
            match touched[..] {
                [] => sum.moves.push(*first),
                [index] if self.moves.iter().filter(|other| other.touches(&next.moves[index])).count() == 1 => {
                    let second = next.moves[index];
                    let destination = second.destination.intersection(first.destination + second.shift);
                    sum.moves[index] = PixelMove { destination, shift: first.shift + second.shift };
                    sum.repaint.extend(first.destination.without(destination));
                    sum.repaint.extend(second.destination.without(destination));
                }
                _ => unmoved.push(first.destination),
            }
        }
        sum.repaint.extend(next.carry(unmoved));
        sum.moves.retain(|each| !each.destination.is_empty());
        sum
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

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// What brings a buffer that was presented `age` frames ago up to the newest frame. Age 0 is a new buffer.
    pub(crate) fn since(&self, age: usize, size: PixelSize) -> Damage {
        if age == 0 || age > self.0.len() {
            return Damage::everything(size);
        }
        self.0.range(..age - 1).rev().fold(self.0[age - 1].clone(), |sum, next| sum.then(next))
    }
}
