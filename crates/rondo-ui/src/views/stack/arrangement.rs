//! What a stack is told about where its subviews go.

use super::limits::SizeLimits;
use crate::geometry::{Axis, Insets};

/// How long a subview is along a [`Stack`](crate::Stack): its width in a row, or its height in a column.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Sizing {
    /// The subview's preferred length. If a row is too narrow, such subviews shrink in proportion to their widths.
    #[default]
    Fit,
    /// The subview's preferred length, even if the row is too narrow.
    Rigid,
    /// Exactly this length, within any [`SizeLimits`].
    Fixed(f64),
    /// A share of the space that the other subviews leave, in proportion to this weight.
    Grow(f64),
}

/// How subviews are aligned across a [`Stack`](crate::Stack): vertically in a row, or horizontally in a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// At the left of a column, or the top of a row.
    Start,
    /// In the middle.
    Center,
    /// At the right of a column, or the bottom of a row.
    End,
    /// Stretched from edge to edge.
    Stretch,
}

/// Where subviews go along a [`Stack`](crate::Stack) when they do not fill it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Justify {
    /// At the top of a column, or the left of a row.
    Start,
    /// In the middle.
    Center,
    /// At the bottom of a column, or the right of a row.
    End,
    /// Spread from one end to the other, with equal gaps between them.
    SpaceBetween,
}

/// The settings of a [`Stack`](crate::Stack), as [`Stack::arrangement`](crate::Stack::arrangement) reads them back.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrangement {
    /// `Horizontal` for a row, and `Vertical` for a column.
    pub axis: Axis,
    /// The space between subviews.
    pub gap: f64,
    /// The space between the subviews and the stack's edges.
    pub padding: Insets,
    /// Where subviews sit across the stack.
    pub align: Align,
    /// Where subviews sit along the stack.
    pub justify: Justify,
}

/// What decides the size of one subview.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Rule {
    pub(super) sizing: Sizing,
    pub(super) limits: SizeLimits,
    /// The result of the subview's `spans_stack`, which is read at each layout.
    pub(super) spans: bool,
}
