//! Reading folders. All of this waits for the disk, so it runs on workers. Nothing here writes.

use std::fs::{DirEntry, ReadDir};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rondo_ui::ImageFormat;

/// Where pictures come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Samples,
    Folder(PathBuf),
}

impl Place {
    pub(crate) fn folder(&self) -> Option<&Path> {
        match self {
            Self::Folder(folder) => Some(folder),
            Self::Samples => None,
        }
    }

    pub(crate) fn title(&self) -> String {
        match self {
            Self::Samples => "Generated Samples".into(),
            Self::Folder(path) => path.file_name().unwrap_or(path.as_os_str()).display().to_string(),
        }
    }
}

/// A pass over a folder's entries, in whatever order the file system has them.
pub(crate) struct Scan {
    entries: ReadDir,
    /// The files found so far that may be pictures.
    pub(crate) found: Vec<PathBuf>,
    pub(crate) is_finished: bool,
}

impl Scan {
    pub(crate) fn start(folder: &Path) -> io::Result<Self> {
        Ok(Self { entries: folder.read_dir()?, found: Vec::new(), is_finished: false })
    }

    /// Looks at the next `count` entries.
    pub(crate) fn advance(mut self, count: usize) -> io::Result<Self> {
        let entries = self.entries.by_ref().take(count).collect::<io::Result<Vec<_>>>()?;
        self.is_finished = entries.len() < count;
        let paths = entries.iter().map(DirEntry::path).filter(|path| !is_hidden(path));
        self.found
            .extend(paths.filter(|path| path.extension().is_none() || ImageFormat::for_file_name(path).is_some()));
        Ok(self)
    }
}

pub(crate) fn modified(folder: &Path) -> Option<SystemTime> {
    folder.metadata().and_then(|metadata| metadata.modified()).ok()
}

/// The folders in `folder`, by name.
pub(crate) fn subfolders(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths: Vec<_> = folder.read_dir()?.flatten().filter(is_subfolder).map(|entry| entry.path()).collect();
    paths.sort_by(|a, b| natord::compare_ignore_case(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(paths)
}

/// Whether a short look shows that `folder` has no folders in it.
pub(crate) fn is_leaf(folder: &Path) -> bool {
    const MOST_ENTRIES: usize = 500;
    let is_file_near_start = |(index, entry)| index < MOST_ENTRIES && !is_subfolder(&entry);
    folder.read_dir().is_ok_and(|entries| entries.flatten().enumerate().all(is_file_near_start))
}

pub(crate) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn is_subfolder(entry: &DirEntry) -> bool {
    let is_folder = |kind: std::fs::FileType| kind.is_dir() || kind.is_symlink() && leads_onward(&entry.path());
    entry.file_type().is_ok_and(is_folder) && !is_hidden(&entry.path())
}

/// Whether a link leads to a folder, and not back to one on the way here, which would make the tree endless.
fn leads_onward(link: &Path) -> bool {
    let Some(target) = Some(link).filter(|link| link.is_dir()).and_then(|link| link.canonicalize().ok()) else {
        return false;
    };
    !link.ancestors().skip(1).flat_map(Path::canonicalize).any(|above| above.starts_with(&target))
}
