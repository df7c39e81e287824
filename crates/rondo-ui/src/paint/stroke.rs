//! How a line along a path looks.

use crate::geometry::clamp_length;

/// The width, ends and dashes of a line. A number converts into a solid line of that width. Corners are always round.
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
    /// A half circle extends beyond the end.
    #[default]
    Round,
    /// The line stops exactly at its end.
    Butt,
    /// A half square extends beyond the end.
    Square,
}

impl Stroke {
    /// Creates a solid line of `width`, with round ends.
    pub fn new(width: f64) -> Self {
        Self { width, cap: LineCap::Round, dashes: Vec::new(), phase: 0.0 }
    }

    /// Sets the shape of the ends.
    pub fn cap(self, cap: LineCap) -> Self {
        Self { cap, ..self }
    }

    /// Makes the line dashed. `lengths` alternates between dashes and gaps, and repeats. Each outline starts at the
    /// distance `phase` into the pattern.
    ///
    /// A pattern that is too fine to see gives a solid line. That is one finer than half a device pixel, or than a 64th
    /// of the line's width.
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
