//! One row after another.

use std::rc::Rc;

use super::placement::Placement;
use super::protocol::{Batching, CollectionLayout, RowBatch};
use super::uniform_placement::UniformPlacement;

/// The layout of a [`ListView`](crate::ListView): one row after another, each as broad as the content. A row's length
/// is its height, or its width in a list that scrolls sideways.
#[derive(Clone)]
pub struct ListLayout(Lengths);

#[derive(Clone)]
enum Lengths {
    Measured,
    Uniform(f64),
    Varied(Rc<dyn Fn(usize) -> f64>),
}

impl ListLayout {
    /// Creates a layout in which each row is as long as its cell asks to be.
    pub fn measured() -> Self {
        Self(Lengths::Measured)
    }

    /// Creates a layout in which every row has the same `length`. This is the cheapest kind.
    pub fn uniform(length: f64) -> Self {
        Self(Lengths::Uniform(length))
    }

    /// Creates a layout that asks `length_of` for each row's length: once as the row nears the viewport, and in every
    /// layout while it is visible.
    pub fn varied(length_of: impl Fn(usize) -> f64 + 'static) -> Self {
        Self(Lengths::Varied(Rc::new(length_of)))
    }
}

impl CollectionLayout for ListLayout {
    fn place(&self, batch: &RowBatch<'_>) -> Box<dyn Placement> {
        let length = match &self.0 {
            Lengths::Measured => batch.fitting_length().unwrap_or_default(),
            Lengths::Uniform(length) => *length,
            Lengths::Varied(length_of) => length_of(batch.rows().start),
        };
        Box::new(UniformPlacement::new(batch, 1, length))
    }

    fn batching(&self) -> Batching {
        if let Lengths::Uniform(_) = self.0 { Batching::BySection } else { Batching::ByRow }
    }
}

impl std::fmt::Debug for ListLayout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ListLayout").field("batching", &self.batching()).finish_non_exhaustive()
    }
}
