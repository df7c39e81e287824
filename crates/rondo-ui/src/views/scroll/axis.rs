//! The two directions of scrolling.

use crate::geometry::Point;

/// The directions in which a [`ScrollView`](crate::ScrollView) scrolls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ScrollAxes {
    /// Up and down. The content gets the view's width.
    #[default]
    Vertical,
    /// Left and right. The content gets the view's height.
    Horizontal,
    /// Both.
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Horizontal,
    Vertical,
}

impl Axis {
    pub(super) const BOTH: [Self; 2] = [Self::Horizontal, Self::Vertical];

    pub(super) fn of(self, point: Point) -> f64 {
        match self {
            Self::Horizontal => point.x,
            Self::Vertical => point.y,
        }
    }

    pub(super) fn vector(self, length: f64) -> Point {
        match self {
            Self::Horizontal => Point::new(length, 0.0),
            Self::Vertical => Point::new(0.0, length),
        }
    }

    /// The axis along which `delta` mostly goes.
    pub(super) fn dominant(delta: Point) -> Self {
        if delta.x.abs() > delta.y.abs() { Self::Horizontal } else { Self::Vertical }
    }
}
