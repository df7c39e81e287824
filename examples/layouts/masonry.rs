//! A layout that Rondo does not have, written with its public API alone.

use rondo_ui::{CollectionLayout, FramePlacement, Placement, Rect, RowBatch};

const SPACING: f64 = 8.0;

/// Columns of equal width. Each cell keeps its shape, and goes into the column that is shortest so far.
pub(crate) struct Masonry<F> {
    pub(crate) min_width: f64,
    pub(crate) aspect_ratio: F,
}

impl<F: Fn(usize) -> f64 + 'static> CollectionLayout for Masonry<F> {
    fn place(&self, batch: &RowBatch<'_>) -> Box<dyn Placement> {
        let columns = (batch.breadth() / self.min_width).floor().max(1.0);
        let (width, mut bottoms) = (batch.breadth() / columns, vec![0.0_f64; columns as usize]);
        Box::new(FramePlacement::new(batch.rows().map(|row| {
            let shortest = (0..bottoms.len()).min_by(|&a, &b| bottoms[a].total_cmp(&bottoms[b])).unwrap_or(0);
            let height = ((width - SPACING) / (self.aspect_ratio)(row)).round() + SPACING;
            let frame = Rect::new(shortest as f64 * width, bottoms[shortest], width, height);
            bottoms[shortest] += height;
            frame
        })))
    }

    fn spacing(&self) -> f64 {
        SPACING
    }
}
