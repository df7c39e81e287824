//! What the user has made of a table's columns, as a value and as text.

use std::fmt;
use std::str::FromStr;

/// Which way rows are sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SortDirection {
    /// The least first.
    Ascending,
    /// The greatest first.
    Descending,
}

impl SortDirection {
    /// Returns the other direction.
    #[must_use]
    pub fn reversed(self) -> Self {
        match self {
            Self::Ascending => Self::Descending,
            Self::Descending => Self::Ascending,
        }
    }

    /// Turns the result of an ascending comparison into one for this direction.
    pub fn apply(self, ascending: std::cmp::Ordering) -> std::cmp::Ordering {
        if self == Self::Ascending { ascending } else { ascending.reverse() }
    }
}

/// The column and the direction by which a table is sorted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sort {
    /// The [id](crate::Column::id) of the column.
    pub column: String,
    /// Whether the sort is ascending or descending.
    pub direction: SortDirection,
}

impl Sort {
    /// Creates a sort by the column with the id `column`.
    pub fn new(column: impl Into<String>, direction: SortDirection) -> Self {
        Self { column: column.into(), direction }
    }
}

/// The order, widths and visibility of a table's columns, and its sort.
///
/// To save the state, write `to_string()` to a file. To restore it, `parse` that text and pass the result to
/// [`set_column_state`](crate::TableView::set_column_state). Later releases of Rondo will go on reading the text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ColumnState {
    /// From left to right, with the hidden ones in their places.
    pub columns: Vec<SavedColumn>,
    /// The sort that the header shows.
    pub sort: Option<Sort>,
}

/// One column in a [`ColumnState`].
#[derive(Clone, Debug, PartialEq)]
pub struct SavedColumn {
    /// Its [id](crate::Column::id).
    pub id: String,
    /// The width that the user or the app has set. With `None` the column has its [initial
    /// width](crate::Column::width), and may be [flexible](crate::Column::flexible).
    pub width: Option<f64>,
    /// Whether it is hidden.
    pub is_hidden: bool,
}

/// Why something could not be done to a table's columns.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ColumnError {
    /// No column has this id.
    #[error("the table has no column with the id {0:?}")]
    Unknown(String),
    /// The text is not that of a [`ColumnState`].
    #[error("line {line} is not part of a table's column state")]
    Malformed {
        /// The first line that is wrong, counted from 1.
        line: usize,
    },
}

impl fmt::Display for ColumnState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for SavedColumn { id, width, is_hidden } in &self.columns {
            let width = width.map_or("auto".into(), |width| width.to_string());
            writeln!(f, "{} {width} {}", if *is_hidden { "hidden" } else { "shown" }, quote(id))?;
        }
        let Some(Sort { column, direction }) = &self.sort else { return Ok(()) };
        let direction = if *direction == SortDirection::Ascending { "ascending" } else { "descending" };
        writeln!(f, "sort {direction} {}", quote(column))
    }
}

impl FromStr for ColumnState {
    type Err = ColumnError;

    fn from_str(text: &str) -> Result<Self, ColumnError> {
        let mut state = Self::default();
        for (index, line) in text.lines().map(str::trim).enumerate().filter(|(_, line)| !line.is_empty()) {
            state.read_line(line).ok_or(ColumnError::Malformed { line: index + 1 })?;
        }
        Ok(state)
    }
}

impl ColumnState {
    fn read_line(&mut self, line: &str) -> Option<()> {
        let mut words = line.splitn(3, ' ');
        let (kind, value, id) = (words.next()?, words.next()?, unquote(words.next()?)?);
        match (kind, value) {
            ("sort", "ascending") => self.sort = Some(Sort::new(id, SortDirection::Ascending)),
            ("sort", "descending") => self.sort = Some(Sort::new(id, SortDirection::Descending)),
            ("shown" | "hidden", _) => {
                let width = if value == "auto" { None } else { Some(value.parse().ok()?) };
                self.columns.push(SavedColumn { id, width, is_hidden: kind == "hidden" });
            }
            _ => return None,
        }
        Some(())
    }
}

fn quote(id: &str) -> String {
    format!("\"{}\"", id.replace('\\', "\\\\").replace('\n', "\\n"))
}

fn unquote(text: &str) -> Option<String> {
    let pieces = text.strip_prefix('"')?.strip_suffix('"')?.split("\\\\");
    Some(pieces.map(|piece| piece.replace("\\n", "\n")).collect::<Vec<_>>().join("\\"))
}
