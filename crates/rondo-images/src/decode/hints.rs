//! What decodes learn about a file that makes later ones quicker.

use std::sync::Arc;

use parking_lot::Mutex;

use super::low_pass::Bookmarks;
use crate::pixel_size::PixelSize;

/// A file's length and its picture's size, by which a file that has changed unannounced is told from the old one.
pub(super) type FileIdentity = (u64, PixelSize);

/// Clones are the same notes.
#[derive(Clone, Default)]
pub(crate) struct DecodeHints(Arc<Mutex<(FileIdentity, Bookmarks)>>);

impl DecodeHints {
    pub(super) fn bookmarks(&self, file: FileIdentity) -> Bookmarks {
        let known = self.0.lock();
        if known.0 == file { known.1.clone() } else { Bookmarks::default() }
    }

    pub(super) fn keep(&self, file: FileIdentity, bookmarks: Bookmarks) {
        let mut known = self.0.lock();
        if known.0 != file || bookmarks.reach_further_than(&known.1) {
            *known = (file, bookmarks);
        }
    }
}
