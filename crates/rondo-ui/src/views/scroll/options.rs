//! Where and how a view scrolls.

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

/// Whether a change of position is shown as motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Animation {
    /// The next frame shows the new position.
    Immediate,
    /// The content glides there in 0.3 s, unless the theme reduces motion.
    Animated,
}
