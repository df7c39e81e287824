//! What can go wrong with a call that names nodes.

use std::ops::Range;

use super::children::MAX_NODES;

/// The error of a call that names nodes. The call has changed no nodes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OutlineError {
    /// The node is not among the children that have been loaded.
    #[error("the outline has not loaded such a node")]
    UnknownNode,
    /// The children named do not all exist.
    #[error("children {indices:?} are out of range: there are {count}")]
    OutOfRange {
        /// The indices that were named.
        indices: Range<usize>,
        /// How many children there are.
        count: usize,
    },
    /// A node would be moved into itself or one of its descendants.
    #[error("a node cannot move into itself or one of its descendants")]
    Cycle,
    /// There would be more than [`MAX_NODES`].
    #[error("an outline cannot have more than {MAX_NODES} nodes")]
    TooMany,
}
