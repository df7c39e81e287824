//! The disk cache in processes that share it, die and run out of room.

use std::os::unix::process::ExitStatusExt;
use std::process::{self, Child, Command, Stdio};
use std::{env, thread};

use tempfile::{TempDir, tempdir};

use crate::*;

const FOLDER_VARIABLE: &str = "RONDO_TEST_CACHE";
const FILES: u32 = 40;
/// Room for about half of the thumbnails.
const LIMIT: u64 = 20 * 16384;

/// Each test begins with this. The child checks the colours of the files in its working directory, reports and exits.
fn folder_with_files() -> TempDir {
    if let Some(folder) = env::var_os(FOLDER_VARIABLE) {
        let (loader, first) = (ImageLoader::new(), fs::read_to_string("first").unwrap().parse::<u32>().unwrap());
        loader.set_disk_cache(DiskCache::with_limit(folder, LIMIT));
        (0..FILES).for_each(|nth| assert_eq!(color(&loader, PathBuf::from(nth.to_string())), first + nth));
        eprint!("{} failures", statistics(&loader).failures);
        process::exit(0);
    }
    let folder = tempdir().unwrap();
    for (name, first) in [("red", RED), ("other", RED + 100)] {
        (0..FILES).for_each(|nth| _ = file_of(first + nth, folder.path().join(format!("{name}/{nth}"))));
        fs::write(folder.path().join(name).join("first"), first.to_string()).unwrap();
    }
    folder
}

fn spawn(folder: &TempDir, directory: &str, shell_commands: &str) -> Child {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{shell_commands} exec \"$@\""), "sh"]).arg(env::current_exe().unwrap());
    command.args([thread::current().name().unwrap(), "--exact", "--nocapture"]);
    command.env(FOLDER_VARIABLE, folder.path()).current_dir(folder.path().join(directory));
    command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

fn report(child: Child) -> String {
    String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap()
}

fn entry_bytes(folder: &TempDir) -> u64 {
    let children = |path| fs::read_dir(path).into_iter().flatten().map(|child| child.unwrap().path());
    let entries = children(folder.path().join("rondo-images-v1")).flat_map(children);
    entries.map(|entry| entry.metadata().unwrap().len()).sum()
}

#[test]
fn processes_in_different_directories_share_a_folder_and_its_limit_but_not_their_pictures() {
    let folder = folder_with_files();
    for _ in 0..2 {
        let children = ["red", "other", "red"].map(|directory| spawn(&folder, directory, ""));
        assert_eq!(children.map(report), ["0 failures"; 3]);
        assert!((LIMIT / 2..=LIMIT).contains(&entry_bytes(&folder)));
    }
}

#[test]
fn a_kill_in_the_middle_of_a_write_leaves_no_entry_no_lock_and_no_lasting_litter() {
    let folder = folder_with_files();
    let incoming = folder.path().join("rondo-images-v1/incoming");
    // The system kills a process whose file outgrows this.
    assert!(spawn(&folder, "red", "ulimit -c 0; ulimit -f 4;").wait().unwrap().signal().is_some());
    assert!(incoming.metadata().unwrap().len() > 0 && entry_bytes(&folder) == 0);
    assert_eq!(report(spawn(&folder, "red", "")), "0 failures");
    assert!(!incoming.exists() && entry_bytes(&folder) > 0);
}

#[test]
fn a_disk_with_no_room_fails_no_load_and_keeps_no_half_entry() {
    let folder = folder_with_files();
    // With the signal ignored, writes fail part of the way, as on a full disk.
    assert_eq!(report(spawn(&folder, "red", "trap '' XFSZ; ulimit -f 4;")), format!("{FILES} failures"));
    assert!(!folder.path().join("rondo-images-v1/incoming").exists() && entry_bytes(&folder) == 0);
}
