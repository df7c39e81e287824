//! Where the dividers are, in a form that can be saved.

use std::fmt;
use std::str::FromStr;

use crate::views::stack::Sizing;

/// Why a split view's positions could not be parsed or restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SplitError {
    /// This word of the text is not in the format of [`SplitPositions`].
    #[error("`{0}` is not the position of a pane")]
    Malformed(String),
    /// The positions are for a different number of panes.
    #[error("the positions are for {given} panes, but there are {count}")]
    PaneCount {
        /// How many panes the positions are for.
        given: usize,
        /// How many panes the split view has.
        count: usize,
    },
}

/// The sizes of a [`SplitView`](crate::SplitView)'s panes, and which of them are collapsed.
///
/// Save it with `to_string`, and read it back with `parse`. Growing panes are stored as weights, so the positions suit
/// a window of any size.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SplitPositions(pub(super) Vec<PanePosition>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PanePosition {
    pub(super) sizing: Sizing,
    pub(super) is_collapsed: bool,
}

/// Writes one word for each pane: `220` is a length, `1.5*` is a weight, and `fit` is the preferred size. A leading `!`
/// marks a collapsed pane.
impl fmt::Display for SplitPositions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, pane) in self.0.iter().enumerate() {
            write!(f, "{}{}", if index > 0 { " " } else { "" }, if pane.is_collapsed { "!" } else { "" })?;
            match pane.sizing {
                Sizing::Fixed(length) => write!(f, "{length}")?,
                Sizing::Grow(weight) => write!(f, "{weight}*")?,
                Sizing::Fit | Sizing::Rigid => f.write_str("fit")?,
            }
        }
        Ok(())
    }
}

impl FromStr for SplitPositions {
    type Err = SplitError;

    fn from_str(text: &str) -> Result<Self, SplitError> {
        let parse = |word: &str| parse_pane(word).ok_or_else(|| SplitError::Malformed(word.into()));
        text.split_whitespace().map(parse).collect::<Result<_, _>>().map(Self)
    }
}

fn parse_pane(word: &str) -> Option<PanePosition> {
    let number = |digits: &str| digits.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    let size = word.strip_prefix('!').unwrap_or(word);
    let sizing = match size.strip_suffix('*') {
        Some(weight) => Sizing::Grow(number(weight)?),
        None if size == "fit" => Sizing::Fit,
        None => Sizing::Fixed(number(size)?),
    };
    Some(PanePosition { sizing, is_collapsed: size != word })
}
