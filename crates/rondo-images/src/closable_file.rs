//! A file that can give up its descriptor between reads.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::error::ImageErrorKind;
use crate::file_state::FileState;

/// Once closed, it is opened again by the next read, which fails if the file has changed.
pub(crate) struct ClosableFile {
    path: PathBuf,
    state: FileState,
    file: Option<File>,
    position: u64,
}

impl ClosableFile {
    pub(crate) fn open(path: &Path) -> Result<Self, ImageErrorKind> {
        let metadata = fs::metadata(path)?;
        // Opening a named pipe would block until somebody writes to it.
        if !metadata.is_file() {
            return Err(ImageErrorKind::NotAFile);
        }
        Ok(Self { path: path.into(), state: FileState::of(&metadata), file: Some(File::open(path)?), position: 0 })
    }

    pub(crate) fn close(&mut self) {
        self.file = None;
    }

    fn file(&mut self) -> io::Result<&mut File> {
        match &mut self.file {
            Some(file) => Ok(file),
            closed => {
                if FileState::of(&fs::metadata(&self.path)?) != self.state {
                    return Err(io::Error::other("it changed while it was read"));
                }
                let mut file = File::open(&self.path)?;
                file.seek(SeekFrom::Start(self.position))?;
                Ok(closed.insert(file))
            }
        }
    }
}

impl Read for ClosableFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file()?.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for ClosableFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.file()?.seek(to)?;
        Ok(self.position)
    }
}
