//! Files and folders that only their owner can open. On Windows they inherit the rights of the folder above.

use std::fs::{self, DirBuilder, Metadata, OpenOptions};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

pub(super) fn file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.read(true).write(true).create(true);
    #[cfg(unix)]
    options.mode(0o600);
    options
}

/// Whether `path` is a folder, and no link to one, in which nobody else can have put anything.
pub(super) fn is_folder(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|folder| folder.is_dir() && is_closed(&folder))
}

/// Makes the folder and those above it, or closes the one that is there.
pub(super) fn make_folder(path: &Path) -> io::Result<()> {
    if is_folder(path) {
        return Ok(());
    }
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(path)?;
    #[cfg(unix)]
    if fs::symlink_metadata(path)?.is_dir() {
        fs::set_permissions(path, fs::Permissions::from_mode(0o700))?;
    }
    if is_folder(path) { Ok(()) } else { Err(io::Error::other("it is a link, or cannot be made private")) }
}

#[cfg(unix)]
fn is_closed(folder: &Metadata) -> bool {
    folder.permissions().mode() & 0o077 == 0
}

#[cfg(not(unix))]
fn is_closed(_: &Metadata) -> bool {
    true
}
