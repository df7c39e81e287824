//! Pictures from files.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use crate::closable_file::ClosableFile;
use crate::error::ImageErrorKind;
use crate::file_state::{self, FileState};
use crate::provider::{ImageData, ImageDelivery, ImageKey, ImageProvider};

/// The provider behind a source that is a path.
#[derive(Clone, Debug)]
pub struct FileProvider(PathBuf);

impl FileProvider {
    /// Yields the file at `path`, which is not touched yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The path, as it was given.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Opens the file, as [`provide`](ImageProvider::provide) does. Folders, pipes and devices are refused.
    pub fn open(&self) -> Result<ImageData, ImageErrorKind> {
        ClosableFile::open(&self.0).map(ImageData::from_reader)
    }
}

impl ImageProvider for FileProvider {
    fn key(&self) -> ImageKey {
        ImageKey::new(&self.0, 0)
    }

    fn provide(&self, delivery: ImageDelivery) {
        delivery.complete(self.open());
    }

    fn stamp(&self) -> Option<u64> {
        let state = fs::metadata(&self.0).ok().map(|file| FileState::of(&file));
        Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(state))
    }

    fn fingerprint(&self) -> Option<Vec<u8>> {
        file_state::fingerprint(&self.0).map(|digest| digest.to_bytes().into())
    }
}
