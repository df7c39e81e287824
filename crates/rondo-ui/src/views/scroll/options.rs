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
    /// Both.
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

/// Whether a change of position is shown as motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Animation {
    /// The next frame shows the new position.
    Immediate,
    /// The content glides there in 0.3 s, unless the theme reduces motion.
    Animated,
}
