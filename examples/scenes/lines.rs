//! A text file as rows of fields.

use std::io;
use std::path::Path;

pub(crate) struct Lines {
    text: String,
    starts: Vec<usize>,
}

impl Lines {
    pub(crate) fn read(path: &Path) -> io::Result<Self> {
        let text = fs_err::read_to_string(path)?;
        let body = text.trim_start_matches('\u{feff}');
        let starts = body.lines().map(|line| line.as_ptr().addr() - text.as_ptr().addr()).collect();
        Ok(Self { text, starts })
    }

    pub(crate) fn count(&self) -> usize {
        self.starts.len()
    }

    /// The fields of `row`, and then empty ones without end.
    pub(crate) fn fields(&self, row: usize) -> impl Iterator<Item = &str> {
        let line = self.text[self.starts[row]..].lines().next().unwrap_or_default();
        line.split('\t').chain(std::iter::repeat(""))
    }
}
