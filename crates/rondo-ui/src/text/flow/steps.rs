//! The moves of a caret that depend on where the characters are.

use std::ops::Range;

use super::text_flow::TextFlow;
use super::typesetter::Typesetter;
use crate::text::fragment::Side;
use crate::text::position::TextPosition;

impl TextFlow {
    /// One character to the left or the right on screen, and from the end of a line on to the next.
    pub(in crate::text) fn step(&self, from: TextPosition, side: Side) -> TextPosition {
        let mut position = from;
        // A change of font or direction can divide a grapheme, in a few places at most.
        for _ in 0..16 {
            position = self.query(|it| it.step(position, side));
            if self.storage().floor_grapheme(position.byte) == position.byte {
                break;
            }
        }
        position
    }

    /// The place at `x` in the line above or below, or in the line that is `distance` away if that is further.
    /// `distance` is negative for above. Returns `None` if there is no line that way.
    pub(in crate::text) fn step_vertically(&self, from: TextPosition, distance: f64, x: f64) -> Option<TextPosition> {
        let factor = self.scale().factor();
        self.query(|it| {
            let fragment = it.fragment_of(from);
            let (byte, middle) = (fragment.bytes().start, fragment.height / 2.0);
            let way = (distance.abs() * factor).max(middle + 0.5).copysign(distance);
            let (row, _) = it.row_from(byte, middle + way);
            if row == it.row(byte).0.start {
                return None;
            }
            let (byte, x) = it.byte_across(row, x * factor);
            Some(it.fragment(byte).position_at(x))
        })
    }

    /// The whole line that a caret at `position` is in, without its break.
    pub(in crate::text) fn row_of(&self, position: TextPosition) -> Range<usize> {
        self.query(|it| {
            let start = it.fragment_of(position).bytes().start;
            it.row(start).0
        })
    }

    /// The side on which the paragraph at `position` ends.
    pub(in crate::text) fn forward_side(&self, position: TextPosition) -> Side {
        Side::end(self.query(|it| it.fragment_of(position).shaped.is_rtl))
    }
}

impl Typesetter<'_> {
    fn step(&mut self, from: TextPosition, side: Side) -> TextPosition {
        let (length, fragment) = (self.storage().len(), self.fragment_of(from));
        let (placed, bytes, next) = (fragment.placed(), fragment.bytes(), fragment.next);
        let (slot, is_continued) = (fragment.slot(&placed, from), fragment.is_continued());
        let goes_forward = side == Side::end(fragment.shaped.is_rtl);
        let passed = if side == Side::Right { Some(slot) } else { slot.checked_sub(1) };
        if let Some(to) = passed.and_then(|index| placed.get(index)).map(|cluster| cluster.position(side)) {
            // The end of a wrapped line and the start of the next are one stop.
            let wraps = goes_forward && is_continued && to.byte == next && fragment.edge(side) == to;
            let start = wraps.then(|| self.fragment(next).edge(side.opposite()));
            return start.filter(|start| start.byte == next).unwrap_or(to);
        }
        let beyond = if goes_forward { Some(next).filter(|&next| next <= length) } else { bytes.start.checked_sub(1) };
        let Some(beyond) = beyond else { return from };
        let other = self.fragment(beyond);
        let other_end = Side::end(other.shaped.is_rtl);
        let entry = other.edge(if goes_forward { other_end.opposite() } else { other_end });
        let is_same_place = if goes_forward { is_continued } else { other.is_continued() };
        let placed = other.placed();
        let first = if side == Side::Right { placed.first() } else { placed.last() };
        first.filter(|_| is_same_place).map_or(entry, |cluster| cluster.position(side))
    }
}
