//! How a decode ends early.

use std::io;

/// Why a file yields no pixels.
#[derive(Debug)]
pub(crate) enum Failure {
    Io(io::Error),
    /// This part of the file is damaged, or of a kind that only a full decoder takes.
    Declined(&'static str),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// Called after each row of blocks, since a row may take long and read nothing. An error ends the decode.
pub(crate) type Pause<'a> = &'a dyn Fn() -> io::Result<()>;
