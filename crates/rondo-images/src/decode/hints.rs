//! What decodes learn about a file that makes later ones quicker.

use std::sync::Arc;

use parking_lot::Mutex;

use super::low_pass::Bookmarks;
use crate::pixel_size::PixelSize;

/// A file's length and its picture's size. They tell a file from its old version when its provider has no stamp.
pub(super) type FileIdentity = (u64, PixelSize);

/// Clones share the same hints.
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
