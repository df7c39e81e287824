//! The shapes of the mouse pointer.

/// A shape of the mouse pointer, for [`View::set_cursor`](crate::View::set_cursor).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cursor {
    /// The usual arrow.
    #[default]
    Arrow,
    /// The I-beam, over text that can be selected.
    Text,
    /// A pointing hand, over a link.
    PointingHand,
    /// A cross, for choosing a point.
    Crosshair,
    /// An open hand, over something that can be dragged.
    Grab,
    /// A closed hand, during a drag.
    Grabbing,
    /// A pointer with a plus, during a drag that would copy.
    DragCopy,
    /// Arrows to the left and right.
    ResizeHorizontal,
    /// Arrows up and down.
    ResizeVertical,
    /// The program is busy.
    Wait,
    /// Nothing can be done here.
    NotAllowed,
}
