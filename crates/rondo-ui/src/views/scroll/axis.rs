//! The two directions of scrolling.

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
