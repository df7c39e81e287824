//! Ranges of bytes side by side along one axis, only some of which are laid out.

use std::ops::Range;

use crate::text::storage::TextChange;

/// The spans cover the text and one extra byte for its end, so that even an empty last line has a span.
pub(super) struct SpanList<T> {
    spans: Vec<Span<T>>,
    end: usize,
    /// How many spans know their offsets.
    summed: usize,
}

/// A span without content is a gap. The extent of a gap is an estimate, or zero until one is made.
struct Span<T> {
    start: usize,
    offset: f64,
    extent: f64,
    content: Option<T>,
}

impl<T> Span<T> {
    fn gap(start: usize, extent: f64) -> Self {
        Self { start, offset: 0.0, extent, content: None }
    }
}

impl<T> SpanList<T> {
    pub(super) fn new(text_length: usize) -> Self {
        Self { spans: vec![Span::gap(0, 0.0)], end: text_length + 1, summed: 0 }
    }

    /// Replaces all spans with one gap, and returns the content of the first.
    pub(super) fn reset(&mut self, text_length: usize) -> Option<T> {
        self.spans.truncate(1);
        (self.end, self.summed) = (text_length + 1, 0);
        std::mem::replace(&mut self.spans[0], Span::gap(0, 0.0)).content
    }

    pub(super) fn len(&self) -> usize {
        self.spans.len()
    }

    pub(super) fn range(&self, index: usize) -> Range<usize> {
        self.spans[index].start..self.spans.get(index + 1).map_or(self.end, |next| next.start)
    }

    pub(super) fn index_at(&self, byte: usize) -> usize {
        self.spans.partition_point(|span| span.start <= byte) - 1
    }

    pub(super) fn get(&self, index: usize) -> Option<&T> {
        self.spans[index].content.as_ref()
    }

    pub(super) fn content(&mut self, index: usize) -> &mut Option<T> {
        &mut self.spans[index].content
    }

    pub(super) fn contents(&mut self) -> impl Iterator<Item = &mut T> {
        self.spans.iter_mut().filter_map(|span| span.content.as_mut())
    }

    pub(super) fn extent(&self, index: usize) -> f64 {
        self.spans[index].extent
    }

    pub(super) fn set_extent(&mut self, index: usize, extent: f64) {
        if std::mem::replace(&mut self.spans[index].extent, extent) != extent {
            self.summed = self.summed.min(index + 1);
        }
    }

    pub(super) fn offset(&mut self, index: usize) -> f64 {
        for next in self.summed.max(1)..=index {
            self.spans[next].offset = self.spans[next - 1].offset + self.spans[next - 1].extent;
        }
        self.summed = self.summed.max(index + 1);
        self.spans[index].offset
    }

    pub(super) fn total(&mut self) -> f64 {
        self.offset(self.len() - 1) + self.extent(self.len() - 1)
    }

    /// Gives an extent to each gap that has none.
    pub(super) fn estimate(&mut self, estimate: impl Fn(Range<usize>) -> f64) {
        for index in 0..self.len() {
            if self.extent(index) == 0.0 && self.get(index).is_none() {
                self.set_extent(index, estimate(self.range(index)).ceil().max(1.0));
            }
        }
    }

    pub(super) fn forget_estimates(&mut self) {
        self.spans.iter_mut().filter(|span| span.content.is_none()).for_each(|gap| gap.extent = 0.0);
        self.summed = 0;
    }

    /// Makes a span start at `byte`, and returns its index. The content stays with the part before it.
    pub(super) fn split(&mut self, byte: usize) -> usize {
        if byte >= self.end {
            return self.len();
        }
        let index = self.index_at(byte);
        let (range, extent) = (self.range(index), self.extent(index));
        if range.start == byte {
            return index;
        }
        let share = |bytes: usize| (extent * bytes as f64 / range.len() as f64).round().max(extent.min(1.0));
        self.spans[index].extent = share(byte - range.start);
        self.spans.insert(index + 1, Span::gap(byte, share(range.end - byte)));
        self.summed = self.summed.min(index + 1);
        index + 1
    }

    /// Lets a span grow to `end`. The span that loses only its start to it becomes a gap.
    pub(super) fn extend(&mut self, index: usize, end: usize) {
        if self.range(index).end < end {
            let next = self.split(end);
            self.spans.drain(index + 1..next);
            self.summed = self.summed.min(index + 1);
        }
    }

    /// Makes one gap of `indices`, which hold all that `change` replaced.
    pub(super) fn follow(&mut self, indices: Range<usize>, change: &TextChange) {
        self.spans[indices.start] = Span::gap(self.spans[indices.start].start, 0.0);
        self.spans.drain(indices.start + 1..indices.end);
        self.shift_after(indices.start, change);
    }

    /// Follows a change inside one span.
    pub(super) fn shift_after(&mut self, index: usize, change: &TextChange) {
        let moved = |byte: usize| byte - change.replaced.end + change.inserted.end;
        self.spans[index + 1..].iter_mut().for_each(|span| span.start = moved(span.start));
        (self.end, self.summed) = (moved(self.end), self.summed.min(index));
    }

    /// Drops the content of the spans that `is_far` picks. Nothing moves.
    pub(super) fn evict(&mut self, is_far: impl Fn(Range<usize>, Range<f64>) -> bool) {
        for index in 0..self.len() {
            let offset = self.offset(index);
            if is_far(self.range(index), offset..offset + self.extent(index)) {
                self.spans[index].content = None;
            }
        }
        self.spans.dedup_by(|span, before| {
            let joins = span.content.is_none() && before.content.is_none();
            before.extent += if joins { span.extent } else { 0.0 };
            joins
        });
        self.summed = 0;
    }

    /// The byte that lies at `offset`, if bytes are evenly spread within each span.
    pub(super) fn guess(&mut self, offset: f64) -> usize {
        self.total();
        let index = self.spans.partition_point(|span| span.offset <= offset).saturating_sub(1);
        let (range, span) = (self.range(index), &self.spans[index]);
        let share = (offset - span.offset) / span.extent;
        range.start + ((share * range.len() as f64) as usize).min(range.len() - 1)
    }

    /// Finds the span that lies `distance` from the start of the span at `index`, and returns it with the remaining
    /// distance. `lay_out` lays out the span at a byte and returns its index. Every span on the way is laid out, so the
    /// result depends on no estimate.
    pub(super) fn walk(
        &mut self,
        mut index: usize,
        mut distance: f64,
        mut lay_out: impl FnMut(&mut Self, usize) -> usize,
    ) -> (usize, f64) {
        while distance < 0.0 && index > 0 {
            index = lay_out(self, self.range(index).start - 1);
            distance += self.extent(index);
        }
        while distance >= self.extent(index) && index + 1 < self.len() {
            distance -= self.extent(index);
            index = lay_out(self, self.range(index).end);
        }
        (index, distance)
    }
}
