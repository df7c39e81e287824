//! How a line along a path looks.

use crate::geometry::clamp_length;

/// The width, ends and dashes of a line. Its joins are round. A number converts into a solid line of that width.
///
/// ```
/// # use rondo_ui::{LineCap, Stroke};
/// let dashed = Stroke::new(1.0).cap(LineCap::Butt).dashes(&[4.0, 2.0], 0.0);
/// let dotted = Stroke::new(2.0).dashes(&[0.0, 5.0], 0.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Stroke {
    pub(super) width: f64,
    pub(super) cap: LineCap,
    /// An even number of lengths, drawn and left out by turns.
    pub(super) dashes: Vec<f64>,
    pub(super) phase: f64,
}

/// The shape of the ends of a line, and of each of its dashes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LineCap {
    /// Half a disc beyond the end.
    #[default]
    Round,
    /// Nothing beyond the end.
    Butt,
    /// Half a square beyond the end.
    Square,
}

impl Stroke {
    /// A solid line with round ends.
    pub fn new(width: f64) -> Self {
        Self { width, cap: LineCap::Round, dashes: Vec::new(), phase: 0.0 }
    }

    /// Sets the shape of the ends.
    pub fn cap(self, cap: LineCap) -> Self {
        Self { cap, ..self }
    }

    /// Draws and leaves out `lengths` by turns, over and over. Each outline starts `phase` into the pattern.
    ///
    /// A pattern too fine to see, of less than half a device pixel or a 64th of the width, gives a solid line.
    pub fn dashes(self, lengths: &[f64], phase: f64) -> Self {
        let dashes = lengths.repeat(1 + lengths.len() % 2).into_iter().map(clamp_length).collect();
        Self { dashes, phase, ..self }
    }
}

impl From<f64> for Stroke {
    fn from(width: f64) -> Self {
        Self::new(width)
    }
}

impl From<&Self> for Stroke {
    fn from(stroke: &Self) -> Self {
        stroke.clone()
    }
}
