//! Pictures from files.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use crate::closable_file::ClosableFile;
use crate::error::ImageErrorKind;
use crate::file_state::{self, FileState};
use crate::provider::{ImageData, ImageDelivery, ImageKey, ImageProvider};

/// Provides a picture from a file. An [`ImageSource`](crate::ImageSource) that is made from a path uses it.
#[derive(Clone, Debug)]
pub struct FileProvider(PathBuf);

impl FileProvider {
    /// Creates a provider for the file at `path`. This does not touch the file.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The path, as it was given.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Opens the file, as [`provide`](ImageProvider::provide) does.
    ///
    /// # Errors
    /// If the file cannot be opened, or the path names a folder, a pipe or a device.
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
