//! What a collection view asks of its layout.

use std::any::Any;
use std::ops::Range;

use super::placement::Placement;
use crate::geometry::Axis;

/// Decides where the rows of a [`CollectionView`](crate::CollectionView) go.
///
/// The view hands its layout a batch of rows, and puts the answers one below the other. It does the rest by itself:
/// sections, cells, selection, keys, prefetching, accessibility, and keeping the row being read in its place.
///
/// Write a layout as if the view scrolled down. When it [scrolls sideways](crate::CollectionView::set_axis), it swaps
/// the two axes of every frame and direction.
///
/// ```
/// use rondo_ui::{CollectionLayout, CollectionView, FramePlacement, Label, Placement, Rect, RowBatch};
///
/// /// Rows on alternate sides, as in a conversation.
/// struct Zigzag;
///
/// impl CollectionLayout for Zigzag {
///     fn place(&self, batch: &RowBatch<'_>) -> Box<dyn Placement> {
///         let half = batch.breadth() / 2.0;
///         let frame = |item: usize| Rect::new(half * (item % 2) as f64, 30.0 * item as f64, half, 60.0);
///         Box::new(FramePlacement::new((0..batch.rows().len()).map(frame)))
///     }
/// }
///
/// let view = CollectionView::new(Zigzag, Label::default);
/// view.set_rows(100, |label, row| label.set_text(format!("Row {row}")));
/// ```
pub trait CollectionLayout: Any {
    /// Places the rows of `batch`. It is called again for them when the breadth changes, and when any of them is
    /// edited, reloaded or [has another size](crate::CollectionView::invalidate_row_sizes).
    fn place(&self, batch: &RowBatch<'_>) -> Box<dyn Placement>;

    /// How many rows are placed at a time, and when. It is asked once.
    fn batching(&self) -> Batching {
        Batching::BySection
    }

    /// The room between cells and around them. The view takes half of it off each side of every frame, so a layout lets
    /// its frames touch. With any spacing, a selected cell is marked as a tile. It is asked once.
    fn spacing(&self) -> f64 {
        0.0
    }
}

/// How a view divides its rows into batches for its layout. No batch is empty, or has rows of two sections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Batching {
    /// Each section is a batch, and all are placed before the first shows. Every offset is exact.
    BySection,
    /// A batch has about so many rows, from 16 to 65,536, and is placed as it nears the viewport. Rows that are not
    /// placed count as the mean of those that are, so the cost does not depend on the number of rows.
    About(usize),
    /// Each row is a batch, which is placed once it has a cell that [can be measured](RowBatch::fitting_length), and
    /// again in each layout while it is in sight. Only the placement's length is kept, and the row fills the breadth.
    ByRow,
}

/// Adjacent rows for a [`CollectionLayout`] to place.
pub struct RowBatch<'a> {
    pub(in crate::views::collection) rows: Range<usize>,
    pub(in crate::views::collection) breadth: f64,
    pub(in crate::views::collection) axis: Axis,
    pub(in crate::views::collection) ends_section: bool,
    pub(in crate::views::collection) measure: Option<&'a dyn Fn() -> f64>,
}

impl RowBatch<'_> {
    /// The indices of the rows. The first is item 0 of the [`Placement`].
    pub fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }

    /// The room for frames, from side to side.
    pub fn breadth(&self) -> f64 {
        self.breadth
    }

    /// The axis along which the view scrolls. Only a layout that keeps the shapes of pictures needs to know.
    pub fn axis(&self) -> Axis {
        self.axis
    }

    /// Whether the last row is also the last of its section. If not, another batch follows without a header between.
    pub fn ends_section(&self) -> bool {
        self.ends_section
    }

    /// With [`Batching::ByRow`], how long the row's frame must be for its filled cell to fit.
    pub fn fitting_length(&self) -> Option<f64> {
        self.measure.map(|measure| measure())
    }
}

impl std::fmt::Debug for RowBatch<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RowBatch").field("rows", &self.rows).field("breadth", &self.breadth).finish_non_exhaustive()
    }
}
