//! Pictures that keep their shapes, in lines that fill the breadth.

use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use super::frame_placement::FramePlacement;
use super::placement::{Placement, clamp_height};
use super::protocol::{Batching, CollectionLayout, RowBatch};
use crate::geometry::{Axis, Rect, clamp_length};

/// Several screens of pictures, which are placed in a small part of a frame.
const BATCH: usize = 256;
/// A batch must end with a full line, so what is left over is shared among its last lines.
const SHARING_LINES: usize = 5;
const RATIOS: RangeInclusive<f64> = 1.0 / 8.0..=16.0;
/// Lower lines would let one viewport hold millions of cells.
const LOWEST: f64 = 16.0;

/// A layout for photos of different shapes. It puts the cells in lines, and scales each line to fill the view's width.
/// The last line of a section is not stretched.
///
/// The layout asks for shapes only near the viewport, so its cost does not depend on the number of rows. Call
/// [`invalidate_row_sizes`](crate::AnyCollectionView::invalidate_row_sizes) when you learn a shape later.
///
/// ```
/// # use rondo_ui::{CollectionView, ImageView, JustifiedLayout};
/// let ratios = [1.5, 0.75, 1.0];
/// let photos = CollectionView::new(JustifiedLayout::new(180.0, 4.0, move |row| ratios[row]), ImageView::new);
/// ```
#[derive(Clone)]
pub struct JustifiedLayout {
    height: f64,
    spacing: f64,
    aspect_ratio: Rc<dyn Fn(usize) -> f64>,
}

impl JustifiedLayout {
    /// Creates a layout whose lines are about `height` high (at least 16), with `spacing` between the cells.
    ///
    /// `aspect_ratio` runs during layout, and returns a row's width divided by its height. Ratios are clamped to
    /// between 1/8 and 16. Zero, NaN and negative ratios count as 1.
    pub fn new(height: f64, spacing: f64, aspect_ratio: impl Fn(usize) -> f64 + 'static) -> Self {
        let height = clamp_height(height).max(LOWEST);
        Self { height, spacing: clamp_length(spacing), aspect_ratio: Rc::new(aspect_ratio) }
    }

    /// The width of `row`'s frame in a line of the usual height.
    fn natural_width(&self, row: usize, axis: Axis) -> f64 {
        let ratio = Some((self.aspect_ratio)(row)).filter(|&ratio| ratio > 0.0).unwrap_or(1.0);
        let ratio = ratio.clamp(*RATIOS.start(), *RATIOS.end());
        self.spacing + if axis == Axis::Vertical { self.height * ratio } else { self.height / ratio }
    }

    /// Adds the frames of a line whose natural `widths` are made to fill `breadth`.
    fn add_line(&self, frames: &mut Vec<Rect>, widths: &[f64], breadth: f64) {
        let (top, gaps) = (frames.last().map_or(0.0, |frame| frame.bottom()), self.spacing * widths.len() as f64);
        let scale = (breadth - gaps).max(0.0) / (widths.iter().sum::<f64>() - gaps);
        let height = clamp_height((scale * self.height).round().max(1.0) + self.spacing);
        let mut edge = 0.0_f64;
        frames.extend(widths.iter().map(|width| {
            let left = edge;
            edge += scale * (width - self.spacing) + self.spacing;
            Rect::new(left, top, edge - left, height)
        }));
    }
}

impl CollectionLayout for JustifiedLayout {
    fn place(&self, batch: &RowBatch<'_>) -> Box<dyn Placement> {
        let widths: Vec<_> = batch.rows().map(|row| self.natural_width(row, batch.axis())).collect();
        let mut lines = break_lines(&widths, batch.breadth());
        if !batch.ends_section() {
            let first = lines.drain(lines.len().saturating_sub(SHARING_LINES)..).next().map_or(0, |line| line.start);
            lines.extend(share_evenly(&widths, first, batch.breadth()));
        }
        let mut frames = Vec::with_capacity(widths.len());
        for line in lines {
            let is_ragged = batch.ends_section() && line.end == widths.len();
            let natural = if is_ragged { widths[line.clone()].iter().sum() } else { f64::INFINITY };
            self.add_line(&mut frames, &widths[line], batch.breadth().min(natural));
        }
        Box::new(FramePlacement::new(frames).in_lines())
    }

    fn batching(&self) -> Batching {
        Batching::About(BATCH)
    }

    fn spacing(&self) -> f64 {
        self.spacing
    }
}

impl std::fmt::Debug for JustifiedLayout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { height, spacing, .. } = self;
        f.debug_struct("JustifiedLayout").field("height", height).field("spacing", spacing).finish_non_exhaustive()
    }
}

/// An item stays on its line if half of it fits, so no line depends on those after it.
fn break_lines(widths: &[f64], breadth: f64) -> Vec<Range<usize>> {
    let (mut lines, mut used) = (Vec::<Range<usize>>::new(), 0.0);
    for (item, width) in widths.iter().enumerate() {
        match lines.last_mut() {
            Some(line) if used + width / 2.0 <= breadth => (line.end, used) = (item + 1, used + width),
            _ => {
                lines.push(item..item + 1);
                used = *width;
            }
        }
    }
    lines
}

/// Breaks the items from `first` on into lines that are about equally full.
fn share_evenly(widths: &[f64], first: usize, breadth: f64) -> Vec<Range<usize>> {
    let total: f64 = widths[first..].iter().sum();
    let share = total / (total / breadth).round().max(1.0);
    let (mut lines, mut used, mut current) = (Vec::<Range<usize>>::new(), 0.0, 0.0);
    for (item, width) in widths.iter().enumerate().skip(first) {
        let number = ((used + width / 2.0) / share).floor();
        match lines.last_mut() {
            Some(line) if number == current => line.end = item + 1,
            _ => lines.push(item..item + 1),
        }
        (used, current) = (used + width, number);
    }
    lines
}
