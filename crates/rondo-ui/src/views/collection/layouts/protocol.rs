//! What a collection view asks of its layout.

use std::any::Any;
use std::ops::Range;

use super::placement::Placement;
use crate::geometry::Axis;

/// Decides where the rows of a [`CollectionView`](crate::CollectionView) go.
///
/// The view divides its rows into *batches*, asks the layout to place each batch, and stacks the results from top to
/// bottom. The view handles everything else, including sections, selection, the keyboard and screen readers.
///
/// Write a layout as if the view scrolled down. A view that [scrolls sideways](crate::AnyCollectionView::set_axis) swaps
/// the two axes of every frame and direction for you.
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
    /// Returns where the rows of `batch` lie.
    ///
    /// This runs during layout, or earlier if the app asks where a row is. It is called again for the same rows when
    /// the view's breadth changes, and when any of them is edited, reloaded or
    /// [resized](crate::AnyCollectionView::invalidate_row_sizes).
    fn place(&self, batch: &RowBatch<'_>) -> Box<dyn Placement>;

    /// Returns how the view should divide its rows into batches. It is called once.
    fn batching(&self) -> Batching {
        Batching::BySection
    }

    /// Returns the gap between cells and around them. It is called once.
    ///
    /// The view takes half of the spacing off each side of every frame, so a layout should let its frames touch. With
    /// any spacing, cells get rounded corners.
    fn spacing(&self) -> f64 {
        0.0
    }
}

/// How a view divides its rows into batches for its layout. No batch is empty, or has rows of two sections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Batching {
    /// Each section is one batch. All sections are placed before anything is shown, so every offset is exact.
    BySection,
    /// A batch has about this many rows (clamped to between 16 and 65,536), and is placed as it nears the viewport. The
    /// lengths of other rows are estimated, so the cost does not depend on the number of rows.
    About(usize),
    /// Each row is one batch. It is placed once it has a cell that [can be measured](RowBatch::fitting_length), and
    /// again in every layout while it is visible. The view uses only the placement's length, and the row fills the
    /// breadth.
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
    /// Returns the indices of the rows. The first is item 0 of the [`Placement`].
    pub fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }

    /// Returns the width that is available for frames. In a view that scrolls sideways, this is the view's height.
    pub fn breadth(&self) -> f64 {
        self.breadth
    }

    /// Returns the axis along which the view scrolls. Only a layout that keeps the shapes of pictures needs this.
    pub fn axis(&self) -> Axis {
        self.axis
    }

    /// Returns whether the batch's last row is the last of its section. If not, another batch follows directly.
    pub fn ends_section(&self) -> bool {
        self.ends_section
    }

    /// Returns how long the row's frame must be for its filled cell to fit. Returns `None` unless the layout uses
    /// [`Batching::ByRow`].
    pub fn fitting_length(&self) -> Option<f64> {
        self.measure.map(|measure| measure())
    }
}

impl std::fmt::Debug for RowBatch<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RowBatch").field("rows", &self.rows).field("breadth", &self.breadth).finish_non_exhaustive()
    }
}
