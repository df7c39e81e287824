//! Equal cells in as many columns as fit.

use std::rc::Rc;

use super::placement::Placement;
use super::protocol::{CollectionLayout, RowBatch};
use super::uniform_placement::UniformPlacement;
use crate::geometry::clamp_length;

/// Narrower cells would let one viewport hold millions.
const NARROWEST: f64 = 8.0;

/// The layout of a [`GridView`](crate::GridView): equal cells in as many columns as fit. By default they are squares of
/// at least 160, 8 apart.
#[derive(Clone)]
pub struct GridLayout {
    min_width: f64,
    most_columns: usize,
    spacing: f64,
    height: Rc<dyn Fn(f64) -> f64>,
}

impl GridLayout {
    /// Creates a layout with as many columns as fit when each cell is `min_width` wide (at least 8) and cells are
    /// `spacing` apart. The cells are then widened to fill the view.
    ///
    /// `height` is given a cell's width during layout, and returns its height. In a view that scrolls sideways, width
    /// and height change places.
    pub fn new(min_width: f64, spacing: f64, height: impl Fn(f64) -> f64 + 'static) -> Self {
        let min_width = clamp_length(min_width).max(NARROWEST);
        Self { min_width, most_columns: usize::MAX, spacing: clamp_length(spacing), height: Rc::new(height) }
    }

    /// Creates a layout with `count` columns, whatever the width of the view. It has fewer only if their cells would be
    /// narrower than 8. One column in a view that scrolls sideways makes a film strip.
    pub fn with_columns(count: usize, spacing: f64, height: impl Fn(f64) -> f64 + 'static) -> Self {
        Self { most_columns: count, ..Self::new(NARROWEST, spacing, height) }
    }

    /// Returns the number of columns in a batch of this [breadth](RowBatch::breadth).
    pub fn columns(&self, breadth: f64) -> usize {
        ((breadth / (self.min_width + self.spacing)) as usize).min(self.most_columns).max(1)
    }
}

impl Default for GridLayout {
    fn default() -> Self {
        Self::new(160.0, 8.0, |width| width)
    }
}

impl CollectionLayout for GridLayout {
    fn place(&self, batch: &RowBatch<'_>) -> Box<dyn Placement> {
        let columns = self.columns(batch.breadth());
        let height = (self.height)(batch.breadth() / columns as f64 - self.spacing);
        Box::new(UniformPlacement::new(batch, columns, height.max(1.0) + self.spacing))
    }

    fn spacing(&self) -> f64 {
        self.spacing
    }
}

impl std::fmt::Debug for GridLayout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { min_width, most_columns, spacing, .. } = self;
        f.debug_struct("GridLayout")
            .field("min_width", min_width)
            .field("most_columns", most_columns)
            .field("spacing", spacing)
            .finish_non_exhaustive()
    }
}
