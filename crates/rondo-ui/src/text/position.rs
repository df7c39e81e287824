//! Places in text.

/// Chooses between the two places on screen that one byte offset can have.
///
/// The end of a wrapped line and the start of the next have the same offset. So do two places where left-to-right text
/// meets right-to-left text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Affinity {
    /// The caret stands beside the character that starts at the byte.
    #[default]
    Downstream,
    /// The caret stands beside the character that ends at the byte.
    Upstream,
}

/// The position of a caret in text. A `usize` converts into the position [`before`](Self::before) that byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextPosition {
    /// The number of bytes before the caret.
    pub byte: usize,
    /// Which of its two neighbouring characters the caret stands beside.
    pub affinity: Affinity,
}

impl TextPosition {
    /// The position just before the character that starts at `byte`.
    pub const fn before(byte: usize) -> Self {
        Self { byte, affinity: Affinity::Downstream }
    }

    /// The position just after the character that ends at `byte`.
    pub const fn after(byte: usize) -> Self {
        Self { byte, affinity: Affinity::Upstream }
    }
}

impl From<usize> for TextPosition {
    fn from(byte: usize) -> Self {
        Self::before(byte)
    }
}
