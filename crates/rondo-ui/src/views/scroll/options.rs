//! Where and how a view scrolls.

use crate::geometry::Axis;

/// The directions in which a [`ScrollView`](crate::ScrollView) scrolls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ScrollAxes {
    /// Up and down. The content gets the view's width.
    #[default]
    Vertical,
    /// Left and right. The content gets the view's height.
    Horizontal,
    /// In all directions.
    Both,
}

impl ScrollAxes {
    pub(super) fn each(self) -> &'static [Axis] {
        match self {
            Self::Vertical => &[Axis::Vertical],
            Self::Horizontal => &[Axis::Horizontal],
            Self::Both => &Axis::BOTH,
        }
    }
}

/// Whether a change is animated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Animation {
    /// The next frame shows the result.
    Immediate,
    /// The change is animated, unless the theme reduces motion. A scroll or a zoom takes 0.3 s.
    Animated,
}
