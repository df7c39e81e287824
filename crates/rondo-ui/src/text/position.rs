//! Places in text.

/// Which character a position belongs to, where one byte has two places on screen: at the end of a wrapped line, and
/// where directions meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Affinity {
    /// The character that starts at the byte.
    #[default]
    Downstream,
    /// The character that ends at the byte.
    Upstream,
}

/// A place for a caret. A byte converts into one that is [`before`](Self::before) it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextPosition {
    /// How many bytes of the text come before it.
    pub byte: usize,
    /// The side that it leans to.
    pub affinity: Affinity,
}

impl TextPosition {
    /// At the character that starts at `byte`.
    pub const fn before(byte: usize) -> Self {
        Self { byte, affinity: Affinity::Downstream }
    }

    /// At the character that ends at `byte`.
    pub const fn after(byte: usize) -> Self {
        Self { byte, affinity: Affinity::Upstream }
    }
}

impl From<usize> for TextPosition {
    fn from(byte: usize) -> Self {
        Self::before(byte)
    }
}
