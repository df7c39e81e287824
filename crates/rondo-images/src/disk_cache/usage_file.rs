//! The file that processes lock to change the folder. It also holds the folder's size, which saves counting the
//! entries.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use super::private;

/// The locked file. The system releases the lock if the process dies.
pub(super) struct UsageFile(File);

impl UsageFile {
    pub(super) fn lock(path: &Path) -> io::Result<Self> {
        let file = private::file().open(path)?;
        // Where there are no locks, writers that collide spoil an entry, which its checksum then rejects.
        if let Err(error) = file.lock() {
            log::debug!("{} cannot be locked: {error}", path.display());
        }
        Ok(Self(file))
    }

    /// A number of bytes that the entries do not exceed, unless it is missing or damaged.
    pub(super) fn usage(&mut self) -> Option<u64> {
        let mut numbers = [[0; 8]; 2];
        self.0.rewind().and_then(|()| self.0.read_exact(numbers.as_flattened_mut())).ok()?;
        let [usage, complement] = numbers.map(u64::from_le_bytes);
        (usage == !complement).then_some(usage)
    }

    pub(super) fn set_usage(&mut self, usage: u64) -> io::Result<()> {
        self.0.rewind()?;
        self.0.write_all([usage, !usage].map(u64::to_le_bytes).as_flattened())
    }
}

impl Drop for UsageFile {
    fn drop(&mut self) {
        // Closing is not enough while a child that was just forked has a copy of the descriptor.
        _ = self.0.unlock();
    }
}
