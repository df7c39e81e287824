//! The files of a cache. Readers take no lock, since an entry appears whole, by a rename.

use std::fs::{self, DirEntry, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bytemuck::Pod;

use super::entry::{self, Entry, Name, VERSION};
use super::private;
use super::usage_file::UsageFile;
use crate::digest::Digest;

/// Files take whole blocks of a disk.
const BLOCK: u64 = 4096;
/// The entry that is being written. There is one name for it, so kills leave at most one such file.
const INCOMING: &str = "incoming";

#[derive(Debug)]
pub(super) struct Folder {
    root: PathBuf,
    limit: u64,
}

impl Folder {
    pub(super) fn within(parent: &Path, limit: u64) -> Self {
        Self { root: parent.join(format!("rondo-images-v{VERSION}")), limit }
    }

    pub(super) fn path(&self) -> &Path {
        &self.root
    }

    /// Whether an entry of this length is worth what it would evict.
    pub(super) fn admits(&self, length: u64) -> bool {
        length.next_multiple_of(BLOCK) <= self.limit / 2
    }

    pub(super) fn read<T: Pod>(&self, name: Name) -> Option<Entry<T>> {
        if !private::is_folder(&self.root) {
            return None;
        }
        // Windows sets the time only of a file that is open for writing.
        let file = File::options().read(true).write(cfg!(windows)).open(self.path_of(name)).ok()?;
        let entry = entry::read(&file, name)?;
        mark_as_used(&file);
        Some(entry)
    }

    pub(super) fn write(&self, name: Name, head: &[u8], body: &[u8]) -> io::Result<()> {
        let (mut usage_file, path, incoming) = (self.lock()?, self.path_of(name), self.root.join(INCOMING));
        if is_of_another_version(&path) {
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, "an entry of another version has its name"));
        }
        self.make_room(&mut usage_file, entry::length(head, body).next_multiple_of(BLOCK))?;
        private::make_folder(&self.shard(name.source))?;
        // There is no sync. What a power cut spoils fails its checksum.
        let written = private::file().truncate(true).open(&incoming).and_then(|file| {
            mark_as_used(&entry::write(file, name, head, body)?);
            fs::rename(&incoming, path)
        });
        written.inspect_err(|_| _ = fs::remove_file(&incoming))
    }

    pub(super) fn remove(&self, name: Name) -> io::Result<()> {
        self.if_present(|_| remove_own(&self.path_of(name)))
    }

    pub(super) fn remove_source(&self, source: Digest) -> io::Result<()> {
        let prefix = source.to_string();
        let is_its = |file: &DirEntry| file.file_name().to_string_lossy().starts_with(&prefix);
        self.if_present(|_| entries_in(&self.shard(source)).filter(is_its).try_for_each(|its| remove_own(&its.path())))
    }

    pub(super) fn clear(&self) -> io::Result<()> {
        self.if_present(|usage_file| {
            self.entries().try_for_each(|file| remove_own(&file.path()))?;
            usage_file.set_usage(0)
        })
    }

    /// Clears up after a kill, and obeys a limit that has been lowered.
    pub(super) fn tidy(&self) -> io::Result<()> {
        self.if_present(|usage_file| self.make_room(usage_file, 0))
    }

    fn if_present(&self, change: impl FnOnce(&mut UsageFile) -> io::Result<()>) -> io::Result<()> {
        if self.root.exists() { change(&mut self.lock()?) } else { Ok(()) }
    }

    /// The folder is made anew each time, since users and cleaners delete caches under running programs.
    fn lock(&self) -> io::Result<UsageFile> {
        private::make_folder(&self.root)?;
        let usage_file = UsageFile::lock(&self.root.join("usage"))?;
        _ = fs::remove_file(self.root.join(INCOMING));
        Ok(usage_file)
    }

    /// Books `needed` bytes before they are written, so that a kill leaves the count too high and never too low.
    fn make_room(&self, usage_file: &mut UsageFile, needed: u64) -> io::Result<()> {
        let usage = match usage_file.usage() {
            Some(usage) if usage.saturating_add(needed) <= self.limit => usage,
            // The spare tenth keeps the next writes from counting again.
            _ => self.evict_down_to((self.limit - self.limit / 10).saturating_sub(needed)),
        };
        usage_file.set_usage(usage.saturating_add(needed))
    }

    /// Removes the least recently used entries, and returns the bytes that are left.
    fn evict_down_to(&self, goal: u64) -> u64 {
        let describe = |file: DirEntry| {
            let state = file.metadata().ok()?;
            Some((state.modified().ok()?, state.len().next_multiple_of(BLOCK), file.path()))
        };
        let mut entries: Vec<_> = self.entries().filter_map(describe).collect();
        entries.sort_unstable_by_key(|&(used, ..)| used);
        let mut usage = entries.iter().map(|(_, size, _)| size).sum();
        for (_, size, path) in entries {
            if usage <= goal {
                break;
            } else if remove_own(&path).is_ok() {
                usage -= size;
            }
        }
        usage
    }

    fn entries(&self) -> impl Iterator<Item = DirEntry> {
        let is_shard = |folder: &DirEntry| {
            folder.file_name().to_str().is_some_and(|name| entry::is_hexadecimal(name, 2))
                && folder.file_type().is_ok_and(|kind| kind.is_dir())
        };
        children(&self.root).filter(is_shard).flat_map(|shard| entries_in(&shard.path()))
    }

    fn shard(&self, source: Digest) -> PathBuf {
        self.root.join(&source.to_string()[..2])
    }

    fn path_of(&self, name: Name) -> PathBuf {
        self.shard(name.source).join(name.file_name())
    }
}

fn children(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().map_while(Result::ok)
}

fn entries_in(shard: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    children(shard).filter(|file| {
        file.file_name().to_str().is_some_and(Name::is_file_name) && file.file_type().is_ok_and(|kind| kind.is_file())
    })
}

/// Many disks keep no time of access, so the time of modification stands for it.
fn mark_as_used(file: &File) {
    _ = file.set_modified(SystemTime::now());
}

fn is_of_another_version(path: &Path) -> bool {
    File::open(path).is_ok_and(entry::is_of_another_version)
}

fn remove_own(path: &Path) -> io::Result<()> {
    if is_of_another_version(path) {
        return Ok(());
    }
    fs::remove_file(path).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
