//! Moving the viewport, and laying out what comes into it. Lengths are device pixels.

use std::ops::Range;

use super::passage::Block;
use super::typesetter::{Progress, Typesetter, Viewport};
use crate::geometry::{Point, Rect};
use crate::text::position::TextPosition;

/// After this many bytes have been shaped, blocks further than `KEPT_BYTES` from the viewport are dropped.
const MAX_SHAPED_BYTES: usize = 48 << 10;
const KEPT_BYTES: usize = 4 << 10;

impl Typesetter<'_> {
    pub(super) fn viewport(&mut self) -> Option<Rect> {
        let Viewport { size, below, beside, column } = (*self.viewport)?;
        let x = column.map_or(0.0, |byte| self.fragment(byte).caret_x(TextPosition::before(byte)));
        Some(Rect::at(Point::new((x + beside).round(), self.top_of(self.builder.state.anchor) + below), size))
    }

    pub(super) fn set_viewport(&mut self, rect: Rect) {
        self.viewport.get_or_insert_default().size = rect.size();
        let old = self.viewport().unwrap_or_default();
        if rect.y != old.y {
            let (end, above_end) = (self.storage().len(), self.blocks.total() - rect.y);
            let (anchor, below) = if rect.y <= 0.0 {
                (0, rect.y)
            } else if above_end <= rect.height && !self.is_near(rect.y) {
                self.builder.state.anchor = end;
                let height = self.fragment(end).height;
                self.row_from(end, height - above_end)
            } else {
                self.row_at(rect.y)
            };
            self.anchor_at(anchor, below);
        }
        if rect.x != old.x || rect.y != old.y {
            self.anchor_column(rect.x);
        }
        let bytes = self.visible_bytes();
        if self.builder.state.shaped_bytes > MAX_SHAPED_BYTES && !matches!(*self.progress, Progress::Complete(_)) {
            self.evict(bytes);
        }
    }

    fn anchor_at(&mut self, anchor: usize, below: f64) {
        self.builder.state.anchor = anchor;
        self.viewport.get_or_insert_default().below = below;
    }

    /// Ties the viewport's left edge, at `x`, to a byte of the first visible long line.
    fn anchor_column(&mut self, x: f64) {
        let Some(Viewport { size, .. }) = self.viewport.filter(|_| self.builder.options.is_unwrapped()) else {
            return self.viewport.get_or_insert_default().beside = x;
        };
        let rows = self.visible_rows();
        let (first, last) = (self.blocks.index_at(rows.start), self.blocks.index_at(rows.end.saturating_sub(1)));
        let long_line = (first..=last).find(|&index| matches!(self.blocks.get(index), Some(Block::LongLine(_))));
        let (mut column, mut beside) = (None, x);
        if let Some(row) = long_line.map(|index| self.blocks.range(index).start) {
            let leading = if self.fragment(row).shaped.is_rtl { size.width } else { 0.0 };
            let (part, edge) = self.byte_across(row, x + leading);
            let fragment = self.fragment(part);
            let byte = fragment.cluster_at(edge).map_or(part, |cluster| cluster.bytes.start);
            (column, beside) = (Some(byte), edge - leading - fragment.caret_x(TextPosition::before(byte)));
        }
        let viewport = self.viewport.get_or_insert_default();
        (viewport.column, viewport.beside) = (column, beside);
    }

    /// From the start of the first line in sight to that of the first below it.
    pub(super) fn visible_rows(&mut self) -> Range<usize> {
        let Some(Viewport { size, below, .. }) = *self.viewport else { return 0..self.storage().len() + 1 };
        let anchor = self.builder.state.anchor;
        let (first, last) =
            (self.row_from(anchor, below).0, self.row_from(anchor, below + (size.height - 1.0).max(0.0)).0);
        first..self.row(last).1
    }

    /// The bytes of the fragments in sight, which are then all laid out.
    pub(super) fn visible_bytes(&mut self) -> Range<usize> {
        let rows = self.visible_rows();
        let Some(rect) = self.viewport().filter(|_| self.builder.options.is_unwrapped()) else { return rows };
        let mut bytes = None;
        self.for_each_fragment(rows.clone(), Some(rect.x..rect.right()), |fragment| {
            bytes.get_or_insert(fragment.bytes()).end = fragment.next;
            true
        });
        bytes.unwrap_or(rows)
    }

    fn evict(&mut self, bytes: Range<usize>) {
        let kept = bytes.start.saturating_sub(KEPT_BYTES)..bytes.end + KEPT_BYTES;
        self.blocks.evict(|range, _| range.end <= kept.start || range.start >= kept.end);
        let (rect, width) = (self.viewport().unwrap_or_default(), f64::from(self.builder.options.width.unwrap_or(0.0)));
        for block in self.blocks.contents() {
            if let Block::LongLine(long_line) = block {
                let near = if long_line.is_rtl { width - rect.right() } else { rect.x };
                long_line.parts.evict(|_, span| span.end < near - rect.width || span.start > near + 2.0 * rect.width);
            }
        }
        self.builder.state.shaped_bytes = 0;
    }

    /// Around all of the text, as far as is known. It is at least as wide as the layout.
    pub(super) fn content_bounds(&mut self) -> Rect {
        let options = self.builder.options;
        let (mut left, mut right) = (0.0_f64, f64::from(options.width.unwrap_or(0.0)));
        let mut include = |width: f64, is_rtl: bool| {
            let x = options.left_of(width, is_rtl);
            (left, right) = (left.min(x.floor()), right.max((x + width).ceil()));
        };
        if options.limit() == f32::INFINITY {
            for block in self.blocks.contents() {
                match block {
                    Block::Passage(it) => it.lines.iter().for_each(|line| include(line.width.into(), it.shaped.is_rtl)),
                    Block::LongLine(long_line) => include(long_line.parts.total(), long_line.is_rtl),
                }
            }
        }
        Rect::new(left, 0.0, right - left, self.blocks.total())
    }

    /// Moves the viewport as little as shows a caret at `position`, and leaves no more room beyond the text than it must.
    pub(super) fn scroll_to_show(&mut self, position: TextPosition) {
        self.visible_bytes();
        let fragment = self.fragment_of(position);
        let (start, height) = (fragment.bytes().start, fragment.height);
        let Some(rect) = self.viewport() else { return };
        let top = self.top_of(start);
        if top < rect.y || height > rect.height {
            self.anchor_at(start, 0.0);
        } else if top + height > rect.bottom() {
            self.builder.state.anchor = start;
            let (anchor, below) = self.row_from(start, height - rect.height);
            self.anchor_at(anchor, below);
        }
        if !self.builder.options.is_unwrapped() {
            return;
        }
        // The first move lays out the surroundings, and the second takes in what that has changed.
        for _ in 0..2 {
            let x = self.fragment_of(position).caret_x(position);
            let (rect, content) = (self.viewport().unwrap_or_default(), self.content_bounds());
            let left = rect.x.min(content.right() - rect.width).max(content.x);
            self.anchor_column(left.max((x - rect.width).ceil()).min(x.floor()));
            self.visible_bytes();
        }
    }
}
