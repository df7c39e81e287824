use std::fs::{self, File};
use std::path::PathBuf;

use tempfile::{TempDir, tempdir};

use super::*;
use crate::picture::{Origin, Picture};
use crate::target::{Fidelity, Target};
use crate::{Bitmap, ContentMode, PixelSize};

const PATIENCE: Duration = Duration::from_secs(30);
const BLOCK: u64 = 4096;

/// A cache in which each source has one entry of one block.
struct Fixture {
    folder: TempDir,
    cache: DiskCache,
}

impl Fixture {
    fn new(blocks: u64) -> Self {
        let folder = tempdir().unwrap();
        Self { cache: DiskCache::with_limit(folder.path(), blocks * BLOCK), folder }
    }

    fn reopen(&mut self, blocks: u64) {
        self.cache = DiskCache::with_limit(self.folder.path(), blocks * BLOCK);
        self.flush();
    }

    fn flush(&self) {
        assert!(self.cache.flush(PATIENCE));
    }

    fn queue(&self, source: &str) {
        self.cache.entries_of(source, Cancellation::default()).write(
            Digest::of(["v"]),
            b"head".into(),
            source.to_owned(),
        );
    }

    fn put(&self, source: &str) {
        self.queue(source);
        self.flush();
    }

    fn has(&self, source: &str) -> bool {
        let entry = self.cache.entries_of(source, Cancellation::default()).read::<u8>(Digest::of(["v"]));
        entry.inspect(|entry| assert_eq!((&*entry.head, &*entry.body), (&b"head"[..], source.as_bytes()))).is_some()
    }

    fn root(&self) -> PathBuf {
        self.folder.path().join("rondo-images-v1")
    }

    fn path(&self, source: &str) -> PathBuf {
        let name = format!("{}-{}", Digest::of([source]), Digest::of(["v"]));
        self.root().join(&name[..2]).join(name)
    }

    /// As another process does while it writes.
    fn hold_lock(&self) -> usage_file::UsageFile {
        usage_file::UsageFile::lock(&self.root().join("usage")).unwrap()
    }
}

/// The expected values were computed apart from this crate. A change to them needs a new version.
#[test]
fn format_version_1_is_these_bytes() {
    let fixture = Fixture::new(10);
    let target = Target::new(PixelSize::new(2, 1), ContentMode::Fill, Fidelity::ForDisplay);
    let disk_entries = fixture.cache.entries_of("a.jpg", Cancellation::default());
    let bitmap = Arc::new(Bitmap::new(target.size, vec![0xFF11_2233, 0x8001_0203]));
    let picture =
        Picture { bitmap, stamp: None, target, source_size: PixelSize::new(600, 300), origin: Origin::Source };
    // The usage is an upper bound, and counts both writes.
    for _ in 0..2 {
        Thumbnail::new(disk_entries.clone(), b"print".into(), target).write(&picture);
        fixture.flush();
    }

    let path = "77/77b28fe836c1b777aaf1409e0fd43ce8-fe4503323d765dd48ca9ba2ffbaf6f48";
    let expected: [&[u8]; 4] = [
        b"RONDOIMG\x01\0\0\0\xdb\xd0\x5c\xcb",
        b"\x14\0\0\0\0\0\0\0\x08\0\0\0\0\0\0\0",
        b"\x02\0\0\0\x01\0\0\0\x58\x02\0\0\x2c\x01\0\0\0\0\0\0",
        b"\x33\x22\x11\xff\x03\x02\x01\x80",
    ];
    assert_eq!(fs::read(fixture.root().join(path)).unwrap(), expected.concat());
    assert_eq!(fs::read(fixture.root().join("usage")).unwrap(), b"\0\x20\0\0\0\0\0\0\xff\xdf\xff\xff\xff\xff\xff\xff");
}

#[test]
fn a_last_byte_of_a_thumbnails_head_says_whether_it_is_animated() {
    use crate::bitmap::Motion;
    let (fixture, size) = (Fixture::new(10), PixelSize::new(1, 1));
    let target = crate::ImageRequest::new(std::path::Path::new("a"), size, ContentMode::Fill).target;
    let disk_entries = fixture.cache.entries_of("a", Cancellation::default());
    let thumbnail = Thumbnail::new(disk_entries.clone(), b"print".into(), target);
    for (motion, end) in [(Motion::Unknown, &b""[..]), (Motion::Still, b"\0"), (Motion::Animated, b"\x01")] {
        let bitmap = Arc::new(Bitmap::new(size, vec![0]));
        bitmap.set_motion(motion);
        thumbnail.write(&Picture { bitmap, stamp: None, target, source_size: size, origin: Origin::Source });
        fixture.flush();
        let head = disk_entries.read::<u8>(thumbnail::variant(b"print", target)).unwrap().head;
        assert_eq!(head, [b"\x01\0\0\0\x01\0\0\0\x01\0\0\0\x01\0\0\0\0\0\0\0", end].concat());
        assert_eq!(thumbnail.read("a.jpg", None).unwrap().bitmap.motion(), motion);
        for name in ["fax.tif", "IMG.DNG"] {
            assert_eq!(thumbnail.read(name, None).is_some(), motion != Motion::Unknown, "{name}");
        }
    }
}

#[test]
fn an_entry_that_is_damaged_anywhere_or_misplaced_is_a_miss_and_is_replaced() {
    let fixture = Fixture::new(10);
    fixture.put("a");
    fixture.put("b");
    let sound = fs::read(fixture.path("a")).unwrap();
    let flipped = (0..sound.len()).map(|at| [&sound[..at], &[sound[at] ^ 0x40], &sound[at + 1..]].concat());
    let cut = (0..sound.len()).map(|length| sound[..length].to_vec());
    let others = [[&sound[..], b"x"].concat(), vec![0; sound.len()], fs::read(fixture.path("b")).unwrap()];
    for damaged in flipped.chain(cut).chain(others) {
        fs::write(fixture.path("a"), &damaged).unwrap();
        assert!(!fixture.has("a"), "{damaged:?}");
    }
    fixture.put("a");
    assert!(fixture.has("a"));
}

#[test]
fn the_least_recently_used_entries_go_first_across_launches() {
    let mut fixture = Fixture::new(5);
    ["a", "b", "c", "d", "e"].iter().for_each(|source| fixture.put(source));
    fixture.reopen(5);
    assert!(fixture.has("a"));
    fixture.put("f");
    let present =
        |fixture: &Fixture| "abcdef".matches(|_| true).filter(|s| fixture.path(s).exists()).collect::<String>();
    assert_eq!(present(&fixture), "adef");
    fixture.reopen(2);
    assert_eq!(present(&fixture), "f");
}

#[test]
fn the_limit_holds_when_the_count_is_lost_and_a_huge_entry_evicts_nothing() {
    let fixture = Fixture::new(4);
    let sources: Vec<_> = (0..12).map(|nth| nth.to_string()).collect();
    for source in &sources {
        fixture.put(source);
        fs::write(fixture.root().join("usage"), [0; 16]).unwrap();
        assert!(sources.iter().filter(|source| fixture.path(source).exists()).count() <= 4);
    }
    let huge = "x".repeat(2 * BLOCK as usize);
    fixture.put(&huge);
    assert!(!fixture.has(&huge) && fixture.has("11") && fixture.has("10"));
}

#[test]
fn other_files_and_other_versions_are_neither_read_nor_destroyed() {
    let mut fixture = Fixture::new(4);
    fixture.put("a");
    let entry = fixture.path("a");
    let mut newer = fs::read(&entry).unwrap();
    newer[8] = 2;
    let relative = entry.strip_prefix(fixture.root()).unwrap();
    let others = [
        (fixture.folder.path().join("letter.txt"), &b"mine"[..]),
        (fixture.folder.path().join(relative), b"mine"),
        (fixture.folder.path().join("rondo-images-v2").join(relative), b"mine"),
        (fixture.root().join("notes").join(entry.file_name().unwrap()), b"mine"),
        (entry.with_extension("bak"), b"mine"),
        (entry.clone(), &newer),
    ];
    for (path, content) in &others {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    assert!(!fixture.has("a"));
    ["a", "b", "c", "d", "e", "f", "g"].iter().for_each(|source| fixture.put(source));
    fixture.cache.forget("a");
    fixture.cache.clear();
    fixture.flush();
    assert!(!fixture.path("g").exists());
    fixture.reopen(0);
    others.iter().for_each(|(path, content)| assert_eq!(fs::read(path).unwrap(), *content));
}

#[test]
fn while_the_disk_is_busy_reads_go_on_but_not_of_what_is_being_removed() {
    let mut fixture = Fixture::new(10);
    fixture.put("a");
    fixture.put("b");
    let lock = fixture.hold_lock();
    fixture.cache = DiskCache::new(fixture.folder.path());
    fixture.queue("c");
    fixture.cache.forget("a");
    assert!(!fixture.has("a") && fixture.has("b") && fixture.path("a").exists());
    fixture.cache.clear();
    assert!(!fixture.has("b") && !fixture.cache.flush(Duration::ZERO));
    drop(lock);
    fixture.flush();
    assert!(["a", "b", "c"].iter().all(|source| !fixture.path(source).exists()));
}

#[test]
fn the_backlog_of_a_stuck_disk_is_bounded() {
    let fixture = Fixture::new(1 << 20);
    fixture.put("a");
    let (body, lock) = (Arc::<[u8]>::from(vec![0; 16 << 20]), fixture.hold_lock());
    for nth in 0..10 {
        fixture.cache.entries_of("b", Cancellation::default()).write(Digest::of([[nth]]), Vec::new(), body.clone());
    }
    assert_eq!(Arc::strong_count(&body), 1 + 4);
    drop(lock);
    fixture.flush();
}

#[test]
fn a_cancelled_load_writes_nothing() {
    let (fixture, cancellation) = (Fixture::new(10), Cancellation::default());
    let disk_entries = fixture.cache.entries_of("a", cancellation.clone());
    cancellation.cancel();
    disk_entries.write(Digest::of(["v"]), b"head".into(), "a");
    assert!(!fixture.has("a"));
}

#[test]
fn a_folder_that_is_deleted_is_made_again_and_one_that_cannot_be_is_a_counted_failure() {
    let fixture = Fixture::new(10);
    fixture.put("a");
    fs::remove_dir_all(fixture.root()).unwrap();
    File::create(fixture.root()).unwrap();
    fixture.put("b");
    assert_eq!((fixture.has("b"), fixture.cache.statistics().failures), (false, 1));
    fs::remove_dir_all(fixture.folder.path()).unwrap();
    fixture.put("b");
    assert!(fixture.has("b"));
}

#[cfg(unix)]
#[test]
fn everything_is_private_and_a_folder_that_is_not_is_not_trusted() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let mut fixture = Fixture::new(10);
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    fs::set_permissions(fixture.folder.path(), fs::Permissions::from_mode(0o755)).unwrap();
    fixture.put("a");
    let (root, entry) = (fixture.root(), fixture.path("a"));
    let paths = [fixture.folder.path(), &root, entry.parent().unwrap(), &entry, &root.join("usage")];
    assert_eq!(paths.map(mode), [0o755, 0o700, 0o700, 0o600, 0o600]);

    fs::set_permissions(&root, fs::Permissions::from_mode(0o777)).unwrap();
    assert!(!fixture.has("a"));
    fixture.reopen(10);
    assert_eq!(mode(&root), 0o700);

    let elsewhere = fixture.folder.path().join("elsewhere");
    fs::rename(&root, &elsewhere).unwrap();
    symlink(&elsewhere, &root).unwrap();
    fixture.reopen(0);
    assert!(!fixture.has("a") && entry.exists());
}
