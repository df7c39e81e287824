//! Values on ranges of a string.

use std::ops::Range;

/// The runs are in order, none is empty, and equal neighbours are one. So equal contents compare as equal.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Runs<T>(Vec<(Range<usize>, T)>);

impl<T> Default for Runs<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone + PartialEq> Runs<T> {
    /// The whole run that holds `byte`.
    pub(super) fn at(&self, byte: usize) -> Option<(Range<usize>, &T)> {
        let (range, value) = self.0.get(self.0.partition_point(|(range, _)| range.end <= byte))?;
        range.contains(&byte).then(|| (range.clone(), value))
    }

    /// The runs of `part`, cut to it and counted from its start.
    pub(super) fn within(&self, part: Range<usize>) -> impl Iterator<Item = (Range<usize>, &T)> {
        let Range { start, end } = part;
        let from_start = &self.0[self.0.partition_point(|(range, _)| range.end <= start)..];
        let inside = from_start.iter().take_while(move |(range, _)| range.start.max(start) < end);
        inside.map(move |(range, value)| (range.start.max(start) - start..range.end.min(end) - start, value))
    }

    pub(super) fn slice(&self, part: Range<usize>) -> Self {
        Self(self.within(part).map(|(range, value)| (range, value.clone())).collect())
    }

    /// Adds a run after all the others.
    pub(super) fn push(&mut self, range: Range<usize>, value: T) {
        match self.0.last_mut() {
            _ if range.is_empty() => {}
            Some((last, same)) if last.end == range.start && *same == value => last.end = range.end,
            _ => self.0.push((range, value)),
        }
    }

    /// Replaces `part` with `length` bytes that have the runs `new`, counted from their start.
    pub(super) fn splice(&mut self, part: Range<usize>, length: usize, new: &Self) {
        // Runs that only touch the part are taken too, since they may have to be joined.
        let first = self.0.partition_point(|(range, _)| range.end < part.start);
        let last = self.0.partition_point(|(range, _)| range.start <= part.end);
        let moved = |byte: usize| byte - part.end + part.start + length;
        let mut middle = Self::default();
        for (range, value) in &self.0[first..last] {
            middle.push(range.start..range.end.min(part.start), value.clone());
        }
        for (range, value) in &new.0 {
            middle.push(part.start + range.start..part.start + range.end, value.clone());
        }
        for (range, value) in self.0[first..last].iter().filter(|(range, _)| range.end > part.end) {
            middle.push(moved(range.start.max(part.end))..moved(range.end), value.clone());
        }
        if length != part.len() {
            self.0[last..].iter_mut().for_each(|(range, _)| *range = moved(range.start)..moved(range.end));
        }
        self.0.splice(first..last, middle.0);
    }

    /// Gives all of `part` one value, or none.
    pub(super) fn set(&mut self, part: Range<usize>, value: Option<T>) {
        let new = Self(value.map(|value| (0..part.len(), value)).into_iter().collect());
        self.splice(part.clone(), part.len(), &new);
    }
}
