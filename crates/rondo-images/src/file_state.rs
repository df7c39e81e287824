//! What tells one content of a file from the next, without reading it.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::digest::Digest;

/// File times move in ticks, of up to 16 ms, so a second change within one tick leaves no trace.
const TICK: Duration = Duration::from_millis(20);
/// The same where they have no fractions of a second.
const COARSE_TICK: Duration = Duration::from_secs(2);
const SAMPLE_LENGTH: u64 = 16 << 10;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FileState {
    length: u64,
    /// Nanoseconds since 1970, as is the next.
    modified: i128,
    /// On Unix no program can set this back, so a copy that keeps its original's times still changes it.
    changed: i128,
    inode: u64,
}

impl FileState {
    pub(crate) fn of(file: &Metadata) -> Self {
        #[cfg(unix)]
        let (changed, inode) = (i128::from(file.ctime()) * 1_000_000_000 + i128::from(file.ctime_nsec()), file.ino());
        #[cfg(not(unix))]
        let (changed, inode) = (file.created().map_or(0, nanoseconds), 0);
        Self { length: file.len(), modified: file.modified().map_or(0, nanoseconds), changed, inode }
    }

    /// How long it is until any further change will show in the times.
    fn time_to_settle(self, now: SystemTime) -> Duration {
        let latest = if cfg!(unix) { self.changed } else { self.changed.max(self.modified) };
        let tick = if latest % 1_000_000_000 == 0 { COARSE_TICK } else { TICK };
        let age = u64::try_from(nanoseconds(now).abs_diff(latest)).map_or(Duration::MAX, Duration::from_nanos);
        tick.saturating_sub(age)
    }
}

fn nanoseconds(time: SystemTime) -> i128 {
    match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    }
}

/// Differs for any other file and any other content. A file that is changing has none.
pub(crate) fn fingerprint(path: &Path) -> Option<Digest> {
    let path = fs::canonicalize(path).ok()?;
    let look = || fs::metadata(&path).ok().filter(Metadata::is_file).map(|file| FileState::of(&file));
    let state = look()?;
    let wait = state.time_to_settle(SystemTime::now());
    if wait > TICK {
        return None;
    } else if !wait.is_zero() {
        thread::sleep(wait);
        look().filter(|later| *later == state)?;
    }
    // Elsewhere a program can put all the times back.
    let sample = if cfg!(unix) { Vec::new() } else { both_ends(&path, state.length).ok()? };
    let numbers = [state.length.into(), state.modified, state.changed, state.inode.into()].map(i128::to_le_bytes);
    Some(Digest::of([path.to_string_lossy().as_bytes(), numbers.as_flattened(), &sample]))
}

fn both_ends(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let (mut file, mut sample) = (File::open(path)?, Vec::new());
    for start in [0, length.saturating_sub(SAMPLE_LENGTH)] {
        file.seek(SeekFrom::Start(start))?;
        file.by_ref().take(SAMPLE_LENGTH).read_to_end(&mut sample)?;
    }
    Ok(sample)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_settled_one_tick_of_its_clock_after_its_change() {
        for (changed, now, wait) in [(5_001, 5_006, 15), (5_001, 5_021, 0), (5_000, 5_500, 1_500), (9_001, 5_000, 0)] {
            let state = FileState { length: 1, modified: 0, changed: changed * 1_000_000, inode: 1 };
            assert_eq!(state.time_to_settle(UNIX_EPOCH + Duration::from_millis(now)), Duration::from_millis(wait));
        }
    }
}
