//! What a stack is told about where its subviews go.

use super::limits::SizeLimits;
use crate::geometry::{Axis, Insets};

/// How much of a [`Stack`](crate::Stack)'s length a subview gets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Sizing {
    /// What it would like. In a row that is too narrow, such views shrink in proportion to their widths.
    #[default]
    Fit,
    /// What it would like, however narrow the row is.
    Rigid,
    /// Exactly this much.
    Fixed(f64),
    /// A share, by this weight, of what the others leave.
    Grow(f64),
}

/// Where subviews sit across a [`Stack`](crate::Stack).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// At the left of a column, or the top of a row.
    Start,
    /// In the middle.
    Center,
    /// At the right of a column, or the bottom of a row.
    End,
    /// From edge to edge.
    Stretch,
}

/// Where subviews sit along a [`Stack`](crate::Stack) that they do not fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Justify {
    /// At the top of a column, or the left of a row.
    Start,
    /// In the middle.
    Center,
    /// At the bottom of a column, or the right of a row.
    End,
    /// From end to end, with equal gaps.
    SpaceBetween,
}

/// The settings of a [`Stack`](crate::Stack), as [`Stack::arrangement`](crate::Stack::arrangement) reads them back.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrangement {
    /// `Horizontal` for a row, and `Vertical` for a column.
    pub axis: Axis,
    /// The room between subviews.
    pub gap: f64,
    /// The room around the subviews.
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
    /// The subview's own wish, which is asked at each layout.
    pub(super) spans: bool,
}
